-- Crowds, beliefs, holders and scanners.
local check = require "check"
local engine = require "stock_engine"
local yard = require "yard"
local test, equal, contains, raises = check.test, check.equal, check.contains, check.raises

local function events(crowd, dt, times)
  local heard = {}
  for _ = 1, times or 1 do crowd:update(dt) end
  for _, event in crowd.poll, crowd do heard[#heard + 1] = event end
  return table.concat(heard, " ")
end

test("an agent walks the graph of init", function()
  pathfinder.init(32, nil, 4, 32, 32)
  pathfinder.add_nodes({ { x = 0, y = 0 }, { x = 10, y = 0 }, { x = 10, y = 10 } })
  pathfinder.add_edges({ { from_node_id = 0, to_node_id = 1 }, { from_node_id = 1, to_node_id = 2 } })
  local crowd = pathfinder.new_crowd()
  local agent = crowd:add(0, 0, { speed = 7 })
  equal({ crowd:set_goal(agent, { node = 2 }), events(crowd, 1, 2) }, { true, "" })
  equal({ crowd:get_position(agent) }, { 10, 4, 0, 1 })
  equal({ crowd:get_state(agent) }, { "walking", 6, 14 })
  equal({ crowd:get_stride(agent)[1], crowd:get_path(agent)[2] }, { { x = 10, y = 0 }, { x = 10, y = 10 } })
  crowd:update(1)
  equal({ { crowd:poll() }, { crowd:poll() } }, { { agent, "arrived" }, {} })
  pathfinder.shutdown()
  raises("its world has been destroyed", crowd.update, crowd, 1)
  raises("call pathfinder.init first", pathfinder.new_crowd)
end)

test("each option changes the walk", function()
  local grid = pathfinder.new_grid({ rows = { "......", "..#...", "......" } })
  grid:set_tags(4, 0, { 3 }, 1, 2)
  local function travelled(options, goal)
    local crowd = grid:new_crowd()
    local agent = crowd:add(0, 1, options)
    crowd:set_goal(agent, goal or { x = 5, y = 0 })
    crowd:update(100)
    return (select(3, crowd:get_state(agent)))
  end
  local plain = travelled()
  equal({ plain, travelled({ stop_distance = 2 }), travelled({ speed = 0.01 }) }, { 4 + 2 ^ 0.5, plain - 2, 1 })
  local straight, taut = 26 ^ 0.5, travelled({ any_angle = true })
  assert(taut > straight and taut < plain - 0.1 and travelled({ filter = { exclude = 3 } }) > plain + 1)
  local curves = pathfinder.add_path_smoothing({ style = pathfinder.PathSmoothStyle.BEZIER_QUADRATIC })
  local curved = travelled({ smooth_id = curves })
  assert(curved > straight and curved < plain - 0.01)
  equal({ travelled(nil, { x = 2, y = 1 }), travelled(nil, { x = 1.9, y = 1, snap = true }) }, { 0, 1 })
end)

test("an id or a ticket means nothing to another crowd or queue", function()
  local mesh = yard(8)
  local crowds, agents = { mesh:new_crowd(), mesh:new_crowd(), yard(8):new_crowd() }, {}
  for index, crowd in ipairs(crowds) do agents[index] = { crowd:add(1, 1), crowd:add(5, 1) } end
  for own, crowd in ipairs(crowds) do
    for other, ids in ipairs(agents) do
      equal({ crowd:set_goal(agents[own][1], { agent = ids[2] }), crowd:stop(ids[1]) }, { own == other, own == other })
    end
  end
  contains(engine.take_log(), "the crowd has no agent with the id")
  local first, second = mesh:new_queue(), mesh:new_queue()
  local ticket = first:submit(1, 1, 2, 2)
  second:submit(1, 1, 3, 3)
  equal({ second:cancel(ticket), first:cancel(ticket) }, { false, true })
end)

test("an option that has no effect in a kind of world is told, once", function()
  local function graph()
    local world = pathfinder.new_graph()
    world:add_edge(world:add_node(1, 1), world:add_node(2, 1))
    return world
  end
  local function grid() return pathfinder.new_grid({ rows = { "...", "..." } }) end
  local asks = {
    path = function(world, options) world:find_path(1, 1, 2, 1, options) end,
    batch = function(world, options) world:find_paths({ { { x = 1, y = 1 }, { x = 2, y = 1 } } }, options) end,
    queue = function(world, options)
      local queue = world:new_queue()
      queue:submit(1, 1, 2, 1, options)
      queue:update()
    end,
    nearest = function(world, options) world:find_nearest(1, 1, { { x = 2, y = 1 } }, options) end,
    agent = function(world, options) world:new_crowd():add(1, 1, options) end,
  }
  for _, case in ipairs({
    { graph, "any_angle", true, "path batch queue nearest agent" }, { graph, "from_blocked", true, "path nearest" },
    { function() return yard(8) end, "from_blocked", true, "path" } }) do
    for ask in case[4]:gmatch("%a+") do
      local world, options = case[1](), { [case[2]] = case[3] }
      engine.take_log()
      asks[ask](world, options)
      contains(ask .. engine.take_log(), case[2] .. " has no effect")
      if ask ~= "agent" then asks[ask](world, options) end
      asks[ask](grid(), options)
      equal({ ask, engine.take_log() }, { ask, "" })
    end
  end
end)

test("agents can be changed, and stale ones give a clear result", function()
  local crowd = yard(8):new_crowd()
  local hound, hare = crowd:add(1, 1), crowd:add(5, 1)
  crowd:set_goal(hound, { agent = hare, keep = true })
  equal({ crowd:configure(hound, { speed = 4 }), events(crowd, 1) }, { true, "arrived" })
  equal({ crowd:place(hare, 5, 5), events(crowd, 1), crowd:face(hound, -2, 0) }, { true, "arrived", true })
  equal({ crowd:get_position(hound) }, { 5, 5, -1, 0 })
  equal({ crowd:stop(hound), crowd:get_state(hound), crowd:set_budget(5) }, { true, "idle", true })
  equal({ crowd:remove(hare), crowd:get_stats() },
    { true, { agents = 1, waiting = 0, work = function(n) return n > 0 end } })
  engine.take_log()
  equal({ crowd:remove(hare), crowd:set_goal(hare, 1, 1), (crowd:get_position(hare)) }, { false, false })
  contains(engine.take_log(), "the crowd has no agent with the id")
  equal({ crowd:add(0 / 0, 1), crowd:add(1, 1, { speed = -1 }) }, {})
  raises("a time must be a finite number", crowd.update, crowd, -1)
  raises("exactly one of", crowd.set_goal, crowd, hound, {})
  raises("no option 'sped'", crowd.add, crowd, 1, 1, { sped = 1 })
  crowd:destroy()
  raises("has been destroyed", crowd.poll, crowd)
end)

test("an agent learns of a wall when it comes into view", function()
  local mesh, wall = yard(8)
  local crowd, belief = mesh:new_crowd(), mesh:new_belief()
  local agent = crowd:add(1, 1, { belief = belief, scanner = pathfinder.new_scanner({ "cone", range = 3 }) })
  crowd:set_goal(agent, 19, 1)
  collectgarbage()
  equal({ events(crowd, 0.5, 10), belief:knows(wall), belief:get_contour(wall) }, { "", false })
  equal({ events(crowd, 0.5, 70), belief:knows(wall) }, { "blocked replanned arrived", true })
  equal({ mesh:find_obstacles(7, 1, 3), mesh:find_obstacles(7, 1, 2.9) }, { { wall }, {} })
  equal(belief:get_contour(wall)[3], { x = 11, y = 8 })
  equal({ belief:forget(wall), belief:rebuild(), belief:is_walkable(10.5, 1) }, { true, true, true })
  equal({ belief:learn(wall), belief:rebuild(), belief:is_walkable(10.5, 1) }, { true, true, false })
  equal({ belief:add_obstacle({ box = { 1, 1, 2, 2 } }), mesh:learn(wall) }, { nil, false })
  contains(engine.take_log(), "a belief changes only by looking")
  assert(mesh:new_belief({ informed = true }):knows(wall))
  equal(mesh:new_belief({ unseen_closed = true }):get_info().area, 0)
  equal(mesh:new_belief({ radius = 1 }):get_info().radius, 1)
end)

test("a belief lists the obstacles that it remembers, by the scene's ids", function()
  local mesh, wall = yard(8)
  local belief = mesh:new_belief()
  equal(belief:find_obstacles(0, 0), {})
  belief:learn(wall)
  mesh:remove(wall)
  local crate = mesh:add_obstacle({ box = { 1, 1, 2, 2 } })
  belief:learn(crate)
  mesh:move(crate, 18, 8)
  equal({ belief:find_obstacles(7, 1, 3), belief:find_obstacles(1, 1, 0), belief:find_obstacles(18, 8, 1) },
    { { wall }, { crate }, {} })
  equal({ belief:find_obstacles(0, 0), mesh:find_obstacles(0, 0) }, { { wall, crate }, { crate } })
end)

test("a scanner can be written in Lua", function()
  local mesh, wall = yard(8)
  local belief, told = mesh:new_belief({ unseen_closed = true }), {}
  local function region(eye) return eye.x, 1, eye.x + 7 * eye.heading_x, 4 end
  local function is_visible(eye, contour, id) return id == wall and contour[1].x - eye.x < 3 end
  local short = pathfinder.new_scanner({ region = region, is_visible = is_visible })
  equal({ belief:look(short, 6, 1), belief:knows(wall), belief:rebuild(), belief:get_info().area },
    { true, false, true, 50 })
  equal({ belief:look(short, 8, 1), belief:knows(wall) }, { true, true })
  mesh:move(wall, 3, 4)
  local radio = pathfinder.new_scanner({ region = region, is_visible = is_visible,
    find_seen = function() return told end })
  equal({ belief:look(radio, 8, 1), belief:get_contour(wall) }, { true })
  told = { wall }
  equal({ belief:look(radio, 8, 1), belief:knows(wall) }, { true, true })
  raises("needs the functions", pathfinder.new_scanner, { region = region })
  raises("sonar", pathfinder.new_scanner, "sonar")
end)

test("a callback may fail, or destroy whatever is in use", function()
  local mesh = yard(8)
  local crowd, belief, action = mesh:new_crowd(), mesh:new_belief(), nil
  local scanner = pathfinder.new_scanner({ region = function() return action() end, is_visible = print })
  local agent = crowd:add(1, 1, { belief = belief, scanner = scanner })
  action = function() error("no eyes") end
  raises("no eyes", crowd.update, crowd, 1)
  action = function() end
  raises("must return low x", crowd.update, crowd, 1)
  action = function()
    equal(crowd:remove(agent), false)
    for _, object in ipairs({ crowd, scanner, belief, mesh }) do object:destroy() end
    collectgarbage()
    return 0, 0, 1, 1
  end
  crowd:update(1)
  contains(engine.take_log(), "cannot be changed during its update")
end)

test("a holder reports before each rebuild, and after one that changed something", function()
  local mesh, wall = yard(8)
  local heard = {}
  mesh:hold({
    period = 1,
    before_rebuild = function() heard[#heard + 1] = mesh:move(wall, 12.5, 4) and "before" end,
    rebuilt = function(chunks) heard[#heard + 1] = #chunks end,
  })
  collectgarbage()
  for _ = 1, 5 do mesh:update(0.5) end
  equal({ heard[1], heard[2] > 1, heard[3], heard[4], mesh:is_walkable(12.5, 4) },
    { "before", true, "before", nil, false })
  raises("a time must be", mesh.hold, mesh, { period = -1 })
end)

check.finish()
