-- pathfinder.open. The oracles are the tool on the same file, and the same map without its origin.
local check = require "check"
local engine = require "stock_engine"
local json = require "json"
local test, equal = check.test, check.equal
local program, samples = assert(os.getenv("CAIRN")), assert(os.getenv("CAIRN_SOURCE")) .. "/tests/samples/"

local seed = 18
local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local contents = {}
for name in select(2, check.run("ls", samples)):gmatch("[^\n]+") do
  contents[#contents + 1], contents[name] = name, check.read(samples .. name)
end

local function flags_of(options, words)
  for key, value in pairs(options) do
    for _, item in ipairs(type(value) == "table" and value or { value }) do
      words[#words + 1] = "--" .. key:gsub("_", "-") .. (item == true and "" or "=" .. item)
    end
  end
  return words
end

-- The tool's JSON, or nil and its last message.
local function ask(command, name, options, more)
  local status, output, errors = check.run(program, command, samples .. name, "--json",
    check.unpack(flags_of(options, flags_of(more or {}, {}))))
  if status == 2 then return nil, errors:match("cairn: ([^\n]*)\n$") end
  return json.decode(output)
end

local function as_lists(points)
  local lists = {}
  for index, point in ipairs(points) do lists[index] = { point.x, point.y, point.z } end
  return lists
end

local function random_end(world, info)
  if info.kind == "graph" then
    local node = random(info.nodes + 1)
    local _, _, _, path = world:find_path({ node = node }, { node = node })
    if not path[1] or random(3) == 0 then return { node = path[1] and node or 1 } end
    return { x = path[1].x + random(7) / 4 - 0.75, y = path[1].y + random(7) / 4 - 0.75, z = path[1].z }
  end
  if info.kind == "grid" then
    return { x = (info.origin_x or 0) + random(info.width + 1), y = (info.origin_y or 0) + random(info.height) }
  end
  local x, y = world:random_point(random(1000))
  return { x = math.floor((x or 0) * 8) / 8, y = math.floor((y or 0) * 8) / 8 }
end

local function compare_query(world, name, options, info)
  local ends = { from = random_end(world, info), to = random_end(world, info) }
  local query = { snap = info.kind ~= "graph" and random(2) == 0 or nil, partial = random(3) == 0 or nil }
  local _, status, text, path, cost = world:find_path(ends.from, ends.to, query)
  for key, given in pairs(ends) do
    query[given.node and key .. "_node" or key] = given.node or table.concat({ given.x, given.y, given.z }, ",")
  end
  local answer, refusal = ask("path", name, options, query)
  if not answer then
    assert(status < 0, refusal)
    if not refusal:find("no node") then check.contains(refusal, text) end
    return false
  end
  equal({ status, as_lists(path) }, { pathfinder.PathStatus[answer.status], answer.points })
  if cost then equal(cost, answer.cost) end
  return cost ~= nil
end

local paths_found = 0

local function compare(name, options)
  local info, refusal = ask("info", name, options)
  if not info then return check.raises(refusal, pathfinder.open, samples .. name, options) end
  local sent = { bytes = contents[name], files = {} }
  for key, value in pairs(options) do sent[key] = value end
  for _, other in ipairs(contents) do sent.files[other] = contents[other] end
  for _, world in ipairs { pathfinder.open(samples .. name, options), pathfinder.open("nowhere/" .. name, sent) } do
    local own = world:get_info()
    info.active_search = nil
    for key, value in pairs(info) do equal({ key, own[key] }, { key, value }) end
    for _ = 1, 2 do paths_found = paths_found + (compare_query(world, name, options, info) and 1 or 0) end
  end
end

for _, name in ipairs(contents) do
  for _, options in ipairs { {}, { as = "graph" }, { as = "mesh", radius = 0.125 } } do
    test(name .. " as " .. (options.as or "it is") .. " answers as in the tool", function() compare(name, options) end)
  end
end

test("the options are the tool's", function()
  for _, case in ipairs {
    { "village.tmx", { walls = { "buildings", "tile=3" }, diagonal = "never", search = "astar", ties = "id" } },
    { "village.tmj", { walls = "buildings", as = "mesh", units = "pixels", y_scale = 0.5, chunk_size = 64 } },
    { "cave.tilemap", { walls = "walls", costs = "tile=7:3", diagonal_cost = 1.5 } },
    { "cave.tilemap", { walls = "walls", as = "graph", graph = "flat", spatial = "rtree" } },
    { "zone-v1.json", { wall_penalty = 5, wall_distance = 1 } },
    { "yard.map", { walls = "a" } }, { "yard.map", { radius = 1 } }, { "yard.map", { wall_penalty = 3 } },
    { "yard.map", { as = "cube" } }, { "yard.map", { search = "polyanya" } }, { "yard.map", { search = "astar:x" } },
    { "depot.wkt", { radius = "wide" } }, { "depot.wkt", { max_world_memory = 0.5 } }, { "absent.map", {} },
  } do
    compare(case[1], case[2])
  end
  assert(paths_found > 100, paths_found)
end)

test("what only a script can get wrong is refused", function()
  local yard = samples .. "yard.map"
  for cause, options in pairs {
    ["there is no option 'wals'"] = { wals = "a" }, ["radius must be a string"] = { radius = true },
    ["a list of one or more"] = { walls = { floor = 1 } }, ["zero byte"] = { as = "grid\0" },
    ["name must be a string"] = { "grid" }, ["bytes must be a string"] = { files = {} },
    ["yard.map:1"] = { bytes = "height x" },
  } do
    check.raises(cause, pathfinder.open, yard, options)
  end
  check.raises("zero byte", pathfinder.open, yard .. "\0.txt")
  local roads = pathfinder.open(samples .. "roads.gr", { bytes = contents["roads.gr"] })
  check.contains(select(3, roads:find_path(0, 0, 1, 1)), "no coordinates")
end)

test("a reader's guess is logged under the file's name", function()
  engine.take_log()
  pathfinder.open(samples .. "hexes.tmx")
  local _, _, notice = check.run(program, "info", samples .. "hexes.tmx")
  check.contains(engine.take_log(), notice:match("^cairn: ([^\n]+)"))
end)

-- Each script takes a world and `at`, which places a point, and notes its results through `back`.
local function walk(world, at, back, options)
  local crowd = world:new_crowd()
  local x, y = at(0.5, 0.25)
  local agent = crowd:add(x, y, options)
  crowd:set_goal(agent, at(5.25, 0.25))
  crowd:update(1)
  local trail = { back(crowd:get_path(agent)), back(crowd:get_stride(agent)) }
  assert(#trail[1] > 1)
  crowd:place(agent, at(0.25, 3.25))
  crowd:update(0.5)
  return trail, back(crowd:get_position(agent))
end

local function queries(world, at, back)
  local from, to = back.point(0.25, 0.25), back.point(5.25, 0.25)
  local queue = world:new_queue()
  queue:submit(from, to)
  queue:update()
  local x, y = at(5.25, 0.25)
  return { back((select(4, world:find_path(from, to)))), back(world:find_paths({ { from, to } })[1].path),
    back((select(3, queue:poll()))), world:line_of_sight(from.x, from.y, x, y), walk(world, at, back) }
end

local function floods(world, at, back)
  local from, goals, field = back.point(0, 0), { back.point(5, 0), back.point(5, 3) }, world:new_flow_field()
  field:set_goals(goals)
  return { back((world:find_range(from, 3))), back((select(4, world:find_nearest(from, goals)))),
    back(field:read(at(1, 1))) }
end

local scripts = {}

function scripts.grid(world, at, back)
  local x, y = at(3, 2)
  assert(world:set_blocked(x, y, true) and world:set_cost(x + 1, y, 3) and world:set_tags(x - 2, y, 2))
  assert(world:set_rows(x + 1, y - 1, { "#." }) and not world:set_blocked(x, y + 2) and not world:set_blocked(0 / 0, y))
  return { world:get_cell(x, y), select(2, world:get_cell(x + 1, y)), world:get_tags(x - 2, y),
    queries(world, at, back), floods(world, at, back) }
end

function scripts.graph(world, at, back)
  local node = world:add_node(at(2, -1))
  world:add_edge(1, node)
  world:add_edge(node, 2)
  world:move_node(node, at(2, -0.5))
  return { back({ world:get_node_position(node), world:find_nearest_edge(at(2, 5)) }), queries(world, at, back),
    floods(world, at, back) }
end

function scripts.mesh(world, at, back)
  local x, y = at(0, 0)
  local crate = world:add_obstacle { polygon = { x + 4, y + 1, x + 5, y + 1, x + 5, y + 2 } }
  world:move(crate, at(4.5, 2))
  world:add_permanent_obstacle { box = { x, y + 2, x + 0.5, y + 2.5 } }
  world:add_link(x + 0.5, y + 3.5, x + 5.5, y + 3.5, true, 9)
  world:rebuild()
  local seen, belief = {}, world:new_belief()
  local scanner = pathfinder.new_scanner {
    region = function(eye) return eye.x - 5, eye.y - 5, eye.x + 5, eye.y + 5 end,
    is_visible = function(eye, contour)
      seen[#seen + 1] = { back({ eye }), back(contour) }
      return true
    end,
  }
  belief:look(scanner, x + 1, y + 1, 1, 0)
  assert(belief:knows(crate) and world:find_obstacles(x + 4.5, y + 2, 0.5)[1] == crate)
  return { seen, back(world:get_contour(crate)), back(world:nearest_point(at(2.5, 0.5))),
    world:is_walkable(at(2.5, 0.5)),
    back(world:random_point(7, at(1, 1))), world:is_reachable(x + 1, y + 1, at(5.5, 3.5)),
    queries(world:copy(), at, back), { walk(world, at, back, { belief = belief, scanner = scanner }) } }
end

for kind, script in pairs(scripts) do
  test("a " .. kind .. " with an origin acts as the same one without", function()
    local function play(x0, y0)
      local map = '{"format":"cairn-grid","version":1,"width":6,"height":4,"origin":[%d,%d],' ..
        '"rows":["001000","001000","000000","000000"]}'
      local function at(x, y) return x + x0, y + y0 end
      local back = setmetatable({}, { __call = function(_, x, y)
        if type(x) == "number" then return { x - x0, y - y0 } end
        local moved = {}
        for index, point in ipairs(x) do moved[index] = { point.x - x0, point.y - y0 } end
        return moved
      end })
      function back.point(x, y) return { x = x + x0, y = y + y0 } end
      return script(pathfinder.open("map.json", { bytes = map:format(x0, y0), as = kind }), at, back)
    end
    local plain = play(0, 0)
    equal(play(-3, -1), plain)
    equal(play(700, -90), plain)
  end)
end

-- A flat zone of 7 by 7 nodes, with every link.
local function open_floor(options)
  local nodes = {}
  for id = 0, 48 do
    local links = {}
    for other = 0, 48 do
      local apart = math.max(math.abs(other % 7 - id % 7), math.abs(math.floor(other / 7) - math.floor(id / 7)))
      if apart == 1 then links[#links + 1] = other end
    end
    nodes[id + 1] = ('{"Id":%d,"Position":{"X":%d,"Y":%d,"Z":2},"Connections":[%s]}'):format(id, id % 7,
      math.floor(id / 7), table.concat(links, ","))
  end
  options.bytes = '{"format":"cairn-zone","version":1,"nodes":[' .. table.concat(nodes, ",") .. "]}"
  return pathfinder.open("floor.json", options)
end

test("a zone's waypoints take no short cut over ground that a filter closes", function()
  local floor = open_floor { wall_penalty = 1 }
  for other = 16, 32 do
    if other ~= 24 and math.abs(other % 7 - 3) < 2 then floor:set_edge_tags(24, other, true, 1) end
  end
  local _, _, _, path = floor:find_path({ x = 0, y = 3, z = 2 }, { x = 6, y = 3, z = 2 }, { filter = { exclude = 1 } })
  assert(#path > 6)
  for _, point in ipairs(path) do assert(math.abs(point.x - 3) + math.abs(point.y - 3) > 0.9 and point.z == 2) end
end)

test("agents on an opened zone have its heights, and take its short cuts", function()
  local crowd = open_floor({ wall_penalty = 1 }):new_crowd()
  local agent = crowd:add(0, 0, { z = 2 })
  crowd:set_goal(agent, { x = 6, y = 3, z = 2 })
  crowd:update(100)
  equal({ crowd:get_positions() }, { { agent, 6, 3, 2 }, 1, 4 })
  equal({ crowd:get_state(agent) }, { "arrived", 0, math.sqrt(45) })
end)

test("an opened zone prices its walls after edits, and keeps them through new_zone", function()
  local floor = open_floor { wall_penalty = 5, wall_distance = 0.5 }
  local function cost() return (select(5, floor:find_path({ node = 22 }, { node = 23 }))) end
  equal(cost(), 1)
  floor:remove_node(24)
  equal(cost(), 3)
  local zone = pathfinder.new_zone(floor)
  equal(select(5, zone:find_path(1, 3, 2, 2, 3, 2)), 3)
  zone:set_walls { wall_penalty = 3, wall_distance = 0.5 }
  equal(cost(), 2)
  zone:destroy()
  equal(cost(), 3)
end)

check.finish()
