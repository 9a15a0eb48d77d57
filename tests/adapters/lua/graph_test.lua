-- What the recorded cases leave out: additions, statistics, the spatial index and bad input.
local check = require "check"
local engine = require "stock_engine"
local test, equal, contains, raises = check.test, check.equal, check.contains, check.raises
local Status, Style = pathfinder.PathStatus, pathfinder.PathSmoothStyle

-- Nodes 100 apart on a square, joined along rows and columns.
local function lattice(side, objects, cached_length)
  pathfinder.init(side * side + 4, objects, 4, 32, cached_length or 64)
  for id = 0, side * side - 1 do
    pathfinder.add_node(id % side * 100, math.floor(id / side) * 100)
    if id % side > 0 then pathfinder.add_edge(id, id - 1) end
    if id >= side then pathfinder.add_edge(id, id - side) end
  end
  equal(engine.take_log(), "")
end

local function status_of(...) return (select(2, ...)) end

test("the documented example runs", function()
  pathfinder.init(32, nil, 4, 32, 4)
  local nodes = pathfinder.add_nodes({ { x = 100, y = 100 }, { x = 200, y = 200 }, { x = 300, y = 200 },
    { x = 400, y = 100 } })
  for index = 1, 3 do
    pathfinder.add_edges({ { from_node_id = nodes[index], to_node_id = nodes[index + 1], bidirectional = true } })
  end
  local smooth = pathfinder.add_path_smoothing({ style = Style.BEZIER_QUADRATIC, bezier_sample_segment = 8,
    bezier_curve_radius = 0.8 })
  local length, status, _, path = pathfinder.find_node_to_node(nodes[1], nodes[4], 128, smooth)
  equal({ length, status, path[1], path[length] }, { 26, 0, { x = 100, y = 100 }, { x = 400, y = 100 } })
end)

test("constants have their documented values", function()
  equal(Style, { NONE = 0, CATMULL_ROM = 1, BEZIER_CUBIC = 2, BEZIER_QUADRATIC = 3, BEZIER_ADAPTIVE = 4,
    CIRCULAR_ARC = 5 })
  for value, name in ipairs({ "NO_PATH", "START_NODE_INVALID", "GOAL_NODE_INVALID", "NODE_FULL", "EDGE_FULL",
    "HEAP_FULL", "PATH_TOO_LONG", "GRAPH_CHANGED", "NO_PROJECTION", "VIRTUAL_NODE_FAILED", "GRAPH_CHANGED_TOO_OFTEN",
    "START_GOAL_NODE_SAME", "START_NOT_IN_CELL", "GOAL_NOT_IN_CELL" }) do
    equal(Status["ERROR_" .. name], -value)
  end
  equal({ Status.SUCCESS, Status.SUCCESS_START_FALLBACK, Status.SUCCESS_GOAL_FALLBACK }, { 0, 1, 2 })
  equal(pathfinder.INVALID_ID, 4294967295)
end)

test("every plugin can be swapped in under a graph", function()
  lattice(5)
  local names = pathfinder.plugins()
  equal(names.graph, { "adjacency", "flat" })
  for _, choice in ipairs({ { graph = "flat" }, { search = "dijkstra", spatial = "rtree" }, { cache = "none" } }) do
    pathfinder.use(choice)
    for interface, name in pairs(choice) do equal(pathfinder.get_stats().plugins[interface], name) end
    equal(pathfinder.prepare(), true)
    equal((pathfinder.find_projected_to_node(50, -5, 24, 128)), 8)
  end
  pathfinder.use({ cache = { "lru", capacity = 7 } })
  equal(pathfinder.get_stats().path_cache.cache_capacity, 7)
end)

test("a refused swap changes nothing", function()
  lattice(3)
  raises("choose from", pathfinder.use, { search = "dijkstra", graph = "flat", spatial = "octree" })
  raises("no 'serch' plugin", pathfinder.use, { serch = "astar" })
  raises("must be a name", pathfinder.use, { search = 1 })
  equal(pathfinder.get_stats().plugins, { graph = "adjacency", search = "auto", spatial = "scan", cache = "lru" })
end)

