local check = require "check"
local pathfinder = require "pathfinder"
local test, equal, raises = check.test, check.equal, check.raises
local Status = pathfinder.PathStatus

-- Endless ground at z = 1, with a wall along x = 0 up to y = 3.
local function raycast(x1, y1, z1, x2, y2, z2)
  if z1 > 1 and z2 <= 1 then return x1, y1, 1, 0, 0, 1 end
  local y = y1 + (y2 - y1) * x1 / (x1 - x2)
  if x1 * x2 < 0 and y < 3 then return 0, y, z1, x1, 0, 0 end
end

local function scanned(options)
  local scan, graph = pathfinder.new_scan(options), pathfinder.new_graph()
  equal({ scan:step() }, { true, 1 })
  return scan:add_to(graph), graph
end

local function walled_zone(walls)
  local _, graph = scanned({ raycast = raycast, width = 20, length = 20 })
  return pathfinder.new_zone(graph, walls), graph
end

test("a scan runs in slices, on the host's raycasts", function()
  local cast = 0
  local scan = pathfinder.new_scan({ width = 8, length = 6, x = 10, raycast = function(...)
    cast = cast + 1
    return raycast(...)
  end })
  collectgarbage()
  local graph = pathfinder.new_graph()
  equal({ (scan:step(25)), cast }, { false, 25 })
  raises("has not finished", scan.add_to, scan, graph)
  repeat until scan:step(25)
  equal(scan:add_to(graph), 48)
  equal({ pathfinder.new_zone(graph):get_node_position(0) }, { 6.5, -2.5, 1 })
end)

test("a radius keeps paths and sight from the wall's end", function()
  local zone = walled_zone({ wall_penalty = 1 })
  local function highest(options)
    local y = -math.huge
    for _, point in ipairs((select(4, zone:find_path(-5, 0, 1, 5, 0, 1, options)))) do y = math.max(y, point.y) end
    return y
  end
  equal({ highest({}), highest({ radius = 3 }) }, { 3.5, 5.5 })
  assert(zone:line_of_sight(-5.5, 4.5, 1, 5.5, 4.5, 1) and not zone:line_of_sight(-5.5, 0.5, 1, 5.5, 0.5, 1))
  assert(not zone:line_of_sight(-5.5, 4.5, 1, 5.5, 4.5, 1, { radius = 3 }))
  raises("radius must be", zone.line_of_sight, zone, 0, 0, 1, 1, 1, 1, { radius = -1 })
end)

test("each option of a scan counts", function()
  local function rays(options)
    local cast = 0
    options.raycast, options.width, options.length = function(...)
      cast = cast + 1
      return raycast(...)
    end, 4, 4
    pathfinder.new_scan(options):step()
    return cast
  end
  local usual = rays({})
  for key, value in pairs({ y = 9, z = 30, height = 1, spacing = 2, max_step = 1.4, headroom = 0.6, max_gap = 2,
    two_sided = true }) do
    assert(rays({ [key] = value }) ~= usual, key)
  end
  local ramp = { 0, 0, 0, 4, 0, 2, 4, 4, 2, 0, 0, 0, 4, 4, 2, 0, 4, 0 }
  equal({ (scanned({ triangles = ramp })), (scanned({ triangles = ramp, max_slope = 20 })) }, { 16, 0 })
end)

test("a fault in the raycast is raised, and the scan can go on", function()
  local scan, fault
  scan = pathfinder.new_scan({ width = 2, length = 2, raycast = function(...)
    local run = fault
    fault = nil
    if run then return run() end
    return raycast(...)
  end })
  for cause, run in pairs({
    ["no physics"] = function() error("no physics") end,
    ["must return nothing"] = function() return true end,
    ["does not lie on its ray"] = function() return 50, 0, 0, 0, 0, 1 end,
    ["its own scan"] = function() scan:step(1) end,
  }) do
    fault = run
    raises(cause, scan.step, scan)
  end
  fault = function() scan:destroy() end
  raises("destroyed", scan.step, scan)
  raises("either raycast or triangles", pathfinder.new_scan, {})
  raises("nine numbers", pathfinder.new_scan, { triangles = { 1, 2, 3 } })
  raises("spacing must be", pathfinder.new_scan, { raycast = raycast, spacing = 0 })
end)

test("a path goes round the wall, and each option counts", function()
  local zone = walled_zone()
  collectgarbage()
  local function find(options) return { zone:find_path(-5.5, -5.5, 2, 5.5, -4.5, 2, options) } end
  -- This comes first, since a cached path needs no search.
  equal(find({ budget = 3 })[2], Status.ERROR_BUDGET_SPENT)
  local usual = find()
  equal({ usual[1], usual[2], usual[4][1] }, { #usual[4], Status.SUCCESS, { x = -5.5, y = -5.5, z = 1 } })
  assert(usual[6] > 22 and usual[1] > 2 * usual[6])
  local corners = find({ waypoint_spacing = 0 })[1]
  assert(corners > 2 and corners < 10 and find({ simplify = false })[6] > usual[6])
  assert(find({ smooth_id = pathfinder.add_path_smoothing({ style = pathfinder.PathSmoothStyle.CATMULL_ROM,
    bezier_sample_segment = 4 }) })[1] > usual[1])
  equal(find({ reach = 0.5 })[2], Status.ERROR_NO_PROJECTION)
  zone:set_walls({ wall_penalty = 1 })
  local shorter = find()[6]
  assert(shorter > usual[6] / 2 and shorter < usual[6] - 1)
  equal(select(6, walled_zone({ wall_distance = 0 }):find_path(-5.5, -5.5, 2, 5.5, -4.5, 2)), find()[6])
end)

test("a long search can run out of time", function()
  local zone = pathfinder.new_zone((select(2, scanned({ raycast = raycast, width = 60, length = 80 }))))
  equal(select(2, zone:find_path(-5, -39, 1, 5, -39, 1, { time_limit = 0 })), Status.ERROR_TIME_SPENT)
end)

test("a zone follows edits, and outlives its graph safely", function()
  local zone, graph = walled_zone({ wall_penalty = 1 })
  local roof = zone:add_node(-9.5, -9.5, 7)
  equal(select(2, zone:find_path(-9.5, -9.5, 1, -9.5, -9.5, 7)), Status.ERROR_NO_PATH)
  equal(select(2, zone:find_path(0.5, 0.5, 1, -9.5, -9.5, 7, { partial = true })), Status.PARTIAL_PATH)
  graph:add_edge(0, roof, true)
  equal(select(6, zone:find_path(-9.5, -9.5, 1, -9.5, -9.5, 7)), 6)
  graph:destroy()
  raises("destroyed", zone.find_path, zone, 0, 0, 0, 1, 1, 1)
  raises("needs a graph", pathfinder.new_zone, pathfinder.new_grid({ width = 2, height = 2 }))
end)

check.finish()
