-- Sizes, links and goal areas.
local check = require "check"
local pathfinder = require "pathfinder"
local equal, test = check.equal, check.test

-- The wall has a gap of one cell at y = 0, and of two at y = 6.
local function new_yard()
  local grid = pathfinder.new_grid { width = 12, height = 8, diagonal = "never" }
  grid:set_blocked(5, 1, true, 1, 5)
  return grid
end

local function refuses(cause, grid, goal, options)
  local cost, status, text = grid:find_cost({ x = 1, y = 0 }, goal, options)
  equal({ cost, status }, { nil, pathfinder.PathStatus.ERROR_INVALID_ARGUMENT })
  check.contains(text, cause)
end

test("a unit takes the gap that fits it, in every kind of query", function()
  local grid, big = new_yard(), { size = 2 }
  equal({ (grid:find_cost(1, 0, 9, 0)), (grid:find_cost(1, 0, 9, 0, big)) }, { 8, 20 })
  equal(select(2, grid:find_cost(1, 0, 9, 0, { size = 3 })), pathfinder.PathStatus.ERROR_NO_PATH)
  equal(#grid:find_range(1, 0, 100, { size = 3 }), 18)
  equal(grid:find_paths({ { { x = 1, y = 0 }, { x = 9, y = 0 } } }, { size = 2, threads = 1 })[1].cost, 20)
  local field = grid:new_flow_field()
  field:set_goals({ { x = 9, y = 0 } }, big)
  equal(select(3, field:read(1, 0)), 20)
  equal(type(grid:get_stats({ size = 2, filter = { exclude = 1 } }).search.active), "string")
end)

test("within leads to the near side of a wall or a building", function()
  local grid, wall, near = new_yard(), { x = 5, y = 1, width = 1, height = 5 }, { within = 1 }
  local count, _, _, path, cost = grid:find_path(9, 3, 5, 3, near)
  equal({ path[count], cost }, { { x = 6, y = 3 }, 3 })
  equal((grid:find_cost(1, 5, wall, near)), 3)
  equal((grid:find_cost(1, 7, { x = 8, y = 2, width = 3, height = 3 })), 10)
  equal({ select(5, grid:find_nearest(1, 5, { { x = 11, y = 7 }, wall }, near)) }, { 3, 2 })
  local field, queue = grid:new_flow_field(), grid:new_queue()
  field:set_goals({ wall }, near)
  equal({ (select(3, field:read(1, 5))), (select(3, field:read(11, 1))) }, { 3, 5 })
  queue:submit(1, 5, wall, near)
  queue:update()
  equal((select(4, queue:poll())), 3)
end)

test("within works on graphs and meshes", function()
  local graph = pathfinder.new_graph()
  local from, to = graph:add_node(0, 0), graph:add_node(10, 0)
  graph:add_edge(from, to, true)
  local count, _, _, path, cost = graph:find_path({ node = from }, { x = 10, y = 3 }, { within = 5 })
  equal({ path[count], cost }, { { x = 6, y = 0 }, 6 })
  refuses("grid", graph, { x = 10, y = 0 }, { size = 2 })
  equal((graph:find_cost({ node = from }, { x = 10, y = 0, width = 0.5 })), 10)

  local mesh = pathfinder.new_mesh()
  mesh:add_outline { box = { 0, 0, 20, 10 } }
  mesh:add_obstacle { box = { 14, 4, 16, 6 } }
  mesh:rebuild()
  check.tolerance = 0.01
  equal((mesh:find_cost(1, 5, 15, 5, { within = 3 })), 11)
end)

test("a link is named on the point that it leaves, and follows its tags and its removal", function()
  local grid, into = new_yard(), {}
  local id = grid:add_link(2, 3, 8, 3, false, 0.5, { tags = { 3 } })
  local _, _, _, path, cost = grid:find_path(1, 3, 9, 3, { into = into })
  equal({ path, cost }, { { { x = 1, y = 3 }, { x = 2, y = 3, link = id }, { x = 8, y = 3 }, { x = 9, y = 3 } }, 2.5 })
  equal((grid:find_cost(9, 3, 1, 3)), 14)
  equal((grid:find_cost(1, 3, 9, 3, { filter = { exclude = 3 } })), 14)
  equal((pathfinder.load(grid:bake()):find_cost(1, 3, 9, 3)), 2.5)
  local field = grid:new_flow_field()
  field:set_goals { { x = 9, y = 3 } }
  equal({ field:read(2, 3) }, { 8, 3, 1.5, 44, id })
  equal({ grid:get_info().links, grid:remove_link(id), grid:remove_link(id) }, { 1, true, false })
  equal((select(5, grid:find_path(1, 3, 9, 3, { into = into }))), 14)
  equal(into[2].link, nil)
end)

test("an agent of a size walks up to a building", function()
  local crowd = new_yard():new_crowd()
  local agent = crowd:add(1, 0, { size = 2 })
  assert(crowd:set_goal(agent, { x = 9, y = 0, height = 3, within = 1 }))
  for _ = 1, 30 do crowd:update(1) end
  equal({ crowd:get_state(agent) }, { "arrived", 0, 16 })
  equal(crowd:configure(agent, { size = 17 }), false)
  equal(crowd:set_goal(agent, { x = 1, y = 1, within = -1 }), false)
end)

test("a game's own tables still serve as goals, and as nothing in get_stats", function()
  local grid = new_yard()
  for _, goal in ipairs({
    { x = 9, y = 0, width = 0.5 }, { x = 9, y = 0, width = 0 }, { x = 9, y = 0, height = "tall" },
    { x = 9, y = 0, width = 1e6 }, { node = 9, width = 2 },
  }) do
    equal((grid:find_cost({ x = 1, y = 0 }, goal)), 8)
  end
  equal(grid:get_stats({ name = "scout", size = 0.5 }), grid:get_stats())
end)

test("bad sizes, distances and links are refused", function()
  local grid, goal = new_yard(), { x = 9, y = 0 }
  refuses("size", grid, goal, { size = 0 })
  refuses("size", grid, goal, { size = 17 })
  refuses("within", grid, goal, { within = -1 })
  check.raises("size", grid.find_cost, grid, 1, 0, goal, { size = -1 })
  check.raises("size", grid.find_cost, grid, 1, 0, goal, { size = 1.5 })
  check.raises("within", grid.find_range, grid, 1, 0, 5, { within = 1 })
  check.raises("size", grid.get_stats, grid, { size = 0 })
  check.raises("colour", grid.add_link, grid, 0, 0, 1, 1, true, 1, { colour = 1 })
  equal({ grid:add_link(0, 0, 12, 0), grid:add_link(0, 0, 3, 0, true, -1), grid:get_info().links }, {})
end)

check.finish()
