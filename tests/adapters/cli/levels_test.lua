-- Meshes of 3D levels on the command line, and their baked form.
local check = require "check"
local tool = require "tool"
local equal, test = check.equal, check.test
check.tolerance = 0.1

local house = tool.sample("house.obj")

-- From under the gallery to the same place on it.
local function upstairs(status, command, world, ...)
  return tool.json(status, command, world, "--from", "10,6,0", "--to", "10,6,3", ...)
end

local function square(side, corners)
  return ("v 0 0 0\nv %s 0 0\nv %s %s 0\nv 0 %s 0\nf %s\n"):format(side, side, side, side, corners)
end

test("ledges get links on request", function()
  local function downstairs(...)
    return tool.json(0, "path", house, "--as", "mesh", "--from", "10,5,3", "--to", "10,5,0", ...)
  end
  local drop = downstairs("--max-drop", 3.1)
  assert(#drop.links == 1 and drop.cost < downstairs().cost / 2)
  local apart = tool.write("apart.obj", square(4, "1 2 3 4") .. "v 5 0 0\nv 9 0 0\nv 9 4 0\nv 5 4 0\nf 5 6 7 8\n")
  for width, parts in pairs({ [0.5] = 2, [1] = 1 }) do
    equal(tool.json(0, "info", apart, "--as", "mesh", "--up", "z", "--max-jump", width).components, parts)
  end
  tool.refuses("max_drop must be", "info", house, "--as", "mesh", "--max-drop=-1")
  tool.refuses("imported floors", "info", tool.sample("gallery.navmesh"), "--max-drop", 3)
end)

test("a path climbs the ramp, and costs what it is long from above", function()
  local path = upstairs(0, "path", house, "--as", "mesh", "--radius", 0.3)
  equal({ path.points[1], path.points[#path.points] }, { { 10, 6, 0 }, { 10, 6, 3 } })
  local flat = 0
  for at = 2, #path.points do
    local from, to = path.points[at - 1], path.points[at]
    flat = flat + math.sqrt((to[1] - from[1]) ^ 2 + (to[2] - from[2]) ^ 2)
  end
  equal(path.cost, flat)
  assert(path.cost > 15 and path.length > path.cost + 0.5)
  local walk = upstairs(0, "walk", house, "--as", "mesh", "--radius", 0.3)
  equal({ walk.arrived, walk.trail[#walk.trail] }, { true, { 10, 6, 3 } })
end)

test("the agent's measures decide where it can go", function()
  equal(upstairs(1, "path", house, "--as", "mesh", "--max-slope", 20).status, "ERROR_NO_PATH")
  equal(upstairs(1, "path", house, "--as", "mesh", "--radius", 1.1).status, "ERROR_NO_PATH")
  local function area(...) return tool.json(0, "info", house, "--as", "mesh", "--cell-size", 0.125, ...).area end
  assert(area("--headroom", 3.5) < area() - 30)
  local step = tool.write("step.obj", square(4, "1 2 3 4") .. "v 4 0 .4\nv 8 0 .4\nv 8 4 .4\nv 4 4 .4\nf 5 6 7 8\n")
  local function parts(...) return tool.json(0, "info", step, "--as", "mesh", "--up", "z", ...).components end
  equal({ parts(), parts("--max-step", 0.2) }, { 1, 2 })
end)

test("faces keep their sides, whichever axis is up", function()
  local turned = tool.write("y.obj", "v 0 0 0\nv 4 0 0\nv 4 0 -4\nv 0 0 -4\nf 1 2 3 4\n")
  local upright = tool.json(0, "info", tool.write("z.obj", square(4, "1 2 3 4")), "--as", "mesh", "--up", "Z")
  assert(upright.area > 14)
  equal(tool.json(0, "info", turned, "--as", "mesh").area, upright.area)
  local ceiling, notices = tool.json(0, "info", tool.write("c.obj", square(4, "4 3 2 1")), "--as", "mesh", "--up", "z")
  equal(ceiling.polygons, 0)
  check.contains(notices, "no ground to walk on")
end)

test("a baked level answers as its source does, and keeps its settings", function()
  local baked = tool.folder .. "/house.cairn"
  tool.json(0, "bake", house, "--as", "mesh", "--radius", 0.3, "-o", baked)
  equal(check.read(baked):byte(9), 4)
  local source = upstairs(0, "path", house, "--as", "mesh", "--radius", 0.3)
  for _, world in ipairs { baked, tool.sample("house-v4.cairn") } do
    equal(upstairs(0, "path", world).points, source.points)
    equal(upstairs(1, "path", world, "--radius", 1.1).status, "ERROR_NO_PATH")
    tool.refuses("keeps its own", "info", world, "--headroom", 1)
  end
end)

test("what cannot be built is refused by name", function()
  tool.refuses("--as mesh", "info", house)
  tool.refuses("headroom must be", "info", house, "--as", "mesh", "--headroom", "nan")
  tool.refuses("steepest slope", "info", house, "--as", "mesh", "--max-slope", 90)
  tool.refuses("up must be y or z", "info", house, "--as", "mesh", "--up", "x")
  tool.refuses("only to the mesh of a 3D level", "info", tool.sample("depot.wkt"), "--max-step", 1)
  tool.refuses("beliefs", "walk", house, "--as", "mesh", "--from", "1,4,0", "--to", "2,4,0", "--sight", 3)
  tool.refuses("nan.obj:2:", "info", tool.write("nan.obj", square("nan", "1 2 3 4")), "--as", "mesh")
  local wide = tool.write("wide.obj", square(50000, "1 2 3 4"))
  tool.refuses("--max-world-memory", "info", wide, "--as", "mesh", "--up", "z")
  tool.refuses("too large", "info", wide, "--as", "mesh", "--up", "z", "--max-world-memory", 16000000)
end)

check.finish()
