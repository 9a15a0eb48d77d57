-- Meshes and scenes through the cairn program.
local check = require "check"
local tool = require "tool"

local depot = tool.sample("depot.wkt")
local function cost(...) return tool.json(0, "path", ...).cost end

check.test("a scene has an area, components and paths", function()
  local info = tool.json(0, "info", depot)
  check.equal({ info.kind, math.floor(info.area + 0.5), info.components }, { "mesh", 576 - 48 - 18 - 16, 2 })
  local path = tool.json(0, "path", depot, "--from", "14,9", "--to", "22,9")
  check.equal(path.points, { { 14, 9 }, { 17, 13 }, { 21, 13 }, { 22, 9 } })
  check.equal({ path.cost, path.approximate }, { 9 + math.sqrt(17), false })
  check.equal(tool.json(0, "path", depot, "--from", "14,9", "--to", "22,9", "--search", "funnel").approximate, true)
  check.equal(tool.json(1, "path", depot, "--from", "1,1", "--to", "8,8").status, "ERROR_NO_PATH")
  check.equal(tool.json(0, "path", depot, "--from=-1,1", "--to", "2,1", "--snap").status, "SUCCESS_START_FALLBACK")
end)

check.test("the radius and the Y scale change the answer", function()
  local wide = cost(depot, "--from", "14,9", "--to", "22,9", "--radius", "0.5")
  assert(wide > 14.5 and wide < 17, wide)
  check.equal(cost(depot, "--from", "1,1", "--to", "1,3", "--y-scale", "0.5"), 4)
  tool.refuses("the radius must", "info", depot, "--radius=-1")
  tool.refuses("only to meshes", "info", tool.sample("yard.map"), "--radius", "1")
end)

check.test("both versions of a mesh file give the same world", function()
  for _, name in ipairs({ "elbow-v2.mesh", "elbow-v3.mesh" }) do
    local info = tool.json(0, "info", tool.sample(name))
    check.equal({ info.polygons, info.area }, { 3, 8 })
    check.equal(cost(tool.sample(name), "--from", "0,1", "--to", "3,5"), 7)
  end
  local walled = check.read(tool.sample("elbow-v3.mesh")):gsub("1 0 0 3", "1 0 0 -3")
  check.equal(tool.json(0, "info", tool.write("walled.mesh", walled)).components, 2)
end)

check.test("on a map as a mesh, a row's cell means its centre", function()
  local map = tool.write("corner.map", "type octile\nheight 2\nwidth 5\nmap\n.....\n..@..\n")
  local rows = tool.write("corner.scen", "version 1\n0 corner.map 5 2 0 0 4 1 4.13065\n")
  check.equal(tool.json(0, "scen", map, rows, "--as", "mesh").results[1].cost, math.sqrt(6.5) + math.sqrt(2.5))
end)

check.test("a baked mesh keeps its radius", function()
  local baked = tool.folder .. "/depot.cairn"
  tool.json(0, "bake", depot, "--radius", "0.5", "-o", baked)
  local expected = cost(depot, "--from", "1,1", "--to", "25,6", "--radius", "0.5")
  check.equal(cost(baked, "--from", "1,1", "--to", "25,6"), expected)
  tool.refuses("keeps its own", "info", baked, "--radius", "1")
end)

check.test("a picture shows the walls and the path", function()
  local picture = tool.folder .. "/depot.svg"
  cost(depot, "--from", "1,1", "--to", "25,6", "--svg", picture)
  assert(select(2, check.read(picture):gsub("<path", "")) >= 4)
end)

check.test("bad files are refused with their line and cause", function()
  local room = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))\n"
  for cause, text in pairs({
    ["bad.wkt:2: the polygon crosses itself at (2, 2)"] = room .. "POLYGON ((1 1, 3 3, 3 1, 1 3, 1 1))",
    ["bad.wkt:1: the first geometry"] = "POLYGON EMPTY\n" .. room,
    ["bad.wkt:2: 'POINT' is not one of"] = room .. "POINT (1 1)",
    ["bad.wkt:2: the point (1000000000, 1) is out of range"] = room .. "LINESTRING (1 1, 1e9 1)",
    ["bad.wkt:1:"] = "POLYGON ((0 0, 9 0, 9",
    ["there is no geometry"] = "",
  }) do
    tool.refuses(cause, "info", tool.write("bad.wkt", text))
  end
  local mesh = tool.write("bad.mesh", "mesh\n3\n3 1\n0 0\n1 0\n0 1\n1 3 1 2 4 0 0 0\n")
  tool.refuses("bad.mesh:7: a polygon's vertex", "info", mesh)
end)

local data = os.getenv("CAIRN_DATA") or ""
if data ~= "" then
  check.test("every published length on an Iron Harvest mesh", function()
    local mesh = data .. "/meshes/scene_mp_2p_01.mesh"
    local run = tool.json(0, "scen", mesh, mesh .. ".scen")
    check.equal({ #run.results, run.wrong }, { 1000, 0 })
  end)
end

check.finish()
