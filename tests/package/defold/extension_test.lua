-- What only the Defold extension does: extension_test.lua PROJECT_FOLDER. The project updates at 10 Hz.
local check = require "check"
local test, equal = check.test, check.equal

---@param node integer
---@return number
local function x_of(node) return pathfinder.get_node_position(node).x end

---@param name string
---@param x number
local function place(name, x) engine.set_object(name, x, 0, x, 0) end

---Starts a graph, and returns a node that follows "/boat" in a newly loaded collection.
---@return integer
local function load_level()
  pathfinder.init(32, 8, 4, 32, 32)
  engine.load_collection()
  engine.run_as("/builder")
  place("/boat", 1)
  return pathfinder.add_gameobject_node("/boat")
end

test("the update frequency comes from the project's settings", function()
  local node, seen = load_level(), {}
  for frame = 1, 7 do
    place("/boat", 10 * frame)
    engine.frame(0.03)
    seen[frame] = x_of(node)
  end
  equal(seen, { 1, 1, 1, 40, 40, 40, 70 })
end)

test("a clock that is set back does not stall the updates", function()
  local node = load_level()
  place("/boat", 2)
  engine.frame(-3600)
  engine.frame(0.1)
  equal(x_of(node), 2)
end)

test("a new object with a deleted one's id is not followed", function()
  local node = load_level()
  engine.delete_object("/boat")
  place("/boat", 2)
  engine.frame(1)
  equal(x_of(node), 1)
end)

test("tracking outlives the script that began it, and ends with the collection", function()
  local node = load_level()
  engine.delete_object("/builder")
  place("/boat", 2)
  engine.frame(1)
  equal(x_of(node), 2)
  engine.unload_collection()
  pathfinder.update(1)
  equal(x_of(node), 2)
end)

test("a collection that is reloaded between frames is not mistaken for the old one", function()
  local node = load_level()
  engine.unload_collection()
  engine.load_collection()
  place("/boat", 2)
  engine.frame(1)
  equal(x_of(node), 1)
end)

test("nil names the script's own object, and a script without one gets an error", function()
  load_level()
  place("/builder", 7)
  equal(x_of(pathfinder.add_gameobject_node(nil)), 7)
  engine.run_as(nil)
  check.raises("no game object", pathfinder.add_gameobject_node, "/boat")
end)

test("a mesh is read from a buffer's position stream", function()
  local mesh = pathfinder.new_mesh()
  assert(mesh:add_triangles(engine.new_buffer("position", 3, 4, 0, 9, 0, 99, 4, 9, 0, 99, 0, 9, 3, 99)))
  assert(mesh:add_triangles(engine.new_buffer("position", 2, 2, 10, 0, 12, 0, 10, 2)) and mesh:rebuild())
  assert(math.abs(mesh:get_info().area - (6 + 2)) < 0.001, "the triangles were misread")
  check.raises("stream 'position'", mesh.add_triangles, mesh, engine.new_buffer("normal", 2, 2, 0, 0, 1, 0, 0, 1))
  check.raises("2 or 3 components", mesh.add_triangles, mesh, engine.new_buffer("position", 1, 1, 0, 1, 2))
end)

test("there are no file readers, and open says what to use instead", function()
  check.raises("pathfinder.load", pathfinder.open, "level.tmx")
end)

test("the editor's completion names exactly the module's members", function()
  local api, listed, present = check.read(arg[1] .. "/graph_pathfinder/api/pathfinder.script_api"), {}, {}
  for name, kind in api:gmatch('\n  %- name: "([%w_]+)"\n    type: (%w+)') do listed[name] = kind end
  for name, value in pairs(require "pathfinder") do present[name] = type(value) end
  equal(listed, present)
  check.contains(api, '- name: "smooth_id"\n      type: number\n      optional: true\n')
  check.contains(api, '- name: "entry_point"\n      type: vector3\n')
  local mesh = api:match('"new_mesh".-desc: ([^\n]*)')
  local methods = { "add_area(shape, cost, [options])", "rebuild([budget], [options])", "bake()", "learn(id)" }
  for _, method in ipairs(methods) do
    check.contains(mesh, "\\n- `" .. method .. "`")
  end
  check.contains(api, '- name: "ERROR_NO_PATH"\n      type: number\n')
end)

