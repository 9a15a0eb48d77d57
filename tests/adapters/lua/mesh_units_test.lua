-- Radii, tags and crossings.
local check = require "check"
local pathfinder = require "pathfinder"
local equal, test = check.equal, check.test
check.tolerance = 0.01

-- A wall from x = 4 to 5 has a slit of 0.8 at y = 5.
local function new_cell()
  local mesh = pathfinder.new_mesh { radius = 0.5, kept_radii = 2 }
  mesh:add_outline { box = { 0, 0, 10, 10 } }
  mesh:add_obstacle { box = { 4, 0, 5, 4.6 } }
  mesh:add_obstacle { box = { 4, 5.4, 5, 10 } }
  mesh:rebuild()
  return mesh
end

local function events(crowd)
  local all = {}
  for _, event, link in crowd.poll, crowd do all[#all + 1] = { event, link } end
  return all
end

test("every query takes a radius", function()
  local mesh, thin = new_cell(), { radius = 0 }
  equal({ mesh:line_of_sight(1, 5, 9, 5), mesh:line_of_sight(1, 5, 9, 5, thin) }, { false, true })
  equal({ mesh:find_cost(1, 5, 9, 5) == nil, (mesh:find_cost(1, 5, 9, 5, thin)) }, { true, 8 })
  equal(select(5, mesh:find_path(1, 5, 9, 5, { radius = 0.4 })), 8)
  equal(mesh:find_paths({ { { x = 1, y = 5 }, { x = 9, y = 5 } } }, { radius = 0.3, threads = 1 })[1].cost, 8)
  local queue = mesh:new_queue()
  queue:submit(1, 5, 9, 5, { radius = 0.2 })
  queue:update(1000000)
  equal(select(4, queue:poll()), 8)
end)

test("a filter closes or weighs areas and links, for queries and agents", function()
  local mesh = new_cell()
  mesh:add_link(3, 5, 6, 5, true, 1, { tags = 1 })
  mesh:add_area({ box = { 7, 0, 8, 10 } }, 2, { tags = { 2, 16 } })
  mesh:rebuild()
  local function cost(filter) return mesh:find_cost(1, 5, 9, 5, { filter = filter }) or false end
  equal({ cost {}, cost { weigh = { 3, 2 } }, cost { exclude = 1 }, cost { exclude = 16 } }, { 7, 11, false, false })
  equal({ select(4, mesh:polygon_at(7.5, 5)) }, { 2, { 2, 16 } })
  equal(mesh:line_of_sight(6, 5, 9, 5, { filter = { exclude = 2 } }), false)
  local crowd = mesh:new_crowd()
  local keyless, keyed = crowd:add(1, 5, { filter = { exclude = 1 } }), crowd:add(1, 5)
  for _, agent in ipairs({ keyless, keyed }) do crowd:set_goal(agent, 9, 5) end
  crowd:update(100)
  equal({ (crowd:get_state(keyless)), (crowd:get_state(keyed)) }, { "unreachable", "arrived" })
end)

test("agents jump or wait at links, on meshes and grids", function()
  for _, world in ipairs({ new_cell(), pathfinder.new_grid { rows = { "....#....." } } }) do
    local y = world:get_kind() == "mesh" and 5 or 0
    local teleport = world:add_link(3, y, 6, y, true, 1, { crossing = "instant" })
    local ladder = world:add_link(7, y, 9, y, true, 0.5, { crossing = "manual" })
    if y > 0 then world:rebuild() end
    local crowd = world:new_crowd()
    local agent = crowd:add(1, y)
    crowd:set_goal(agent, 9, y)
    crowd:update(3.5)
    equal(events(crowd), { { "link_entered", teleport }, { "link_left", teleport }, { "link_entered", ladder } })
    equal({ (crowd:get_position(agent)), crowd:get_link(agent) }, { 7, ladder, 9, y })
    equal({ crowd:finish_link(agent), crowd:get_link(agent) }, { true })
    crowd:update(0)
    equal(events(crowd), { { "link_left", ladder }, { "arrived" } })
    equal({ crowd:finish_link(agent), crowd:get_state(agent) }, { false, "arrived", 0, 3 })
  end
end)

test("an agent's path names the links ahead of it", function()
  for _, world in ipairs({ new_cell(), pathfinder.new_grid { rows = { "....#....." } } }) do
    local y = world:get_kind() == "mesh" and 5 or 0
    local bridge = world:add_link(3, y, 6, y, true, 1)
    local ladder = world:add_link(6, y, 8, y, true, 0.5, { crossing = "manual" })
    if y > 0 then world:rebuild() end
    for _, radius in ipairs({ 0, 0.45 }) do
      local crowd = world:new_crowd()
      local agent = crowd:add(1, y, { radius = radius })
      crowd:set_goal(agent, 9, y)
      while crowd:get_state(agent) == "planning" do crowd:update(0) end
      local function links_after(seconds)
        crowd:update(seconds)
        local path, links = crowd:get_path(agent), {}
        for at, point in ipairs(path) do
          if point.link then links[#links + 1] = { point.link, path[at + 1].x } end
        end
        return links
      end
      equal(links_after(1), { { bridge, 6 }, { ladder, 8 } })
      equal(links_after(2), { { bridge, 6 }, { ladder, 8 } })
      equal(links_after(5), { { ladder, 8 } })
      crowd:finish_link(agent)
      equal(links_after(0.1), {})
    end
  end
end)

test("bad radii, tags and crossings are refused", function()
  local mesh, grid = new_cell(), pathfinder.new_grid { width = 4, height = 4 }
  check.contains(select(3, mesh:find_cost(1, 5, 2, 5, { radius = -1 })), "radius")
  check.contains(select(3, grid:find_cost(1, 1, 2, 2, { radius = 0 })), "radius does not apply")
  check.raises("radius", mesh.line_of_sight, mesh, 1, 5, 2, 5, { radius = 1e9 })
  check.raises("radius", grid.line_of_sight, grid, 1, 1, 2, 2, { radius = 0 })
  check.raises("kept_radii", pathfinder.new_mesh, { kept_radii = 0 })
  check.raises("kept_radii", pathfinder.new_mesh, { kept_radii = 65 })
  equal({ mesh:keep_radii(0), mesh:keep_radii(8) }, { false, true })
  check.raises("'fly'", mesh.add_link, mesh, 1, 1, 2, 2, true, 1, { crossing = "fly" })
  check.raises("a tag", mesh.add_area, mesh, { box = { 1, 1, 2, 2 } }, 2, { tags = 17 })
  check.raises("crossing", mesh.add_area, mesh, { box = { 1, 1, 2, 2 } }, 2, { crossing = "walk" })
  equal(mesh:get_info().needs_rebuild, false)
end)

test("a mesh has ranges, the nearest of many goals, and flow fields", function()
  local mesh = new_cell()
  local goals = { { x = 9, y = 5 }, { x = 1, y = 9 } }
  local _, _, _, _, cost, chosen = mesh:find_nearest(3, 5, goals)
  equal({ cost, chosen }, { math.sqrt(20), 2 })
  equal((select(6, mesh:find_nearest(6, 5, { goals[2], { x = 3.5, y = 5 } }, { radius = 0 }))), 2)
  for _, polygon in ipairs((mesh:find_range(2, 5, 100))) do assert(polygon.x < 3.51) end
  local range = mesh:find_range(2, 5, 100, { radius = 0 })
  assert(range[#range].x > 4.99)

  local lift = mesh:add_link(2, 1, 8, 1, false, 1)
  mesh:rebuild()
  local field = mesh:new_flow_field()
  field:set_goals({ goals[1] })
  equal({ field:read(2, 5) }, { 2, 1, 5 + math.sqrt(17) })
  equal({ field:read(2, 1) }, { 8, 1, 1 + math.sqrt(17), nil, lift })
end)

test("the sample of a mesh's tables still opens, and they outlast a move", function()
  local mesh = pathfinder.load(check.read(arg[0]:match("^(.*)/") .. "/../../samples/court-tables-v1.cairn"))
  equal({ (mesh:prepare(0)), mesh:get_stats().search.active }, { true, "hub-labels" })
  equal((mesh:find_cost(2, 2, 18, 2)), 2 * math.sqrt(85) + 2)
  mesh:add_obstacle { box = { 9, 8, 11, 10 } }
  mesh:rebuild()
  equal({ (mesh:find_cost(2, 2, 18, 2)), mesh:get_stats().search.active }, { 2 * math.sqrt(113) + 2, "hub-labels" })
end)

check.finish()
