-- What only Lua 5.4 has: integers, which ids and counts are, and a generational collector.
local check = require "check"
require "stock_engine"
local test = check.test
local number_type = math.type -- luacheck: ignore 143

---@param values table<any, number>
local function integers(values)
  assert(next(values), "there is nothing to check")
  for name, value in pairs(values) do check.equal({ name, number_type(value) }, { name, "integer" }) end
end

test("the integers of a graph", function()
  pathfinder.init(8, 2, 4, 8, 8)
  local first, others = pathfinder.add_node(0, 0), pathfinder.add_nodes({ { x = 1, y = 0 }, { x = 2, y = 0 } })
  pathfinder.add_edge(0, 1)
  pathfinder.add_edge(1, 2)
  engine.set_object("crate", 5, 5, 5, 5)
  local length, status, _, path = pathfinder.find_node_to_node(0, 2, 9)
  check.equal(first .. ">" .. path[3].id, "0>2")
  local smooth_id = pathfinder.add_path_smoothing({ style = pathfinder.PathSmoothStyle.CATMULL_ROM })
  local edge, nearest = pathfinder.get_node_edges(0)[1], pathfinder.find_nearest_edge(0.5, 1)
  integers({ others[2], length, status, smooth_id, (pathfinder.smooth_path(smooth_id, path)), pathfinder.INVALID_ID,
    pathfinder.add_gameobject_node("crate"), edge.from_node_id, edge.to_node_id, nearest.from_node_id,
    nearest.to_node_id })
  integers(pathfinder.get_stats().path_cache)
  check.equal(number_type(path[1].x), "float")
  pathfinder.smooth_path(40, path)
  check.contains(engine.take_log(), "configuration 40\n")
end)

test("the integers of a grid, its queries and its agents", function()
  local grid = pathfinder.new_grid({ width = 4, height = 3 })
  local info, goal = grid:get_info(), { x = 3, y = 2 }
  integers({ info.width, info.height, info.free_cells, info.components, (grid:find_path(0, 0, 3, 2)), grid:get_size() })
  local reached = grid:find_range(0, 0, 1)[2]
  integers({ reached.id, reached.via, select(6, grid:find_nearest(0, 0, { goal })) })
  integers({ grid:find_paths({ { { x = 0, y = 0 }, goal } })[1].status })
  local field = grid:new_flow_field()
  field:set_goals({ goal })
  integers({ select(4, field:read(0, 0)) })
  local queue = grid:new_queue()
  integers({ queue:submit(0, 0, 3, 2), queue:get_size() })
  queue:update(1000)
  integers({ (queue:poll()) })
  local crowd = grid:new_crowd()
  local agent = crowd:add(0, 0)
  crowd:set_goal(agent, 1, 0)
  for _ = 1, 9 do crowd:update(1) end
  integers({ agent, (crowd:poll()) })
  integers(crowd:get_stats())
end)

test("the integers of a mesh", function()
  local mesh = pathfinder.new_mesh()
  mesh:add_outline({ box = { 0, 0, 9, 9 } })
  integers({ mesh:add_obstacle({ box = { 4, 4, 5, 5 } }) })
  mesh:rebuild()
  local navmesh = pathfinder.navmesh_init(16, 16, 4, 8)
  pathfinder.navmesh_set_buffer(navmesh, { 0, 0, 9, 0, 0, 9 })
  integers({ (mesh:polygon_at(1, 1)), mesh:get_info().polygons, navmesh,
    (pathfinder.navmesh_cell_at_position(navmesh, 1, 1)) })
end)

test("worlds that are dropped when they are old are collected too", function()
  collectgarbage("generational")
  local living, held = setmetatable({}, { __mode = "k" }), {}
  for round = 1, 400 do
    held[round % 4] = pathfinder.new_grid({ width = 2, height = 2 })
    living[held[round % 4]] = true
  end
  local count = 0
  for _ in pairs(living) do count = count + 1 end
  assert(count >= #held and count < 40, count)
end)

check.finish()
