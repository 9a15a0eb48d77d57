-- Filters, costs, ranges, flow fields, queues and batches.
local check = require "check"
local engine = require "stock_engine"
local test, equal, contains, raises = check.test, check.equal, check.contains, check.raises
local Status = pathfinder.PathStatus
local WATER, MUD = 1, 16

local function yard()
  return pathfinder.new_grid({ rows = { "..#..", "..#..", "..#..", "..#..", "....." }, diagonal = "never" })
end

-- From 0 to 1 by a ford of length 10, or over a muddy hill of length 26.
local function river(graph)
  graph.add_nodes({ { x = 0, y = 0 }, { x = 10, y = 0 }, { x = 5, y = 12 } })
  graph.add_edges({
    { from_node_id = 0, to_node_id = 1, tags = WATER },
    { from_node_id = 0, to_node_id = 2 },
    { from_node_id = 2, to_node_id = 1 },
  })
  graph.set_edge_tags(1, 2, true, { MUD })
end

pathfinder.init(32, nil, 4, 32, 32)
river(pathfinder)

test("one graph serves several kinds of unit", function()
  local function cost(filter) return (pathfinder.find_cost({ node = 0 }, { node = 1 }, { filter = filter })) end
  for _ = 1, 2 do
    equal({ cost(), cost({ exclude = WATER }), cost({ weigh = { [WATER] = 2 } }) }, { 10, 26, 20 })
    equal({ cost({ exclude = WATER, weigh = { [MUD] = 3 } }), cost({ exclude = { WATER, MUD } }) }, { 52 })
  end
  equal(pathfinder.get_node_edges(1)[2].tags, { MUD })
  equal((pathfinder.find_node_to_node(0, 1, 8, nil, { filter = { exclude = WATER } })), 3)
  contains(select(3, pathfinder.find_cost(0, 0, 1, 1, { filter = { weigh = { 0.5 } } })), "factor must be from 1")
  raises("from 1 to 16", cost, { exclude = 17 })
  raises("no option 'avoid'", cost, { avoid = 1 })
end)

test("the original searches can refill a table, flat or not", function()
  local kept = { {}, {}, {}, {} }
  local first = kept[1]
  equal({ select(4, pathfinder.find_node_to_node(0, 1, 8, 0, { into = kept })) == kept, kept[1] == first },
    { true, true })
  equal(kept, { { x = 0, y = 0, id = 0 }, { x = 10, y = 0, id = 1 } })
  pathfinder.find_projected_to_projected(1, -1, 2, -1, 8, nil, { into = kept })
  equal(kept, { { x = 2, y = 0 } })
  pathfinder.find_node_to_node(2, 0, 8, nil, { into = kept, flat = true })
  equal(kept, { 5, 12, 0, 0 })
end)

test("the nearest edge has its nodes", function()
  equal(pathfinder.find_nearest_edge(4, -3),
    { x = 4, y = 0, from_node_id = 0, to_node_id = 1, fraction = 0.4, distance = 3 })
  local dry = pathfinder.find_nearest_edge(11, -3, { filter = { exclude = WATER } })
  equal({ dry.from_node_id, dry.to_node_id, dry.fraction }, { 1, 2, 0 })
  equal({ pathfinder.find_nearest_edge(5, 13).fraction, pathfinder.find_nearest_edge(4, -3, { reach = 2 }) }, { 1 })
end)

test("movement range does not leak round a wall", function()
  local cells, status = yard():find_range(1, 0, 3)
  local names = {}
  for index, cell in ipairs(cells) do names[index] = ("%d%d"):format(cell.x, cell.y) end
  table.sort(names)
  equal({ status, table.concat(names, " "), cells[1] },
    { 0, "00 01 02 10 11 12 13", { x = 1, y = 0, id = 1, cost = 0 } })
  equal({ cells[2].via, (yard():find_cost(1, 0, 3, 0)) }, { 1, 10 })
  equal({ select(2, yard():find_range(2, 0, 3)), (select(2, yard():find_range(1, 0, -1))) }, { -13, -15 })
end)

test("an option that would be ignored is refused", function()
  local grid = yard()
  raises("no option 'into'", grid.find_range, grid, 1, 0, 3, { into = {} })
  raises("no option 'partial'", grid.find_nearest, grid, 1, 0, {}, { partial = true })
  raises("no option 'smooth_id'", pathfinder.find_node_to_node, 0, 1, 8, nil, { smooth_id = 1 })
end)

