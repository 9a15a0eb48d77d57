-- Meshes with storeys.
local check = require "check"
local pathfinder = require "pathfinder"
local equal, test = check.equal, check.test
check.tolerance = 0.1

local function at(x, y, z) return { x = x, y = y, z = z } end
local QUAD = { 1, 2, 3, 1, 3, 4 }
local below, above = at(10, 6, 0), at(10, 6, 3)

-- A floor of 12 by 8, a gallery over its far third, and a ramp up to that. Returns the ramp's id too.
local function new_house()
  local level = pathfinder.new_level { radius = 0.25, headroom = 2, max_step = 0.4, max_slope = 40, chunk_size = 4 }
  level:add_geometry({ 0, 0, 0, 12, 0, 0, 12, 8, 0, 0, 8, 0 }, QUAD)
  level:add_geometry({ at(8, 0, 3), at(12, 0, 3), at(12, 8, 3), at(8, 8, 3) }, QUAD)
  return level, level:add_geometry({ 2, 0, 0, 8, 3, 0, 8, 3, -2, 2, 0, -2 }, QUAD, { up = "y" })
end

local function built_house()
  local level, ramp = new_house()
  level:rebuild()
  return level, ramp
end

test("ledges get links, with their tags", function()
  local level = built_house()
  local function cost(options) return select(5, level:find_path(above, below, options)) end
  local by_ramp = cost()
  equal(level:add_ledge_links { max_drop = 0.3 }, {})
  local ids = level:add_ledge_links { max_drop = 3.1, spacing = 1, tags = { 2 }, crossing = "instant" }
  level:rebuild()
  assert(#ids > 5 and cost() < by_ramp / 2)
  equal(cost { filter = { exclude = { 2 } } }, by_ramp)
  for _, id in ipairs(ids) do assert(level:remove(id)) end
  level:rebuild()
  equal(cost(), by_ramp)
end)

test("a path has heights, in a baked level and a copy too", function()
  local level = built_house()
  equal({ level:get_info().headroom, level:get_info().cell_size }, { 2, 0.125 })
  for _, world in ipairs { level, pathfinder.load(level:bake()), level:copy() } do
    local count, status, _, path, cost = world:find_path(below, above)
    equal({ status, path[1], path[count] }, { pathfinder.PathStatus.SUCCESS, below, above })
    assert(cost > 15)
  end
end)

test("it is built in slices with progress, or on threads, to the same result", function()
  local sliced, threaded, counts = new_house(), new_house(), {}
  equal(sliced:chunks_to_rebuild(), nil)
  while not sliced:rebuild(1) do counts[#counts + 1] = sliced:chunks_to_rebuild() end
  assert(#counts > 3 and counts[#counts] < counts[1])
  equal({ sliced:chunks_to_rebuild(), (threaded:rebuild(nil, { threads = 2 })) }, { 0, true })
  assert(sliced:find_cost(below, above) == threaded:find_cost(below, above))
end)

test("a shape bears only on the storeys at its heights", function()
  local shapes = { { box = { 9, 5, 11, 7 } }, { circle = { 10, 6, 1 } }, { polygon = { 9, 5, 11, 5, 10, 8 } } }
  for _, shape in ipairs(shapes) do
    local level = built_house()
    local function walkable()
      level:rebuild()
      return { level:is_walkable(below), level:is_walkable(above) }
    end
    shape.z, shape.height = 3, 1
    local id = level:add_obstacle(shape)
    equal(walkable(), { true, false })
    level:move(id, at(10, 6, 0.5))
    equal(walkable(), { false, true })
    shape.z, shape.height = 0, 4
    level:reshape(id, shape)
    equal(walkable(), { false, false })
  end
  local level = built_house()
  level:add_area({ box = { 8, 4, 12, 8 }, z = 3, height = 1 }, 5)
  level:rebuild()
  equal({ (select(4, level:polygon_at(below))), select(4, level:polygon_at(above)) }, { 1, 5, nil, 3 })
end)

test("parts are moved and removed, and a link joins two storeys", function()
  local level, ramp = built_house()
  level:move(ramp, at(5, 21, 1.5))
  level:rebuild()
  equal({ level:is_reachable(below, above), level:is_walkable(at(5, 21, 1.5)) }, { false, true })
  level:remove(ramp)
  local ladder = level:add_link(below, above, true, 2, { crossing = "manual" })
  level:rebuild()
  equal({ level:find_cost(below, above), (level:is_walkable(at(5, 21, 1.5))) }, { 2, false })
  local crowd = level:new_crowd()
  local agent = crowd:add(10, 5, { z = 0 })
  crowd:set_goal(agent, at(10, 7, 3))
  crowd:update(20)
  equal({ crowd:get_link(agent) }, { ladder, 10, 6, 3 })
end)

test("questions about places take and give heights", function()
  local level = built_house()
  equal({ level:nearest_point(at(10, 6, 3.5)) }, { 10, 6, 3 })
  equal({ level:raycast(above, at(10, 3, 3)) }, { 10, 3, false, nil, nil, 3 })
  equal({ level:line_of_sight(below, at(6, 6, 0)), level:line_of_sight(above, at(6, 6, 3)) }, { true, false })
  assert(level:is_walkable(at(level:random_point(7, above))))
  local field = level:new_flow_field()
  field:set_goals { at(10, 3, 3) }
  equal(select(6, field:read(above)), 3)
end)

test("an agent walks upstairs", function()
  local crowd = built_house():new_crowd()
  local agent = crowd:add(10, 6, { z = 0, speed = 4 })
  crowd:set_goal(agent, above)
  for _ = 1, 100 do crowd:update(0.1) end
  equal({ (crowd:get_positions()) }, { { agent, 10, 6, 3 } })
end)

test("what is malformed is refused", function()
  local level, corners = built_house(), { 0, 0, 0, 1, 0, 0, 0, 1, 0 }
  check.raises("headroom", pathfinder.new_level, { headroom = 0 })
  check.raises("from 1 to 3", level.add_geometry, level, corners, { 0, 1, 2 })
  check.raises("a y and a z", level.add_geometry, level, { 0, 0 })
  check.raises("y or z", level.add_geometry, level, corners, nil, { up = "x" })
  equal(level:add_geometry { 0, 0, 0, 1, 0, 0, 0, 1, 0 / 0 }, nil)
  equal(level:add_obstacle { box = { 1, 1, 2, 2 }, height = -1 }, nil)
  assert(level:add_obstacle { circle = { 5, 5, 1 }, z = 0 })
  equal(level:add_obstacle { circle = { 5, 5, 1 }, z = 0 / 0 }, nil)
  local flat = pathfinder.new_mesh()
  equal(flat:add_geometry(corners), nil)
  check.raises("no option 'height'", flat.add_obstacle, flat, { box = { 1, 1, 2, 2 }, height = 1 })
end)

check.finish()
