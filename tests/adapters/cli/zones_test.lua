-- `cairn scan`, OBJ levels, and the JSON of zones, grids and scenes.
local check = require "check"
local json = require "json"
local tool = require "tool"
local test, equal, contains = check.test, check.equal, check.contains
local house, records = tool.sample("house.obj"), tool.sample("zone-records.json")
local zone = tool.folder .. "/zone.json"

local function scanned(level, ...)
  tool.json(0, "scan", level, "-o", zone, ...)
  return json.decode(check.read(zone)).nodes
end

local function count(nodes, z)
  local found = 0
  for _, node in ipairs(nodes) do found = found + (node.Position.Z == z and 1 or 0) end
  return found
end

test("a level becomes a zone with Z up, and a concave face covers only itself", function()
  local nodes = scanned(house)
  equal(nodes[1],
    { Id = 0, Position = { X = 0.5, Y = 0.5, Z = 0 }, Connections = function(links) return #links == 3 end,
    GridPosition = { Item1 = 0, Item2 = 0 } })
  -- Four columns of floor under the ramp have no headroom.
  equal({ count(nodes, 0), count(nodes, 3), #nodes }, { 96 - 8, 32 + 6, 88 + 38 + 12 })
  equal(tool.json(0, "info", zone).components, 1)
end)

test("a path climbs the ramp, and its options count", function()
  scanned(house, "--spacing", 0.5)
  local function path(status, ...)
    return tool.json(status, "path", zone, "--from", "10,7,0.9", "--to", "10,7,3.9", ...)
  end
  local usual = path(0)
  equal({ usual.points[1][3], usual.points[#usual.points][3] }, { 0, 3 })
  assert(usual.length > 18 and usual.cost > 1.5 * usual.length and #usual.points > 2 * usual.length)
  for _, option in ipairs({ "--wall-penalty=1", "--wall-distance=0" }) do
    local plain = path(0, option, "--no-simplify", "--waypoint-spacing", 0)
    equal({ plain.length, #plain.points }, { plain.cost, #plain.nodes })
  end
  equal(path(0, "--search", "dijkstra", "--graph", "flat", "--spatial", "rtree").cost, usual.cost)
  equal(path(1, "--reach", 0.5).status, "ERROR_NO_PROJECTION")
  equal(path(1, "--budget", 10).status, "ERROR_BUDGET_SPENT")
  equal(path(1, "--time-limit", 0).status, "ERROR_TIME_SPENT")
  tool.refuses("only to zones", "info", tool.sample("yard.map"), "--wall-penalty", 3)
end)

test("a radius closes the gap beside the ramp, in a query and in a scan", function()
  local function path(status, ...)
    return tool.json(status, "path", zone, "--from", "10,7,0.9", "--to", "10,7,3.9", ...)
  end
  local all = #scanned(house, "--spacing", 0.25)
  local plain = path(0, "--wall-penalty=1").cost
  local roomy = path(0, "--wall-penalty=1", "--radius", 0.25).cost
  assert(roomy > plain + 0.5)
  equal(path(1, "--radius", 0.6).status, "ERROR_NO_PATH")
  tool.refuses("radius must be", "path", zone, "--from", "1,1,0", "--to", "2,2,0", "--radius=-1")
  assert(#scanned(house, "--spacing", 0.25, "--radius", 0.25) < all * 0.9)
  equal(path(0, "--wall-penalty=1").cost, roomy)
  tool.refuses("no ground has room", "scan", house, "-o", zone, "--radius", 9)
end)

test("each option of a scan counts", function()
  equal(#scanned(house, "--origin", "10,4,3", "--width", 2, "--length", 3, "--height", 1), 6)
  equal(count(scanned(house, "--origin", "1,1,0"), 3), 38)
  equal(#scanned(house, "--max-slope", 20), 88 + 38)
  equal(count(scanned(house, "--headroom", 0.6, "--max-step", 0.1), 0), 96 - 2)
  local z_up = tool.write("z.obj", "v 0 0 1\nv 3 0 1\nv 3 2 1\nv 0 2 1\nf 1 2 3 4")
  equal(count(scanned(z_up, "--up", "z"), 1), 6)
  tool.refuses("check --up", "scan", z_up, "-o", zone)
  tool.refuses("greatest gap", "scan", house, "-o", zone, "--max-gap", 0)
  tool.refuses("spacing must be", "scan", house, "-o", zone, "--spacing=-1")
  tool.refuses("must end in .json", "scan", z_up, "-o", z_up)
  tool.refuses("no level to scan", "scan", records, "-o", zone)
  tool.refuses("cairn scan", "info", house)
  equal(#json.decode(check.read(zone)).nodes, 6)
end)

test("a name stands for its latest timestamped save", function()
  local name = tool.folder .. "/stamped.json"
  for _, spacing in ipairs({ 1, 4, 2 }) do
    local save = tool.json(0, "scan", house, "--spacing", spacing, "--timestamp", "-o", name)
    assert(save.file:find("stamped_" .. ("%d"):rep(14) .. "%.json$"))
    equal(tool.json(0, "info", name).nodes, save.nodes)
  end
end)

test("OBJ is read however it is spelt", function()
  local plain = check.read(house)
  local expected = scanned(house)
  for _, text in ipairs({
    "\239\187\191" .. plain:gsub("\n", " \r\n"), (plain:gsub(" ", "\t")), (plain:gsub("2%.5", "2,5")), plain:upper(),
    (plain:gsub("(\nv [^\n]*)", "%1 0.5 0.5 0.5 # grey")), (plain:gsub("16 17", "16 \\\n17")),
  }) do
    equal(scanned(tool.write("spelt.obj", text)), expected)
  end
end)

test("records are read bare or inside any object", function()
  local list = check.read(records)
  for _, text in ipairs({
    list, '{"Nodes": ' .. list .. ', "Version": "1.0.0", "Tags": [1]}', '{"data": ' .. list:lower() .. "}",
    '{"Nodes": {' .. list:match("%[(.*)%]"):gsub('({"Id": (%d))', '"%2": %1') .. "}}",
  }) do
    local path = tool.json(0, "path", tool.write("records.json", text), "--from", "100,200,31", "--to-node", 5)
    equal({ path.nodes, path.length, path.cost }, { { 0, 1, 5 }, 2.25, 4.5 })
  end
end)

test("the stored formats keep their meaning", function()
  equal(tool.json(0, "path", tool.sample("zone-v1.json"), "--from-node", 0, "--to-node", 3).length, 2.25)
  equal(tool.json(0, "path", tool.sample("grid-v1.json"), "--from", "0,0", "--to", "3,0").cost, 7)
  equal(tool.json(0, "info", tool.sample("scene-v1.json")).area, 96)
  tool.refuses("only a grid keeps", "info", tool.sample("grid-v1.json"), "--as", "graph")
end)

local node = '{"Id": 0, "Position": {"X": 0, "Y": 0, "Z": 0}'
local grid = '{"format": "cairn-grid", "width": 2, "height": 1,\n'
for _, case in ipairs({
  { "a.obj", "v 0 0 0\nv 1 x 0", ":2: y must be a number" },
  { "a.obj", "v 0 0\n", ":1: the line ends before z" },
  { "a.obj", "v 0 0 0\n\nf 1 \\\n1 1\nf 1 1 2", ":5: there is no vertex 2" },
  { "a.obj", "v 0 0 0\nf 1 -2 0", ":2: there is no vertex -2" },
  { "a.obj", "v 0 0 0\nf 1 1", ": it has no faces" },
  { "a.obj", "v 0 0 0\nf" .. (" 1"):rep(1025), ":2: a face must have from 3" },
  { "a.obj", "v 0 0 0\nsurf 0 1 0 1 1", ":2: 'surf' is not a statement" },
  { "a.obj", "v 0 0 0", ": it has no faces" },
  { "a.json", "[" .. node .. ',\n"Connections": [4]}]', ":2: node 0 is connected to node 4, which does not exist" },
  { "a.json", "[" .. node .. "},\n" .. node .. "}]", ":2: there is already a node 0" },
  { "a.json", "[" .. node .. ', "Conections": []}]', ":1: the key 'connections' is missing" },
  { "a.json", '[{"Id": 0, "Position": {"X": 0, "Y": 0}}]', ":1: the key 'z' is missing" },
  { "a.json", '{"a": [' .. node .. '}],\n"b": [' .. node .. "}]}", ":2: this is a second list" },
  { "a.json", '{"format": "cairn-zone", "version": 2, "nodes": []}', ":1: this is version '2'" },
  { "a.json", grid .. '"rows": ["012"]}', ":2: a row must have 2 cells" },
  { "a.json", grid .. '"rows": ["00"], "costs": [[1, 0, 2, 5]]}', ":2: the number of cells must be" },
  { "a.json", '{"format": "cairn-scene", "obstacles": []}', ":1: a scene needs outlines" },
}) do
  test(case[3], function()
    local status, _, errors = check.run(tool.program, "info", tool.write(case[1], case[2]))
    contains(errors, case[1] .. case[3])
    equal(status, 2)
  end)
end

check.finish()
