-- Worlds as objects: grids, independent graphs and baked worlds.
local check = require "check"
local engine = require "stock_engine"
local test, equal, contains, raises = check.test, check.equal, check.contains, check.raises
local Status = pathfinder.PathStatus

local function yard() return pathfinder.new_grid({ rows = { "....#.", ".##.#.", "....##", "......" } }) end
local function status_of(...) return (select(2, ...)) end
local function cost_of(...) return (select(5, ...)) end

test("a grid answers with every cell and the cost", function()
  local length, status, _, path, cost, approximate = yard():find_path(3, 1, 4, 3)
  equal({ length, status, cost, approximate }, { 4, 0, 3, false })
  equal(path, { { x = 3, y = 1 }, { x = 3, y = 2 }, { x = 3, y = 3 }, { x = 4, y = 3 } })
end)

test("edits and rules take effect at once", function()
  local grid = pathfinder.new_grid({ width = 5, height = 3, diagonal = "never" })
  equal({ grid:get_kind(), grid:get_size() }, { "grid", 5, 3 })
  equal({ grid:set_blocked(2, 0, true, 1, 2), cost_of(grid:find_path(0, 0, 4, 0)) }, { true, 8 })
  equal({ grid:set_cost(1, 2, 4, 2), cost_of(grid:find_path(0, 0, 4, 0)) }, { true, 14 })
  equal({ grid:set_rows(2, 1, { ".#" }), grid:get_cell(3, 1) }, { true, true, 1 })
  assert(grid:set_rules({ diagonal = "always", diagonal_cost = 1 }))
  equal(cost_of(grid:find_path(0, 0, 4, 0)), 4)
  equal({ grid:line_of_sight(0, 0, 4, 0), grid:line_of_sight(0, 2, 4, 2) }, { false, true })
end)

test("each option changes the result", function()
  local grid = yard()
  local function status(x, y, options) return status_of(grid:find_path(x, y, 3, 2, options)) end
  equal({ status(1, 1), status(1, 1, { snap = true }), status(1, 1, { from_blocked = true }) }, { -13, 1, 0 })
  equal({ status(5, 0), status(5, 0, { partial = true }) }, { -1, Status.PARTIAL_PATH })
  equal({ status(0, 0, { max_path_length = 3 }), status(0, 1, { budget = 0 }) }, { -7, Status.ERROR_BUDGET_SPENT })
  equal((select(4, grid:find_path(2, 0, 3, 2, { any_angle = true, flat = true }))), { 2, 0, 2.5, 0.5, 3, 2 })
  local curves = pathfinder.add_path_smoothing({ style = pathfinder.PathSmoothStyle.CATMULL_ROM })
  assert(grid:find_path(0, 0, 3, 2, { smooth_id = curves }) > 4 * grid:find_path(0, 0, 3, 2))
end)

test("reach limits how far an end moves, on every kind of world", function()
  local graph, mesh = pathfinder.new_graph(), pathfinder.new_mesh()
  graph:add_edge(graph:add_node(0, 0), graph:add_node(3, 0))
  assert(mesh:add_outline({ box = { 0, 0, 3, 3 } }) and mesh:rebuild())
  local start, goal = { x = 0, y = 0 }, { x = 3, y = -4 }
  for _, world in ipairs({ graph, yard(), mesh }) do
    for reach, found in pairs({ [3] = false, [5] = true }) do
      local options = { snap = true, reach = reach }
      equal(status_of(world:find_path(start, goal, options)) >= 0, found)
      equal(world:find_paths({ { start, goal } }, options)[1].status >= 0, found)
      equal(world ~= mesh and status_of(world:find_nearest(start, { goal }, options)) >= 0, world ~= mesh and found)
    end
    equal(status_of(world:find_path(start, goal, { reach = -1 })), Status.ERROR_INVALID_ARGUMENT)
  end
end)