local lines = 0

local function load_example(name)
  local script = setmetatable({
    hash = tostring,
    vmath = { vector3 = vmath.vector3, vector4 = function(...) return { ... } end },
    go = { set_position = function(position, url) engine.set_object(url, position.x, position.y, 0, 0) end },
    msg = { post = function(_, message) lines = lines + (message == "draw_line" and 1 or 0) end },
  }, { __index = _G })
  local function run(file) return setfenv(assert(loadfile(arg[1] .. "/" .. file)), script)() end
  function script.require(module) return run(module:gsub("%.", "/") .. ".lua") end
  run("example/" .. name)
  return script
end

test("the example's scout finds its way out of the pocket, and the dog follows", function()
  local script, self = load_example("scouts.script"), {}
  script.init(self)
  script.on_input(self, "touch", { pressed = true, x = 900, y = 320 })
  for _ = 1, 900 do script.update(self, 1 / 60) end
  local x, y = self.crowd:get_position(self.scout)
  equal({ x, y, self.arrivals, self.crowd:get_state(self.dog), engine.take_log() }, { 900, 320, 1, "arrived", "" })
  assert(select(3, self.crowd:get_state(self.scout)) > 950 and lines > 900 * 20)
end)

test("the example's walker crosses the river to a click", function()
  local script, town = load_example("town.script"), {}
  engine.run_as("/town")
  local collection = check.read(arg[1] .. "/example/main.collection")
  for name in collection:gmatch('\n  id: "([%w_]+)"') do place("/" .. name, 480) end
  script.init(town)
  script.on_input(town, "touch", { pressed = true, x = 900, y = 300 })
  for _ = 1, 600 do
    lines = 0
    engine.frame(1 / 60)
    script.update(town, 1 / 60)
  end
  equal({ town.walker.x, town.walker.y, engine.take_log() }, { 880, 300, "" })
  local grid, road_lines, walker_lines = pathfinder.get_spatial_index(), 2 * (2 * 17 + 4), 2
  assert(#grid.vertical > 1 and #grid.horizontal > 1, "there is no grid to draw")
  equal(lines, #grid.vertical + #grid.horizontal + road_lines + walker_lines)
  script.final(town)
end)

test("a level takes all three components from a buffer's positions", function()
  local level = pathfinder.new_level()
  local buffer = engine.new_buffer("position", 3, 4, 0, 7, 0, 9, 8, 7, 0, 9, 0, 7, -8, 9)
  assert(level:add_geometry(buffer, nil, { up = "y" }) and level:rebuild())
  check.equal({ level:nearest_point { x = 2, y = 2, z = 8 } }, { 2, 2, 7 })
  check.raises("of 3 components", level.add_geometry, level, engine.new_buffer("position", 2, 2, 0, 0, 3, 0, 0, 3))
end)

test("a navmesh takes x and z from a buffer's positions", function()
  local id = pathfinder.navmesh_init(1, 1, 1, 1)
  pathfinder.navmesh_set_buffer(id, engine.new_buffer("position", 3, 4, 0, 7, 0, 9, 3, 7, 0, 9, 0, 7, 3, 9))
  equal({ pathfinder.navmesh_cell_at_position(id, 1, 1) }, { 0, 1, 1 })
  check.raises("float32 stream 'position'", pathfinder.navmesh_set_buffer, id, engine.new_buffer("normal", 3, 3))
  pathfinder.navmesh_shutdown()
  pathfinder.navmesh_init(1, 3, 1, 1, 1)
  pathfinder.navmesh_set_buffer(engine.new_buffer("position", 2, 2, 0, 0, 3, 0, 0, 3))
  equal({ pathfinder.navmesh_cell_at_position(1, 1) }, { 0, 1, 1 })
  pathfinder.navmesh_shutdown()
end)

check.finish()
