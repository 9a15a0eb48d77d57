-- Every reader, on files as people save them and on broken ones.
local check = require "check"
local tool = require "tool"
local test, equal = check.test, check.equal

local savers = {
  function(text) return (text:gsub("\n", "\r\n")) end,
  function(text) return (text:gsub("\n", "\r")) end,
  function(text) return "\239\187\191" .. text end,
  function(text) return "\255\254" .. text:gsub(".", function(byte) return byte .. "\0" end) end,
  function(text) return (text:gsub(".", function(byte) return "\0" .. byte end)) end,
  function(text) return "\n" .. text:gsub("\n", " \t\n\n") end,
  function(text) return (text:gsub("[ \t]", " \t"):gsub("\n$", "")) end,
  function(text) return (text:gsub("%f[%a]%l+%f[%s]", string.upper)) end,
}

local function costs(world, queries)
  local results = tool.json(0, "scen", world, queries).results
  assert(#results > 0)
  return results
end

for _, files in ipairs({ { "yard.map", "yard.map.scen" }, { "roads.gr", "roads.p2p" }, { "graph-v1.json" },
  { "yard.txt" } }) do
  test(files[1] .. " reads the same however it was saved", function()
    local world, queries = tool.sample(files[1]), files[2] and tool.sample(files[2]) or tool.write("q.p2p", "q 0 2\n")
    local expected = costs(world, queries)
    for _, save in ipairs(savers) do
      local function again(path) return tool.write(path:match("[^/]+$"):upper(), save(check.read(path))) end
      equal(costs(again(world), again(queries)), expected)
    end
  end)
end

-- The first file is opened, and names the others. Worlds are the same if they are baked to the same bytes.
for _, files in ipairs({ { "village.tmx", "village.tsx", "village-crate.tx", options = { "--walls", "buildings" } },
  { "village.tmj", options = { "--as", "mesh" } }, { "hexes.tmx", options = { "--walls", "class=water" } },
  { "cave.tilemap", "cave.tilesource", options = { "--as", "mesh", "--units", "pixels" } },
  { "roads.gr", "roads.co" }, { "depot.wkt" }, { "elbow-v2.mesh" }, { "elbow-v3.mesh" }, { "grid-v1.json" },
  { "scene-v1.json" }, { "zone-v1.json" }, { "house.obj" } }) do
  test(files[1] .. " is the same world however it was saved", function()
    local function baked(world)
      local output = tool.folder .. "/same.cairn"
      if world:lower():find("%.obj$") then
        tool.json(0, "scan", world, "--spacing", 2, "-o", tool.folder .. "/scanned.json")
        world = tool.folder .. "/scanned.json"
      end
      tool.json(0, "bake", world, "-o", output, unpack(files.options or {}))
      return check.read(output)
    end
    local expected = baked(tool.sample(files[1]))
    for index, save in ipairs(savers) do
      for _, name in ipairs(files) do
        local text = check.read(tool.sample(name))
        -- XML's tags must match in case, so there all of a name changes, or none of it.
        if index == #savers and text:find("^<") then
          text = text:gsub("</?%a+", string.upper):gsub('orientation="%a+"', string.upper)
        else
          text = save(text)
        end
        tool.write(name:upper(), text)
      end
      assert(baked(tool.folder .. "/" .. files[1]:upper()) == expected, "saver " .. index)
    end
  end)
end

test("a decimal comma is read unless it could mark thousands", function()
  equal(costs(tool.write("comma.gr", "a 1 2 2,5"), tool.write("comma.p2p", "q 1 2"))[1].cost, 2.5)
  tool.refuses("decimals or thousands", "info", tool.write("comma.gr", "a 1 2 2,500"))
  local map = tool.write("comma.tmx", '<map width="4" height="1" tilewidth="1" tileheight="1">'
    .. '<objectgroup name="walls"><object x="-0,125" width="1,5" height="1"/></objectgroup></map>')
  equal(tool.json(0, "info", map, "--as", "mesh").area, 2.625)
end)

local map = "type octile\nheight 2\nwidth 2\nmap\n"
for _, case in ipairs({
  { "a.map", "", ":1: the file ends before" },
  { "a.map", map .. "..\n", ":5: the map ends after 1 of its 2 rows" },
  { "a.map", map .. "..\n...\n", ":6: the row has 3 cells" },
  { "a.map", map .. "..\n.\27\n", ":6: '\\x1b' is not a kind of cell" },
  { "a.map", map .. "..\n..\n..\n", ":7: the map has more rows" },
  { "a.map", "type octile\nheight 2000000000\n", ":2: the height must be from 1 to" },
  { "a.gr", "p sp 2 2\na 1 2 1\n", ":2: the 'p' line announces 2 arcs, but there are 1" },
  { "a.gr", "p sp 2 1\na 1 3 1\n", ":2: the arc's end must be from 0 to 2" },
  { "a.gr", "p sp 2 1\na 0 2 1\n", ":2: ids 0 and 2 are both used" },
  { "a.gr", "a 1 2 -4\n", ":1: the cost must be from 0" },
  { "a.gr", "a 1 2 nan\n", ":1: the cost must be from 0" },
  { "a.gr", "a 1.5 2 4\n", ":1: the arc's start must be a whole number" },
  { "a.gr", "a 1 2 4 5\n", ":1: unexpected '5'" },
  { "a.p2p", "q 1\n", ":1: the line ends before the goal" },
  { "a.scen", "version 3\n", ":1: the version must be from 1 to 2" },
  { "a.scen", "version 1\n0 a.map 2 2 0 0 1 x 1\n", ":2: the goal's y must be a number" },
  { "a.json", '{"nodes": [\n{"x": 1, "y": }]}', ":2: syntax error" },
  { "a.json", '{"nodes": [\n\n{"x": 1}]}', ":3: the key 'y' is missing" },
  { "a.json", '{"nodes": [\n{"x": 1e999, "y": 0}]}', ":2: a number is too large" },
  { "a.json", '{"nodes": [{"x": 1, "y": "2"}]}', ":1: y must be a number" },
  { "a.json", '{"nodes": [], "edges": [\n{"from": 0, "to": 1}]}', ":2: there is no node 0" },
  { "a.json", '{"nodes": [], "edges": [{"twoway": false}]}', ":1: an edge has no key 'twoway'" },
  { "a.json", '{"version": 2, "rooms": []}', ":1: this is version '2'" },
  { "a.json", ("["):rep(100000), ":1: it is nested more than" },
  { "a.ldtk", '{"__header__": {}, "jsonVersion": "1.5.3", "levels": []}', ":1: it holds no LDtk level" },
  { "a.json", '{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}]}', ":1: it looks like a glTF model" },
  { "a.json", '{"type": "FeatureCollection", "features": []}', ":1: it looks like GeoJSON" },
  { "a.json", '{"rooms": []}', ":1: it holds no world that Cairn knows" },
  { "a.obj", "v 0 0 0 v 1 1 1", ":1: a vertex's weight or colour must be a number" },
  { "a.txt", "010\n01\n", ":2: the row has 2 cells, but the first has 3" },
  { "a.txt", "012\n", ":1: '2' is not a kind of cell" },
  { "a.scen", "version 2\nheight 2\nwidth 2\ncommands\nP 0 0 0 0\n", ":5: there is no patch 0" },
  { "a.cairn", "type octile", ": this is not a baked world" },
  { "a.png", "x", ": no format has the ending '.png'" },
  { "a.map", "\137PNG\0\0\0\1", ": is not text" },
}) do
  test(case[3], function() tool.refuses(case[1] .. case[3], "info", tool.write(case[1], case[2])) end)
end

test("what an exporter leaves in a level, and is no part of its ground, does not refuse it", function()
  local function scan(level) return tool.json(0, "scan", level, "--spacing", 1, "-o", tool.folder .. "/zone.json") end
  local windows = check.read(tool.fixture("nan-colour.obj")):gsub("nan nan nan", "-nan(ind) INF 1e300")
  equal({ scan(tool.fixture("nan-colour.obj")).nodes, scan(tool.write("windows.obj", windows)).nodes }, { 16, 16 })
  local zone, notice = scan(tool.fixture("two-corner-face.obj"))
  equal(zone.nodes, 16)
  check.contains(notice, "line 5: a face with fewer than 3 corners is left out")
end)

test("heights that a mesh leaves out, and a save that stands in for a file, are told", function()
  local scene = tool.write("z.wkt", "POLYGON Z ((0 0 1, 2 0 1, 0 2 5, 0 0 1))")
  check.contains(select(2, tool.json(0, "info", scene)), "line 1: Z and M values are left out")
  tool.write("kept_20260101120000.json", check.read(tool.sample("graph-v1.json")))
  check.contains(select(2, tool.json(0, "info", tool.folder .. "/kept.json")), "kept_20260101120000.json is read")
end)

test("UTF-16 keeps letters beyond ASCII, and half a pair shows as a replacement", function()
  local function wide(text) return (text:gsub(".", function(byte) return "\0" .. byte end)) end
  for units, shown in pairs({ ["\0\233\216\61\222\0"] = "é😀", ["\220\0"] = "\239\191\189" }) do
    tool.refuses("not '" .. shown .. "'", "info", tool.write("wide.gr", "\254\255" .. wide("a 1 2 ") .. units))
  end
end)

test("coordinates must cover the graph", function()
  tool.write("b.co", "v 1 0 0\n")
  tool.refuses("b.co:1: node 2 has no coordinates", "info", tool.write("b.gr", "a 1 2 1"))
end)

test("a missing file is named", function() tool.refuses("nowhere.map: cannot be read", "info", "nowhere.map") end)

check.finish()
