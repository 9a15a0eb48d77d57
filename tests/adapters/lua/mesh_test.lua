-- Meshes from Lua: as objects, and through the navmesh functions.
local check = require "check"
local pathfinder = require "pathfinder"
local Status = pathfinder.PathStatus

local function about(expected) return function(actual) return math.abs(actual - expected) < 2e-3 end end
local function cost(mesh, ...) return (select(5, mesh:find_path(...))) end

local function room(options)
  local mesh = pathfinder.new_mesh(options)
  assert(mesh:add_outline({ box = { 0, 0, 10, 10 } }))
  mesh:rebuild()
  return mesh
end

check.test("obstacles are added, moved, reshaped and removed", function()
  local mesh = room({ chunk_size = 5 })
  local id = mesh:add_obstacle({ box = { 1, 1, 3, 3 } })
  check.equal(mesh:get_info().needs_rebuild, true)
  check.equal({ mesh:rebuild() }, { true, { { x = 0, y = 0 } } })
  assert(mesh:move(id, 5, 5))
  check.equal(mesh:rebuild(1), false)
  mesh:rebuild()
  check.equal(cost(mesh, 4, 5, 10, 5), 3 + math.sqrt(17))
  local ring = { { x = 1, y = 1 }, { x = 9, y = 1 }, { x = 9, y = 9 }, { x = 1, y = 9 } }
  assert(mesh:reshape(id, { polygon = ring, holes = { { 2, 2, 4, 2, 4, 4, 2, 4 } } }))
  mesh:rebuild()
  check.equal({ mesh:get_info().area, mesh:is_walkable(3, 3), mesh:is_reachable(3, 3, 0, 0) }, { 40, true, false })
  local x, y = mesh:random_point(7, 3, 3)
  assert(x >= 2 and x <= 4 and y >= 2 and y <= 4)

  local copy = mesh:copy()
  check.equal({ mesh:remove(id), mesh:remove(id) }, { true, false })
  mesh:rebuild()
  check.equal({ mesh:get_info().area, copy:get_info().area }, { 100, 40 })
  check.equal(pathfinder.load(copy:bake()):get_info().area, 40)
end)

check.test("questions", function()
  local mesh = room({ radius = 0.5 })
  mesh:add_permanent_obstacle({ wall = { 5, 0, 5, 8 }, thickness = 1 })
  mesh:rebuild()
  check.equal({ mesh:raycast(1, 5, 9, 5) }, { about(4), 5, true, -1, 0 })
  check.equal({ mesh:raycast(1, 9, 9, 9) }, { 9, 9, false })
  check.equal({ mesh:nearest_point(-3, 5) }, { about(0.5), 5 })
  check.equal({ mesh:nearest_point(-3, 5, 1), mesh:polygon_at(5, 5), mesh:raycast(5, 5, 1, 1) }, {})
  check.equal(select(2, mesh:find_path(1, 1, 5, 5)), -14)
  check.equal(select(2, mesh:find_path(1, 1, 4.2, 5, { snap = true })), Status.SUCCESS_GOAL_FALLBACK)
  local walls = 0
  for _, edge in ipairs(mesh:get_edges()) do
    local from, to = edge.start_position, edge.end_position
    if edge.wall then walls = walls + math.abs(to.x - from.x) + math.abs(to.y - from.y) end
  end
  assert(math.abs(walls - 52) < 0.02)
end)

check.test("areas and links", function()
  local mesh = room()
  mesh:add_area({ box = { 4, 0, 6, 10 } }, 3)
  mesh:rebuild()
  check.equal({ select(5, mesh:find_path(1, 5, 9, 5)) }, { 12, true })
  mesh:add_link(2, 5, 8, 5, false, 0.5)
  mesh:rebuild()
  check.equal({ cost(mesh, 1, 5, 9, 5), cost(mesh, 9, 5, 1, 5), select(4, mesh:polygon_at(5, 5)) }, { 2.5, 12, 3 })
end)

