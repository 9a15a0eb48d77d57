-- Agents with a radius, group orders, heights, and saved crowds.
local check = require "check"
local engine = require "stock_engine"
local yard = require "yard"
local test, equal, contains, raises = check.test, check.equal, check.contains, check.raises

local function pass(crowd, frames)
  for _ = 1, frames do crowd:update(0.1) end
end

local function apart(crowd, a, b)
  local ax, ay = crowd:get_position(a)
  local bx, by = crowd:get_position(b)
  return math.sqrt((ax - bx) ^ 2 + (ay - by) ^ 2)
end

local function open_crowd() return pathfinder.new_grid({ width = 13, height = 7 }):new_crowd() end

-- One agent walks through the place of another. Gives how near they came.
local function meeting(walker_options, other_options, avoidance)
  local crowd = open_crowd()
  if avoidance then crowd:use_avoidance(avoidance) end
  local walker, other = assert(crowd:add(1, 3, walker_options)), assert(crowd:add(6, 3, other_options))
  crowd:set_goal(walker, 11, 3)
  local nearest = math.huge
  for _ = 1, 200 do
    crowd:update(0.1)
    nearest = math.min(nearest, apart(crowd, walker, other))
  end
  equal(crowd:get_state(walker), "arrived")
  return nearest
end

test("agents keep apart if they have a radius, and each is in a group that the other avoids", function()
  local function touch(...) return meeting(...) < 0.8 - 1e-9 end
  local body = { radius = 0.4 }
  equal({ touch({}, {}), touch(body, body) }, { true, false })
  equal({ touch(body, { radius = 0.4, avoids = {} }), touch(body, { radius = 0.4, groups = {} }) }, { true, true })
  local picky = { radius = 0.4, avoids = { 2, 16 } }
  equal({ touch(picky, body), touch(picky, { radius = 0.4, groups = 16 }) }, { true, false })
  equal({ touch(body, body, "none"), touch(body, body, { "give-way" }) }, { true, false })
  equal(pathfinder.plugins().avoidance, { "give-way", "none" })
end)

test("one that stands gives way, unless it holds", function()
  local function pushed(walker_options, other_options)
    local crowd = pathfinder.new_grid({ rows = { "........" } }):new_crowd()
    local walker, other = crowd:add(0, 0, walker_options), crowd:add(2, 0, other_options)
    crowd:set_goal(walker, 4, 0)
    pass(crowd, 40)
    return crowd:get_position(other) > 2.5
  end
  local body = { radius = 0.4 }
  equal({ pushed(body, body), pushed(body, { radius = 0.4, hold = true }) }, { true, false })
end)

test("of two that meet in a lane, the one with the lower priority backs off", function()
  local function meeting_place(priority)
    local crowd = pathfinder.new_grid({ rows = { "..........." } }):new_crowd()
    local own, other = crowd:add(3, 0, { radius = 0.4, priority = priority }), crowd:add(7, 0, { radius = 0.4 })
    crowd:set_goal(own, 10, 0)
    crowd:set_goal(other, 0, 0)
    pass(crowd, 60)
    return (crowd:get_position(own))
  end
  assert(meeting_place(-1) < 4 and meeting_place(1) > 6)
end)

test("a velocity drives an agent, as fast as its acceleration allows", function()
  local crowd = open_crowd()
  local quick = crowd:add(1, 1, { radius = 0.4, speed = 3 })
  local slow = crowd:add(1, 5, { radius = 0.4, speed = 3, acceleration = 1 })
  equal({ crowd:set_velocity(quick, 2, 0), crowd:set_velocity(slow, 2, 0) }, { true, true })
  pass(crowd, 5)
  equal({ { crowd:get_velocity(quick) }, { crowd:get_velocity(slow) } }, { { 2, 0 }, { 0.5, 0 } })
  equal({ crowd:get_position(quick) }, { 2, 1, 1, 0 })
  equal(crowd:get_node(quick), 15)
  equal(crowd:set_velocity(crowd:add(3, 3), 1, 0), false)
  contains(engine.take_log(), "only an agent with a radius")
end)

test("bad options, lists and plugins are refused by name", function()
  local crowd = open_crowd()
  local agent = crowd:add(1, 1)
  equal({ crowd:add(1, 1, { hold = true }) }, {})
  contains(engine.take_log(), "need a radius")
  equal({ crowd:add(1, 1, { radius = 1, acceleration = 0 }) }, {})
  contains(engine.take_log(), "acceleration must be above 0")
  raises("from 1 to 16", crowd.add, crowd, 1, 1, { radius = 1, groups = 17 })
  raises("no option 'z'", crowd.configure, crowd, agent, { z = 1 })
  raises("a list of ids", crowd.set_group_goal, crowd, { agent, "x" }, 1, 1)
  raises("magic", crowd.use_avoidance, crowd, "magic")
  raises("reach", crowd.use_avoidance, crowd, { "none", reach = 2 })
  raises("must not be negative", crowd.find_near, crowd, 1, 1, -1)
  raises("table expected", crowd.get_positions, crowd, 5)
  equal({ crowd:set_group_goal({ agent, agent + 1 }, 5, 5), (crowd:get_state(agent)) }, { false, "idle" })
  contains(engine.take_log(), "no agent")
  for _, method in ipairs({ "get_velocity", "get_node", "get_belief" }) do
    equal({ crowd[method](crowd, agent + 1) }, {})
    contains(engine.take_log(), method .. ": the crowd has no agent")
  end
end)