test("graphs and grids tell their size and their parts", function()
  local graph = pathfinder.new_graph()
  graph:add_nodes({ { x = 0, y = 0 }, { x = 1, y = 0 }, { x = 2, y = 0 } })
  graph:add_edge(0, 1)
  equal(graph:get_info(), { kind = "graph", components = 2, nodes = 3, arcs = 2 })
  equal(yard():get_info(), { kind = "grid", components = 2, width = 6, height = 4, free_cells = 18,
    diagonal = "both-free", diagonal_cost = math.sqrt(2) })
end)

test("a filter closes a line of sight", function()
  local grid = yard()
  grid:set_tags(2, 3, 4)
  local function sees(tag) return grid:line_of_sight(0, 3, 5, 3, { filter = { exclude = tag } }) end
  equal({ sees(4), sees(5) }, { false, true })
end)

test("a table can be refilled", function()
  local grid, kept = yard(), {}
  grid:find_path(0, 0, 5, 3, { into = kept })
  local first = kept[1]
  assert(select(4, grid:find_path(1, 3, 2, 3, { into = kept })) == kept and kept[1] == first)
  equal(kept, { { x = 1, y = 3 }, { x = 2, y = 3 } })
  grid:find_path(0, 0, 5, 0, { into = kept })
  equal(kept, {})
end)

test("frames prepare a grid, and a baked one starts prepared", function()
  local grid = yard()
  equal(grid:get_stats().search.active, "jps")
  local complete, progress = grid:prepare(10)
  assert(not complete and progress > 0 and progress < 1)
  for _ = 1, 20 do engine.frame(0.016) end
  equal(grid:get_stats().search.active, "jps-plus-bounds")
  local copy = pathfinder.load(grid:bake())
  equal({ copy:get_stats().search.active, cost_of(copy:find_path(0, 1, 3, 1)) }, { "jps-plus-bounds", 5 })
  equal(pathfinder.load(grid:bake(), "astar"):get_stats().search.active, "astar")
  raises("cut short", pathfinder.load, grid:bake():sub(1, 50))
  grid:use({ search = { "jps-plus-bounds", max_work = 1 } })
  equal({ grid:prepare() }, { true, 1 })
  contains(engine.take_log(), "max_work")
end)

test("graphs are independent of each other and of init", function()
  local one, other = pathfinder.new_graph(), pathfinder.new_graph({ graph = "flat" })
  one:add_edge(one:add_node(0, 0), one:add_node(10, 0))
  equal({ other:add_node(1, 1), other:get_stats().plugins.graph }, { 0, "flat" })
  pathfinder.shutdown()
  equal((one:find_node_to_node(0, 1, 9)), 2)
  equal((select(4, pathfinder.load(one:bake()):find_path(4, 3, 10, 0))),
    { { x = 4, y = 0 }, { x = 10, y = 0, id = 1 } })
end)

test("bad input names its cause", function()
  local grid = yard()
  raises("sides must be", pathfinder.new_grid, { width = 0, height = 2 })
  raises("no option 'hieght'", pathfinder.new_grid, { width = 2, hieght = 2 })
  raises("row 2", pathfinder.new_grid, { rows = { "..", "." } })
  raises("row 1", pathfinder.new_grid, { rows = { ".x" } })
  raises("diagonal must be", grid.set_rules, grid, { diagonal = "sometimes" })
  raises("no option 'partail'", grid.find_path, grid, 0, 0, 1, 0, { partail = true })
  raises("pathfinder.World expected", grid.find_path, 0, 0, 1, 0)
  equal({ grid:set_blocked(5, 3, true, 2, 1), grid:set_blocked(0 / 0, 0), (grid:get_cell(5, 3)) },
    { false, false, false })
  contains(engine.take_log(), "not inside the grid")
  equal(status_of(grid:find_path(0 / 0, 0, 1, 0)), Status.ERROR_INVALID_ARGUMENT)
  grid:destroy()
  contains(select(3, grid:find_path(0, 0, 1, 0)), "destroyed")
  raises("destroyed", grid.get_size, grid)
end)

test("collected worlds leave the frame step working", function()
  local kept = yard()
  for _ = 1, 50 do yard() end
  collectgarbage()
  for _ = 1, 5 do engine.frame(0.016) end
  equal(kept:get_stats().search.active, "jps-plus-bounds")
end)

check.finish()