test("the nearest goal is the cheapest, not the closest", function()
  local grid, goals = yard(), { { x = 3, y = 0 }, { x = 2, y = 0 }, { x = 0, y = 3 } }
  local length, status, _, path, cost, chosen = grid:find_nearest(1, 0, goals)
  equal({ length, status, path[5], cost, chosen }, { 5, 0, { x = 0, y = 3 }, 4, 3 })
  equal({ select(5, grid:find_nearest({ node = 1 }, goals, { snap = true })) }, { 0, 2 })
  equal({ (select(2, grid:find_nearest(1, 0, {}))), (select(2, grid:find_nearest(1, 0, goals, { budget = 1 }))) },
    { -1, -16 })
  raises("an end must be", grid.find_nearest, grid, 1, 0, { 5 })
end)

test("a flow field leads from everywhere to the nearest goal", function()
  local grid = yard()
  local field = grid:new_flow_field()
  equal({ field:is_current(), field:read(0, 0) }, { false })
  equal({ field:set_goals({ { x = 3, y = 0 } }), field:is_current() }, { 0, true })
  local x, y, steps = 1, 0, 0
  while select(3, field:read(x, y)) > 0 do
    steps, x, y = steps + 1, field:read(x, y)
  end
  equal({ x, y, steps, field:read(2, 0) }, { 3, 0, 10 })
  field:set_goals({ { x = 3, y = 0 }, { node = 0 } }, { max_cost = 2 })
  equal({ { field:read(1, 0) }, { field:read(2, 4) } }, { { 0, 0, 1, 0 }, {} })
  grid:set_tags(1, 1, MUD)
  equal({ field:is_current(), grid:get_tags(1, 1) }, { false, { MUD } })

  local wading = pathfinder.new_flow_field()
  wading:set_goals({ { node = 1 } }, { filter = { exclude = WATER } })
  equal({ { wading:read({ node = 0 }) }, { wading:read(2.5, 6) } }, { { 5, 12, 26, 2 }, { 5, 12, 19.5, 2 } })
end)