check.test("ground from regions, chunks, cells and triangles", function()
  local mesh = pathfinder.new_mesh({ chunk_size = 4, y_scale = 0.5, resolution = 1 / 1024, cache = "none" })
  assert(mesh:add_region(0, 0, 8, 2) and mesh:add_chunk(2, 0) and mesh:rebuild())
  check.equal({ mesh:get_info().chunks, cost(mesh, 0, 0, 0, 2) }, { 3, 4 })
  mesh = pathfinder.new_mesh()
  assert(mesh:add_cells({ ".#", ".." }, 2) and mesh:add_triangles({ 4, 2, 6, 2, 4, 4 }) and mesh:rebuild())
  check.equal({ mesh:get_info().area, mesh:get_info().components }, { 14, 1 })
  assert(mesh:clear_outlines() and mesh:add_cells({ "#" }))
  assert(mesh:add_obstacle({ circle = { 0, 0, 9 } }) and mesh:rebuild())
  check.equal({ mesh:get_info().area, mesh:random_point(1), mesh:nearest_point(1, 1) }, { 0 })
end)

check.test("bad input is refused and changes nothing", function()
  local mesh = room()
  check.raises("exactly one of", mesh.add_obstacle, mesh, {})
  check.raises("no option 'radius'", mesh.add_obstacle, mesh, { circle = { 1, 1 }, radius = 1 })
  check.raises("element 3", mesh.add_obstacle, mesh, { circle = { 1, 1 } })
  check.raises("a y for every x", mesh.add_obstacle, mesh, { polygon = { 1, 1, 2 } })
  check.raises("the radius must", pathfinder.new_mesh, { radius = 0 / 0 })
  check.equal({ mesh:add_obstacle({ polygon = { 1, 1, 3, 3, 3, 1, 1, 3 } }), mesh:move(-1, 0, 0) }, { nil, false })
  check.equal(mesh:get_info().needs_rebuild, false)
  mesh:destroy()
  check.raises("destroyed", mesh.is_walkable, mesh, 1, 1)
end)

-- A corridor 2 wide that turns left at (8, 2).
local elbow = { 0, 0, 10, 0, 8, 2, 0, 0, 8, 2, 0, 2, 10, 0, 10, 10, 8, 2, 8, 2, 10, 10, 8, 10 }

check.test("the navmesh functions", function()
  local first = pathfinder.navmesh_init(100, 32, 16, 64)
  local second = pathfinder.navmesh_init(100, 32, 0, 0, 5, 10, 1000, false)
  check.equal({ first, second }, { 1, 2 })
  pathfinder.navmesh_set_buffer(first, elbow)
  pathfinder.navmesh_set_buffer(second, { 0, 7, 0, 3, 7, 0, 0, 7, 3, components = 3 })
  pathfinder.navmesh_set_funnel(first, 0.002, 0.1, 0.001)
  local function find(...) return { pathfinder.navmesh_find_path(first, ...) } end
  check.equal(find(1, 1, 9, 9, 64), { 3, 0, "Success", { { x = 1, y = 1 }, { x = 8, y = 2 }, { x = 9, y = 9 } } })
  for _, radius in ipairs({ 0.1, 0.2, 0.3, 0.4, 0.5, 1, 0.1 }) do
    check.equal(find(1, 1, 9, 9, 64, radius)[4][2], { x = about(8 + radius), y = about(2 - radius) })
  end
  check.equal({ find(1, 1, 9, 9, 2)[2], find(-1, 1, 9, 9, 64)[2], find(1, 1, 5, 5, 64)[2] }, { -7, -13, -14 })
  check.equal({ find(-1, 1, 9, 9, 64, 0, true)[2], find(1, 1, 5, 5, 64, 0, true)[2] }, { 1, 2 })
  check.equal(find(1, 0.1, 9, 9, 64, 0.5)[2], 1)
  check.equal({ pathfinder.navmesh_cell_at_position(first, 1, 1.5) }, { 1, about(8 / 3), about(4 / 3) })
  check.equal({ pathfinder.navmesh_cell_at_position(second, 1, 1) }, { 0, 1, 1 })
  check.equal(pathfinder.navmesh_cell_at_position(first, 5, 5), pathfinder.INVALID_ID)
  check.equal(pathfinder.navmesh_get_spatial_index(first).vertical[1].start_position.x, 0)
  assert(pathfinder.navmesh_get_stats(first).path_cache.hit_count > 0)

  check.raises("whole triangles", pathfinder.navmesh_set_buffer, first, { 0, 0, 1, 1 })
  pathfinder.navmesh_set_buffer(first, { 0, 0, 20, 0, 0, 20 })
  check.equal(find(1, 1, 9, 9, 64, 0.1)[1], 2)
  pathfinder.navmesh_remove(first)
  check.raises("no navmesh 1", find, 1, 1, 9, 9, 64)
  check.equal(pathfinder.navmesh_init(1, 1, 1, 1), 3)
  pathfinder.navmesh_shutdown()
  check.equal(pathfinder.navmesh_init(1, 1, 1, 1), 1)
end)