test("a group's agents each get a place near the goal", function()
  local crowd = yard(7):new_crowd()
  local agents = {}
  for index = 1, 6 do agents[index] = crowd:add(2, 1.3 * index, { radius = 0.4, speed = 3 }) end
  equal(crowd:get_agents(), agents)
  for _, order in ipairs({ { 16, 4 }, { { x = 4, y = 5 } } }) do
    equal(crowd:set_group_goal(agents, check.unpack(order)), true)
    pass(crowd, 200)
    for index, agent in ipairs(agents) do
      equal(crowd:get_state(agent), "arrived")
      for other = 1, index - 1 do assert(apart(crowd, agent, agents[other]) >= 0.8 - 1e-9) end
    end
    equal(#crowd:find_near(order[2] and 16 or 4, order[2] or 5, 2), 6)
  end
  equal({ crowd:get_node(agents[1]) }, {})
end)

test("a jam is reported", function()
  local crowd = pathfinder.new_grid({ rows = { "........" } }):new_crowd()
  crowd:add(4, 0, { radius = 0.45, hold = true })
  local agent = crowd:add(0, 0, { radius = 0.45, speed = 3 })
  crowd:set_goal(agent, 7, 0)
  pass(crowd, 200)
  equal({ crowd:poll() }, { agent, "stuck" })
end)

test("all positions come in one list, which is reused without garbage", function()
  local crowd = open_crowd()
  local a, b, c = crowd:add(1, 2), crowd:add(3, 4, { z = 9 }), crowd:add(5, 6)
  local list, count, stride = crowd:get_positions()
  equal({ list, count, stride }, { { a, 1, 2, b, 3, 4, c, 5, 6 }, 3, 3 })
  equal({ crowd:find_near(4.5, 5.5, 3), crowd:find_near(1, 2, 0, 7) }, { { c, b }, { a } })
  crowd:remove(b)
  assert(crowd:get_positions(list) == list)
  equal({ list, crowd:get_agents() }, { { a, 1, 2, c, 5, 6 }, { a, c } })

  if jit then jit.off() end -- Its traces count as memory.
  collectgarbage("stop")
  local before = collectgarbage("count")
  for _ = 1, 1000 do crowd:get_positions(list) end
  local grown = collectgarbage("count") - before
  collectgarbage("restart")
  equal(grown, 0)
end)

-- A ramp that rises by 1 in 4 along x, under a flat roof.
local function ramp_zone()
  local scan = pathfinder.new_scan({ triangles = {
    0, 0, 0, 12, 0, 3, 12, 12, 3, 0, 0, 0, 12, 12, 3, 0, 12, 0,
    0, 0, 9, 12, 0, 9, 12, 12, 9, 0, 0, 9, 12, 12, 9, 0, 12, 9,
  } })
  local graph = pathfinder.new_graph()
  scan:step()
  scan:add_to(graph)
  return pathfinder.new_zone(graph, { wall_penalty = 1 }), graph
end

local function walk_up(crowd)
  local agent = crowd:add(1.5, 1.5, { z = 0.375, speed = 2 })
  crowd:set_goal(agent, { x = 9.5, y = 5.5, z = 2.375 })
  return agent
end

test("on a zone agents have heights, and follow the straightened line", function()
  local zone, graph = ramp_zone()
  local straight = math.sqrt(8 ^ 2 + 4 ^ 2 + 2 ^ 2)
  local crowd = zone:new_crowd()
  local agent = walk_up(crowd)
  pass(crowd, 20)
  check.tolerance = 1e-6
  local x, y, _, _, z = crowd:get_position(agent)
  assert(x > 4)
  equal({ y, z }, { 1.5 + (x - 1.5) / 2, x / 4 })
  equal({ crowd:get_positions() }, { { agent, x, y, z }, 1, 4 })
  equal({ crowd:get_path(agent)[1].z, crowd:get_stride(agent)[1].z }, { z, z })
  equal({ crowd:find_near(x, y, 0.1, z), crowd:find_near(x, y, 0.1, 9) }, { { agent }, {} })

  local twin = zone:load_crowd(crowd:save())
  for _, each in ipairs({ crowd, twin }) do
    pass(each, 40)
    equal({ each:get_state(agent) }, { "arrived", 0, straight })
    equal({ zone:get_node_position(each:get_node(agent)) }, { 9.5, 5.5, 2.375 })
  end
  crowd:place(agent, 3.5, 3.5, 9)
  equal({ zone:get_node_position(crowd:get_node(agent)) }, { 3.5, 3.5, 9 })

  local function travelled()
    local walker = walk_up(crowd)
    pass(crowd, 80)
    equal(crowd:get_state(walker), "arrived")
    return (select(3, crowd:get_state(walker)))
  end
  graph:remove_node(crowd:get_node(agent))
  equal(travelled(), straight)
  zone:destroy()
  assert(travelled() > straight + 0.3)
end)

local function scouts()
  local mesh, wall = yard(7)
  local crowd, team = mesh:new_crowd(), mesh:new_belief()
  local options = { radius = 0.4, speed = 2, belief = team, scanner = pathfinder.new_scanner({ "radius", range = 3 }) }
  local agents = { crowd:add(2, 2, options), crowd:add(2, 4, options) }
  options.belief = mesh:new_belief()
  agents[3], agents[4] = crowd:add(18, 2, options), crowd:add(5, 8)
  crowd:set_group_goal({ agents[1], agents[2] }, 17, 3)
  crowd:set_goal(agents[3], 2, 2)
  assert(crowd:get_belief(agents[1]) == team)
  pass(crowd, 10)
  return mesh, crowd, agents, wall
end

test("a saved crowd goes on bit for bit, with its beliefs", function()
  local mesh, crowd, agents, wall = scouts()
  local loaded = mesh:load_crowd(crowd:save())
  collectgarbage()
  local team = loaded:get_belief(agents[1])
  assert(team == loaded:get_belief(agents[2]) and team ~= loaded:get_belief(agents[3]))
  assert(team ~= crowd:get_belief(agents[1]))
  equal({ team:knows(wall), loaded:get_belief(agents[4]) == nil, loaded:get_agents() }, { false, true, agents })
  check.tolerance = 0
  for frame = 1, 200 do
    for _, each in ipairs({ crowd, loaded }) do
      if frame == 20 then assert(each:configure(agents[2], { speed = 3, radius = 0.3 })) end
      each:update(0.1)
    end
    equal({ loaded:get_positions() }, { crowd:get_positions() })
    equal({ loaded:poll() }, { crowd:poll() })
  end
  equal({ loaded:get_state(agents[2]), team:knows(wall) }, { "arrived", true })
  assert(loaded:save() == crowd:save())

  loaded:configure(agents[1], { belief = false, scanner = false })
  equal({ loaded:get_belief(agents[1]) }, {})
  loaded:destroy()
  collectgarbage()
  equal({ team:forget(wall), team:knows(wall) }, { true, false })
end)

test("damaged bytes, and those of another world, are refused by name", function()
  local mesh, crowd, agents, wall = scouts()
  local saved = crowd:save()
  local flipped = saved:sub(1, 99) .. string.char((saved:byte(100) + 1) % 256) .. saved:sub(101)
  raises("saved crowd is damaged", mesh.load_crowd, mesh, flipped)
  raises("saved crowd", mesh.load_crowd, mesh, saved:sub(1, -2))
  raises("saved crowd", mesh.load_crowd, mesh, mesh:bake())
  raises("string expected", mesh.load_crowd, mesh, 5)
  local grid = pathfinder.new_grid({ width = 3, height = 3 })
  raises("of another world: a mesh", grid.load_crowd, grid, saved)
  equal(yard(7):load_crowd(saved):get_agents(), agents)
  mesh:remove(wall)
  raises("has been edited since", mesh.load_crowd, mesh, saved)
  crowd:configure(agents[1], { scanner = pathfinder.new_scanner({ region = print, is_visible = print }) })
  raises("cannot be saved", crowd.save, crowd)
end)

test("a callback may destroy the crowd that is being saved", function()
  local _, crowd, agents, wall = scouts()
  local team = crowd:get_belief(agents[1])
  team:hold({ rebuilt = function() crowd:destroy() end })
  team:learn(wall)
  raises("has been destroyed", crowd.save, crowd)
end)

test("a crowd on the graph of init is loaded there", function()
  pathfinder.init(32, nil, 4, 32, 32)
  pathfinder.add_nodes({ { x = 0, y = 0 }, { x = 10, y = 0 } })
  pathfinder.add_edge(0, 1)
  local crowd = pathfinder.new_crowd()
  local agent = crowd:add(0, 0)
  crowd:set_goal(agent, { node = 1 })
  crowd:update(3)
  local saved = crowd:save()
  local loaded = pathfinder.load_crowd(saved)
  loaded:update(3)
  equal({ crowd:get_node(agent), loaded:get_node(agent), loaded:get_position(agent) }, { 0, 1, 6, 0, 1, 0 })
  pathfinder.shutdown()
  raises("call pathfinder.init first", pathfinder.load_crowd, saved)
end)

check.finish()