test("a queue spreads queries over frames, the urgent first", function()
  local grid = yard()
  grid:use({ search = "dijkstra", cache = "none" })
  local queue = grid:new_queue()
  local slow, dropped = queue:submit(1, 0, 3, 0), queue:submit(0, 0, 1, 1)
  local urgent = queue:submit({ x = 0, y = 0 }, 0, 1, { priority = 1 })
  equal({ queue:cancel(dropped), queue:cancel(dropped), queue:get_size(), queue:poll() }, { true, false, 2 })
  queue:update(15)
  equal({ queue:poll({ flat = true }) }, { urgent, 0, { 0, 0, 0, 1 }, 1, false })
  equal({ queue:poll() }, {})
  queue:update()
  for ticket, status, path, cost in queue.poll, queue do equal({ ticket, status, #path, cost }, { slow, 0, 11, 10 }) end
  equal(queue:get_size(), 0)

  queue:submit(1, 0, 3, 0, { restart = false })
  queue:update(2)
  grid:set_blocked(4, 4)
  queue:update()
  equal((select(2, queue:poll())), Status.ERROR_GRAPH_CHANGED)
  equal({ queue:submit(0 / 0, 0, 1, 1) }, {})
  contains(engine.take_log(), "a coordinate must be")
  grid:destroy()
  raises("its world has been destroyed", queue.update, queue)

  queue = pathfinder.new_queue()
  queue:submit({ node = 0 }, { node = 1 })
  queue:update()
  equal(select(3, queue:poll())[2], { x = 10, y = 0, id = 1 })
end)

test("a batch answers each pair", function()
  local trips = { { { x = 1, y = 0 }, { x = 3, y = 0 } }, { { node = 0 }, { x = 2, y = 0 } } }
  local answers = yard():find_paths(trips, { threads = 2, flat = true })
  equal({ answers[1].cost, #answers[1].path, answers[2] }, { 10, 22, { status = -14, path = {} } })
  equal({ yard():find_paths(trips, { snap = true })[2].cost, yard():find_paths({}) }, { 1, {} })
end)

test("a time limit has its own status", function()
  local field = pathfinder.new_grid({ width = 50, height = 50, search = "dijkstra" })
  equal((select(2, field:find_path(0, 0, 49, 49, { time_limit = 0 }))), Status.ERROR_TIME_SPENT)
end)

test("tags are baked", function()
  local grid, graph = yard(), pathfinder.new_graph()
  grid:set_tags(2, 4, { 2, 9 })
  equal(pathfinder.load(grid:bake()):get_tags(2, 4), { 2, 9 })
  river(setmetatable({}, { __index = function(_, name) return function(...) return graph[name](graph, ...) end end }))
  equal((pathfinder.load(graph:bake()):find_cost(0, 0, 10, 0, { filter = { exclude = WATER } })), 26)
end)

test("samples of each stored table and of tags still open", function()
  local folder = arg[0]:match("^(.*)/") .. "/../../samples/"
  local function sample(name) return pathfinder.load(check.read(folder .. name)) end
  for _, search in ipairs({ "landmarks", "hierarchy" }) do
    local graph = sample("river-" .. search .. "-v1.cairn")
    equal({ graph:get_stats().search.active, (graph:find_cost(0, 0, 10, 0)) }, { search, 10 })
    equal((graph:find_cost(0, 0, 10, 0, { filter = { exclude = WATER, weigh = { [MUD] = 2 } } })), 39)
    equal((graph:find_cost({ node = 0 }, { node = 30 })), 38)
  end
  -- Its landmarks were made for polygons that are numbered otherwise, now that piles are culled.
  local pile = sample("pile-v1.cairn")
  equal({ pile:prepare(1), (math.floor(pile:find_cost(10, 10, 22, 21) * 1000)) }, { true, 18640 })
  equal(sample("yard-tags-v1.cairn"):get_tags(2, 4), { 2, 9 })
end)

test("an unchanged script comes to be answered by landmarks", function()
  pathfinder.init(900, nil, 4, 32, 0)
  for node = 0, 899 do
    pathfinder.add_node(node % 30, math.floor(node / 30))
    if node % 30 > 0 then pathfinder.add_edge(node, node - 1) end
    if node >= 30 then pathfinder.add_edge(node, node - 30) end
  end
  equal(pathfinder.get_stats().search.active, "astar")
  for _ = 1, 60 do engine.frame(1 / 60) end
  equal({ pathfinder.get_stats().search.active, (pathfinder.find_node_to_node(0, 899, 100)) }, { "landmarks", 59 })
  contains(pathfinder.get_stats().search.reason, "too few queries")
end)

test("a field is built in slices, and repaired after edits", function()
  local grid = pathfinder.new_grid{ width = 60, height = 60, diagonal = "never" }
  local field = grid:new_flow_field()
  equal(field:update(), false)
  equal((field:set_goals({ { x = 59, y = 0 } }, { budget = 10 })), Status.ERROR_BUDGET_SPENT)
  local frames = 1
  while not field:update(500) do frames = frames + 1 end
  equal({ frames > 5, field:read(0, 0) }, { true, 1, 0, 59, 1 })
  grid:set_blocked(30, 0, true)
  equal({ field:is_current(), field:update{ ms = 1e6 }, (select(3, field:read(0, 0))) }, { false, true, 61 })
  equal({ field:read(30, 0) }, { 31, 0, 29, 31 })
end)

test("a budget may be in milliseconds", function()
  local grid = pathfinder.new_grid{ width = 200, height = 200, search = "dijkstra", cache = "none" }
  local queue, crowd = grid:new_queue(), grid:new_crowd()
  queue:submit(0, 0, 199, 199)
  queue:update{ ms = 0 }
  equal(queue:poll(), nil)
  queue:update{ ms = 1e6 }
  equal((select(2, queue:poll())), Status.SUCCESS)

  local agent = crowd:add(0, 0)
  crowd:set_goal(agent, 199, 199)
  equal(crowd:set_budget{ ms = 1e6 }, true)
  crowd:update(0)
  equal(crowd:get_state(agent), "walking")

  local walled = pathfinder.new_grid{ rows = { "....", ".#..", "...." } }
  local function active_after(budget)
    pathfinder.set_frame_budget(budget)
    pathfinder.update(0)
    return walled:get_stats().search.active
  end
  equal({ walled:warm_up(), active_after{ ms = 0 }, active_after(0), active_after{ ms = 1e6 } },
    { true, "jps", "jps", "jps-plus-bounds" })
  pathfinder.set_frame_budget(10000)
  for _, budget in ipairs{ { ms = -1 }, { ms = 0 / 0 }, { seconds = 1 }, {} } do
    equal((pcall(queue.update, queue, budget)), false)
  end
end)

check.finish()