test("statistics count real look-ups under both sets of names", function()
  lattice(5, nil, 4)
  for _, goal in ipairs({ 2, 2, 2, 24, 24, 3 }) do pathfinder.find_node_to_node(0, goal, 128) end
  local stats = pathfinder.get_stats()
  equal(stats.path_cache, { cache_entries = 2, current_entries = 2, cache_capacity = 32, max_capacity = 32,
    cache_hit_rate = 33, hit_rate = 33, hit_count = 2, miss_count = 4 })
  equal(stats.distance_cache, { current_size = 3, hit_count = 1, miss_count = 3, hit_rate = 25 })
  pathfinder.move_node(3, 300, -50)
  equal(pathfinder.get_stats().path_cache.cache_entries, 1)
end)

test("the spatial index is built by the first projected search after it is set", function()
  lattice(5)
  pathfinder.find_projected_to_node(5, 5, 3, 128)
  equal(pathfinder.spatial_index_initialized(), false)
  pathfinder.set_spatial_index(1000, 10, 110, 1)
  equal({ pathfinder.spatial_index_initialized(), pathfinder.get_spatial_index() },
    { false, { vertical = {}, horizontal = {} } })
  local _, _, _, entry = pathfinder.find_projected_to_node(9000, 130, 3, 128)
  equal({ pathfinder.spatial_index_initialized(), entry.x, entry.y }, { true, 400, 130 })
  local lines, stats = pathfinder.get_spatial_index(), pathfinder.get_stats().spatial_index
  equal({ #lines.vertical, #lines.horizontal, lines.vertical[2].start_position.x, lines.vertical[2].end_position.y },
    { 5, 5, 110, 440 })
  equal({ stats.cell_count, stats.edge_count }, { 16, 40 })
  assert(stats.max_edges_per_cell >= stats.avg_edges_per_cell and stats.avg_edges_per_cell >= 40 / 16)
  for _, case in ipairs({ { 2, 10, 110, cells = 4 }, { 1000, 450, 500, cells = 1 } }) do
    pathfinder.set_spatial_index(case[1], case[2], case[3], 0)
    pathfinder.find_projected_to_node(5, 5, 3, 128)
    equal(pathfinder.get_stats().spatial_index.cell_count, case.cells)
  end
end)

test("objects are followed at the update frequency", function()
  lattice(2, 1)
  engine.set_object("/a", 0, 0, 0, 0)
  local node, seen = pathfinder.add_gameobject_node("/a"), {}
  pathfinder.set_update_frequency(10)
  for frame = 1, 7 do
    engine.set_object("/a", frame, 0, 0, 0)
    engine.frame(0.03)
    seen[frame] = pathfinder.get_node_position(node).x
  end
  pathfinder.set_update_frequency(0)
  equal(seen, { 0, 0, 0, 4, 4, 4, 7 })
end)

test("a deleted object ends its tracking and frees its place", function()
  lattice(2, 1)
  engine.set_object("/a", 1, 2, 0, 0)
  local node = pathfinder.add_gameobject_node("/a")
  pathfinder.add_gameobject_node("/a")
  contains(engine.take_log(), "max_gameobject_nodes")
  engine.delete_object("/a")
  engine.frame(0.1)
  engine.set_object("/a", 8, 9, 0, 0)
  local second = pathfinder.add_gameobject_node("/a")
  engine.frame(0.1)
  equal({ pathfinder.get_node_position(node), pathfinder.get_node_position(second), engine.take_log() },
    { { x = 1, y = 2 }, { x = 8, y = 9 }, "" })
end)

test("an edge can be repriced", function()
  lattice(2)
  pathfinder.set_edge_cost(0, 1, false, 999)
  equal({ (pathfinder.find_node_to_node(0, 1, 9)), (pathfinder.find_node_to_node(1, 0, 9)) }, { 4, 2 })
  pathfinder.set_edge_cost(0, 1)
  equal((pathfinder.find_node_to_node(0, 1, -1)), 2)
end)

test("bad input names its cause and leaves the graph as it was", function()
  lattice(2, 4)
  engine.set_object("/a", 0, 0, 0, 0)
  for _, case in ipairs({
    { "finite", "add_node", 0 / 0, 1 }, { "finite", "move_node", 0, 1 / 0, 0 },
    { "a cost", "add_edge", 0, 3, true, -1 },
    { "a cost", "add_edge", 0, 3, true, 0 / 0 }, { "no node 9", "remove_edge", 0, 9 },
    { "no node 9", "convert_gameobject_node", 9, "/a" }, { "no game object", "pause_gameobject_node", 0 },
    { "min_cell_size", "set_spatial_index", 10, -1, 5, 1 }, { "no smoothing", "update_path_smoothing", 60, {} },
  }) do
    pathfinder[case[2]](check.unpack(case, 3))
    contains(engine.take_log(), case[1])
  end
  raises("number expected", pathfinder.add_node, "east", 1)
  raises("boolean expected", pathfinder.add_edge, 0, 3, 250)
  raises("'y' must be a number", pathfinder.add_nodes, { { x = 1, y = 1 }, { x = 1 } })
  raises("node 2", pathfinder.add_nodes, { { x = 1, y = 1 }, { x = 0 / 0, y = 1 } })
  raises("to_node_id", pathfinder.add_edges, { { from_node_id = 0, to_node_id = 3 }, { from_node_id = 1 } })
  raises("object", pathfinder.add_gameobject_nodes, { { "/a" }, { "/missing" } })
  raises("PathSmoothStyle", pathfinder.add_path_smoothing, { style = 6 })
  raises("not negative", pathfinder.init, -1, nil, 4, 32, 32)
  raises("dt", pathfinder.update, -1)
  local _, status, text = pathfinder.find_projected_to_node(0 / 0, 0, 1, 9)
  equal(status, Status.ERROR_INVALID_ARGUMENT)
  contains(text, "finite")
  equal({ pathfinder.add_node(0, 0), #pathfinder.get_node_edges(0), pathfinder.get_node_position(0) },
    { 4, 2, { x = 0, y = 0 } })
end)

test("a thousand life cycles work, and calls between them say what is missing", function()
  for _ = 1, 1000 do
    lattice(2)
    equal((pathfinder.find_node_to_node(0, 3, 9)), 3)
    pathfinder.shutdown()
    equal({ status_of(pathfinder.find_node_to_node(0, 3, 9)), status_of(pathfinder.find_projected_to_node(0, 0, 3, 9)),
      status_of(pathfinder.find_projected_to_projected(0, 0, 1, 1, 9)) }, { -2, -3, -9 })
  end
  for _, name in ipairs({ "move_node", "remove_node", "remove_edge", "get_node_edges", "prepare" }) do
    pathfinder[name](0, name == "get_node_edges" or 1, name == "move_node" and 1 or nil)
    contains(engine.take_log(), "call pathfinder.init")
  end
  equal(pathfinder.get_stats().path_cache.cache_entries, 0)
  pathfinder.init(0, 0, 0, 0, 0)
  equal(pathfinder.add_node(1, 1), 0)
end)

test("a finaliser that shuts down in mid-call does no harm", function()
  local finalised = 0
  for _ = 1, 200 do
    lattice(12)
    check.finalised_by(function()
      finalised = finalised + 1
      pathfinder.shutdown()
    end)
    local round = finalised
    while finalised == round do pathfinder.find_projected_to_projected(0, 0, 1100, 1100, 99) end
  end
  equal(finalised, 200)
end)

test("the annotations name exactly the module's members", function()
  local declared = {}
  local _, annotations = check.run("sh", "-c", 'cat "${0%/*}"/*.lua', arg[1])
  for name in annotations:gmatch("\nf?u?n?c?t?i?o?n? ?pathfinder%.([%w_]+)") do declared[name] = true end
  for name in pairs(pathfinder) do
    assert(declared[name], name .. " has no annotation")
    declared[name] = nil
  end
  equal(declared, {})
end)

test("the 65th smoothing configuration is refused", function()
  local last
  repeat
    local id = pathfinder.add_path_smoothing({ style = Style.NONE })
    last = id > 0 and id or last
  until id == 0
  equal(last, 64)
  contains(engine.take_log(), "64 configurations")
end)

check.finish()