check.test("the navmesh functions without ids", function()
  pathfinder.navmesh_shutdown()
  check.raises("call navmesh_init first", pathfinder.navmesh_set_buffer, elbow)
  local corner = { 3, 0, "Success", { { x = 1, y = 1 }, { x = 8, y = 2 }, { x = 9, y = 9 } } }
  for _, optional in ipairs({ {}, { 5 }, { 5, 10, 1000 }, { 5, 10, 1000, false } }) do
    pathfinder.navmesh_init(100, 6, 32, 16, 64, check.unpack(optional))
    check.equal(pathfinder.navmesh_get_stats().path_cache.cache_capacity, 16)
    check.equal(select(2, pathfinder.navmesh_find_path(1.5, 1, 9, 9, 64, 0.5)), -13)
    pathfinder.navmesh_set_buffer(elbow)
    pathfinder.navmesh_set_funnel(0.002, 0.1, 0.001)
    check.equal({ pathfinder.navmesh_find_path(1, 1, 9, 9, 64) }, corner)
    -- Its first number is also an id that was given out.
    check.equal(select(4, pathfinder.navmesh_find_path(1, 1, 9, 9, 64, 0.5))[2], { x = about(8.5), y = about(1.5) })
    check.equal(select(2, pathfinder.navmesh_find_path(-1, 1, 9, 9, 64, 0, true)), 1)
    check.equal(select(2, pathfinder.navmesh_find_path(-1, 1, 9, 9, 64, nil, true)), 1)
    check.equal({ pathfinder.navmesh_cell_at_position(1, 1.5) }, { 1, about(8 / 3), about(4 / 3) })
    check.equal(pathfinder.navmesh_get_spatial_index().vertical[1].start_position.x, 0)
  end
  local named = pathfinder.navmesh_init(100, 32, 7, 64, 5)
  pathfinder.navmesh_set_buffer(named, { 0, 0, 20, 0, 0, 20 })
  check.equal({ (pathfinder.navmesh_find_path(named, 1, 1, 9, 9, 64)), { pathfinder.navmesh_find_path(1, 1, 9, 9, 64) },
    pathfinder.navmesh_get_stats(named).path_cache.cache_capacity }, { 2, corner, 7 })
  pathfinder.navmesh_shutdown()
end)

check.test("a copy and a belief keep the plugins' options", function()
  local mesh = room()
  mesh:use({ cache = { "lru", capacity = 3 } })
  for _, other in ipairs({ mesh:copy(), mesh:new_belief() }) do
    check.equal(other:get_stats().path_cache.cache_capacity, 3)
  end
end)

check.finish()
