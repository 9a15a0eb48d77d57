-- Tiled and Defold maps through the tool.
local check = require "check"
local tool = require "tool"
local test, equal = check.test, check.equal
local root2 = math.sqrt(2)
local village, cave, hexes = tool.sample("village.tmx"), tool.sample("cave.tilemap"), tool.sample("hexes.tmx")

local function cost(world, from, to, ...)
  return tool.json(0, "path", world, "--from=" .. from, "--to=" .. to, ...).cost
end
local function free_cells(world, ...) return tool.json(0, "info", world, ...).free_cells end
local function area(world, ...) return tool.json(0, "info", world, "--as", "mesh", ...).area end

for _, name in ipairs({ "village.tmx", "village.tmj" }) do
  local map = tool.sample(name)

  test(name .. " takes its obvious walls and its tiles' costs", function()
    local info, notices = tool.json(0, "info", map)
    equal(info, { kind = "grid", width = 10, height = 6, free_cells = 55, components = 1 })
    check.contains(notices, "the walls are taken to be layer 'buildings/")
    check.contains(notices, "--costs \"\" turns that off")
    equal(select(2, tool.json(0, "info", map, "--walls", "walls", "--costs", "cost")), "")
    equal(cost(map, "0,0", "9,0"), 7 * root2 + 8)
    equal(cost(map, "0,0", "9,0", "--as", "graph"), 7 * root2 + 8)
    equal(cost(map, "0,0", "9,0", "--as", "graph", "--diagonal", "never"), 22)
    equal(cost(map, "8,8", "152,8", "--as", "graph", "--units", "pixels"), 16 * (7 * root2 + 8))
  end)

  test(name .. " has its walls named in every way", function()
    for walls, blocked in pairs({ WALLS = 5, ["buildings/walls"] = 5, crates = 4, buildings = 9, solid = 6, [""] = 0,
      ["class=stone"] = 4, ["terrain=mud"] = 1, ["tile=4"] = 1, ["tile=2-3"] = 5, routes = 15 }) do
      equal({ walls, free_cells(map, "--walls", walls) }, { walls, 60 - blocked })
    end
    equal(free_cells(map, "--walls", "crates", "--walls", "tile=3"), 55)
    equal(free_cells(map, "--walkable", "buildings", "--walls", "solid"), 3)
  end)

  test(name .. " has its costs named in every way", function()
    for costs, mud in pairs({ cost = 4, ground = 4, ["terrain=mud:9"] = 9, ["tile=3:0,5"] = 0.5, [""] = 1 }) do
      equal({ costs, cost(map, "3,5", "5,5", "--costs", costs) }, { costs, mud + 1 })
    end
    equal(cost(map, "0,5", "2,5", "--costs", "ground:7", "--costs", "routes:0.5"), 1)
  end)

  test(name .. " makes a mesh of its collision shapes and objects", function()
    equal({ area(map), area(map, "--walls", "buildings"), area(map, "--units", "pixels") }, { 55.5, 51.5, 55.5 * 256 })
    equal(area(map, "--walkable", "crates"), 4)
    equal(cost(map, "3,1", "6,1", "--as", "mesh", "--costs", ""), math.sqrt(17) + root2 + math.sqrt(10))
    equal(cost(map, "4.25,5.5", "4.75,5.5", "--as", "mesh"), 2)
  end)

  test(name .. " makes a graph of its routes", function()
    equal(tool.json(0, "info", map, "--waypoints", "routes"), { kind = "graph", nodes = 4, arcs = 5, components = 1 })
    equal(cost(map, "8,8", "152,8", "--waypoints", "routes", "--units", "pixels"), 304)
    equal(tool.json(1, "path", map, "--waypoints", "routes", "--from", "9.5,0.5", "--to", "0.5,0.5").status,
      "ERROR_NO_PATH")
  end)
end

test("Tiled's JSON is known under the ending .json, and its old form too", function()
  equal(free_cells(tool.write("village.json", check.read(tool.sample("village.tmj")))), 55)
  local old = tool.write("old.json", [[{"width": 3, "height": 1, "tilewidth": 8, "tileheight": 8,
    "layers": [{"type": "tilelayer", "name": "a", "data": [1, 2, 1]}, {"type": "imagelayer", "name": "walls"}],
    "tilesets": [{"firstgid": 1, "tileproperties": {"0": {"collides": false}, "1": {"collides": true}}}]}]])
  local info, notice = tool.json(0, "info", old)
  equal(info.free_cells, 2)
  check.contains(notice, "whatever has the property collides")
end)

test("a map keeps its own coordinates, also when it is baked", function()
  local baked = tool.folder .. "/cave.cairn"
  tool.json(0, "bake", cave, "-o", baked)
  for _, world in ipairs({ cave, baked, tool.sample("cave-v1.cairn") }) do
    local info = tool.json(0, "info", world)
    equal({ info.width, info.height, info.origin_x, info.origin_y, info.free_cells }, { 6, 4, -3, -2, 21 })
    equal(tool.json(0, "path", world, "--from=-1,0", "--to", "1,0").points,
      { { -1, 0 }, { -1, 1 }, { 0, 1 }, { 1, 1 }, { 1, 0 } })
    equal(tool.json(0, "walk", world, "--from=-1,0", "--to", "1,0").trail, { { -1, 0 }, { -1, 1 }, { 1, 1 }, { 1, 0 } })
    equal(tool.json(0, "scen", world, tool.write("cave.scen", "version 1\n0 cave 6 4 -1 0 1 0 4\n")).wrong, 0)
  end
  equal(cost(cave, "-1,0", "1,0", "--costs", "tile=7:3"), 6)
  equal(cost(cave, "-1,0", "1,0", "--as", "graph"), 4)
  equal(cost(cave, "0,0", "1,0", "--as", "mesh"), 3)
  equal(area(cave, "--units", "pixels"), 21 * 32 * 16)
end)

test("hexagons are a graph in which a step costs 1, and a wall is no place to start", function()
  local baked = tool.folder .. "/hexes.cairn"
  tool.json(0, "bake", hexes, "--walkable", "tile=1", "-o", baked)
  equal(tool.json(0, "info", baked).nodes, 17)
  equal(cost(baked, "-1,-2", "1,-2"), 7)
  equal(tool.json(1, "path", baked, "--from=0,-1", "--to=1,-2").status, "ERROR_START_NOT_IN_CELL")
  equal(tool.json(1, "path", baked, "--to=0,-1", "--from=1,-2").status, "ERROR_GOAL_NOT_IN_CELL")
  equal(tool.json(1, "walk", baked, "--to=0,-1", "--from=1,-2").travelled, 0)
  equal(tool.json(1, "walk", baked, "--from=50,50", "--to=1,-2").travelled, 0)
  equal(tool.json(0, "walk", baked, "--from=0.4,-2", "--to=2,-2", "--snap").trail, { { 1, -2 }, { 2, -2 } })
  tool.refuses("cannot change a baked graph", "info", baked, "--diagonal", "never")
  equal(cost(baked, "0.4,-2", "1,-2", "--snap"), 0)
end)

test("what a saved tile map adds to JSON is read", function()
  equal(cost(tool.sample("grid-origin-v1.json"), "-3,5", "-1,5"), 4)
  equal(cost(tool.sample("graph-cells-v1.json"), "0.2,0.2", "1,1"), 1)
  equal(cost(tool.sample("scene-areas-v1.json"), "1,1", "2,1"), 3)
end)

local function tmx(content, attributes)
  return ('<map tilewidth="8" tileheight="8" %s>\n%s\n</map>'):format(attributes or 'width="2" height="2"', content)
end
local function layer(name, tiles, attributes)
  return ('<layer name="%s"><data %s>%s</data></layer>'):format(name, attributes or 'encoding="csv"', tiles)
end

local function tileset(...)
  local tiles = {}
  for id, content in ipairs({ ... }) do tiles[id] = ('<tile id="%d"%s</tile>'):format(id - 1, content) end
  return '<tileset firstgid="1" tilewidth="8" tileheight="8">' .. table.concat(tiles) .. "</tileset>"
end
local function property(name, value)
  return ('><properties><property name="%s" value="%s"/></properties>'):format(name, value)
end
local whole_box = '><objectgroup><object width="8" height="8"/></objectgroup>'

test("a scenario's cell on a mesh means its centre, also when it is baked", function()
  local baked, queries = tool.folder .. "/mesh.cairn", tool.write("mesh.scen", "version 1\n0 a 6 4 -1 0 1 0 2.41421\n")
  tool.json(0, "bake", cave, "--as", "mesh", "-o", baked)
  equal({ tool.json(0, "scen", cave, queries, "--as", "mesh").wrong, tool.json(0, "scen", baked, queries).wrong },
    { 0, 0 })
end)

test("of Defold's layers, that with the highest z is on top", function()
  local cells = "cell { x: 0 y: 0 tile: 0 } cell { x: 1 y: 0 tile: 0 }"
  local map = tool.write("z.tilemap", ('layers { id: "road" z: 0.5 %s } layers { id: "mud:5" %s }'):format(cells,
    cells))
  equal(cost(map, "0,0", "1,0", "--walls", "", "--costs", "mud:5:5", "--costs", "road:2"), 2)
end)

test("waypoints on hexagons are counted in rows, and follow lists of references", function()
  local map = tool.write("list.tmx", tmx([[<objectgroup name="waypoints"><object id="2" x="4" y="28"/>
    <object id="1" x="4" y="4"><properties><property name="to" type="list"><item type="object" value="2"/></property>
    </properties></object></objectgroup>]], 'width="2" height="5" orientation="hexagonal" hexsidelength="4"'))
  equal(tool.json(0, "path", map, "--as", "graph", "--from", "0,0", "--to", "0,5").points,
    { { 0.5, 0.5 }, { 0.5, 4.5 } })
end)

test("members of a class are properties, and an instance without a size has its template's", function()
  tool.write("box.tj", [[{"object": {"width": 16, "height": 8,
    "properties": [{"name": "body", "type": "class", "value": {"layers": {"solid": true}}}]}}]])
  local map = tmx('<objectgroup><object template="box.tj" width="0" height="0"/></objectgroup>')
  equal(free_cells(tool.write("class.tmx", map), "--walls", "body.layers.solid"), 2)
end)

test("tiles with a box round all of them are merged like those without", function()
  local size, tiles = 'width="40" height="40"', layer("walls", ("1,"):rep(800) .. ("0,"):rep(800))
  equal(tool.json(0, "info", tool.write("boxed.tmx", tmx(tileset(whole_box) .. tiles, size)), "--as", "mesh"),
    (tool.json(0, "info", tool.write("plain.tmx", tmx(tiles, size)), "--as", "mesh")))
end)

test("each use of a template counts against the limit", function()
  tool.write("long.tx", "<template><object>" .. (" "):rep(1e6) .. "</object></template>")
  local map = tmx("<objectgroup>" .. ('<object template="long.tx"/>'):rep(700) .. "</objectgroup>")
  tool.refuses("more than 5000000 corners and properties", "info", tool.write("long.tmx", map))
end)

test("each guess and omission is told, with the way to overrule it", function()
  for _, case in ipairs({ { layer("a", "1,0,0,0"), 3, "the walls are taken to be layer 'a'" },
    { layer("a", "0,0,0,0") .. '<objectgroup name="b"><object width="9" height="1"/></objectgroup>', 2, "layer 'b'" },
    { layer("Walls", "1,0,0,0") .. layer("wall objects", "0,1,0,0") .. layer("wall tops", "0,0,1,0"), 2,
      "layers 'Walls', 'wall objects', and not layer 'wall tops'" },
    { layer("Walls", "1,0,0,0"), 3, "the walls are taken to be layer 'Walls'" },
    { tileset(property("collision", "none")) .. layer("a", "1,1,2,2"), 4, "neither true nor false, as with 'none'" },
    { tileset(property("walkable", "")) .. layer("a", "1,1,2,2"), 4, "neither true nor false, as with ''" },
    { '<objectgroup name="walls"><object><point/></object><object/></objectgroup>', 4,
      "line 2: here and in 1 more, an object with no extent" },
    { layer("walls", "1,0,0,0"):gsub("name", 'offsetx="8" name'), 3, "line 2: a layer's offset is left out" },
    { layer("walls", "1,1,0,0"):gsub("name", 'x="1" name'), 3, "a tile that lies outside the map is left out" },
    { layer("walls", "0,0,0,0") .. "<objectgroup><object" .. property("cost", 3) .. "</object></objectgroup>", 4,
      "--costs cost takes it" },
    { tileset(' class="Wall">') .. layer("a", "1,2,2,2"), 3, "the property class=wall" },
    { tileset(property("walkable", 0)) .. layer("a", "1,2,2,2"), 3, "the property walkable=false" },
    { tileset(property("walkable", 1)) .. layer("a", "1,2,2,2"), 1, "the only ground is" },
    { tileset(whole_box) .. layer("a", "1,2,2,2"), 3, "the tiles that have collision shapes" },
    { '<objectgroup name="navmesh"><object width="80" height="8"/></objectgroup>', 2, "is cut there" },
    { layer("a", "1,1,1,1"), 4, "taken to be ground" },
    { layer("a", "1,1,1,1") .. layer("Walkable", "1,0,0,0"), 1, "only layer 'Walkable'" } }) do
    local info, notice = tool.json(0, "info", tool.write("guess.tmx", tmx(case[1])))
    equal(info.free_cells, case[2])
    check.contains(notice, case[3])
    for line in notice:gmatch("[^\n]+") do
      assert(not line:find("taken to") or line:find(" %-%-%a"), "no option is named in: " .. line)
    end
  end
  local drawn = tool.write("drawn.tmx", tmx('<objectgroup name="waypoints"><object x="4" y="4"/></objectgroup>'))
  check.contains(select(2, tool.json(0, "info", drawn, "--as", "graph")), "--walls makes a graph of the cells")
  local road = tool.write("road.tmx", tmx('<objectgroup name="road"><object><polyline points="0,8 16,8"/></object>'
    .. "</objectgroup>"))
  for kind, told in pairs({ mesh = "is left out, since it has no area", grid = "runs between cells" }) do
    check.contains(select(2, tool.json(0, "info", road, "--walls", "", "--costs", "road:2", "--as", kind)), told)
  end
end)

test("a guess counts a property only where it is true, and a choice wherever it is set", function()
  local map = tool.fixture("walkable-is-text.tmx")
  local info, notice = tool.json(0, "info", map)
  equal({ info.free_cells, cost(map, "1,0", "1,2") }, { 3, 2 })
  check.contains(notice, "as with 'other_layer'")
  equal(free_cells(map, "--walkable", "walkable=other_layer"), 1)
  local named = tool.write("named.tmx", tmx(tileset(property("solid", "stone")) .. layer("a", "1,2,2,2")))
  equal({ free_cells(named), free_cells(named, "--walls", "solid") }, { 4, 3 })
end)

test("a layer called Walkable that marks the walls can be named so", function()
  local map = tool.fixture("walkable-marks-walls.tmx")
  check.contains(select(2, tool.json(0, "info", map)), "if that marks the walls instead, name it with --walls")
  equal(cost(map, "0,0", "2,0", "--walls", "Walkable"), 6)
end)

test("a fence between cells drops only the steps across it on a graph, and a grid tells what it blocks", function()
  local map = tool.fixture("fence-on-border.tmx")
  equal({ cost(map, "0,1", "3,1", "--as", "graph"), cost(map, "1,0", "1,1", "--as", "graph") }, { 3, 3 })
  equal(cost(map, "1,0", "2,1", "--as", "graph", "--diagonal", "always"), 2 + root2)
  local path, notice = tool.json(0, "path", map, "--from", "0,1", "--to", "3,1")
  equal(path.cost, 5)
  check.contains(notice, "line 5: a wall of no thickness runs between cells")
  check.contains(notice, "--as graph")
end)

test("a missing file is a fault only where it is needed", function()
  local map = tool.write("alone.tmx", check.read(village))
  local info, notice = tool.json(0, "info", map)
  equal(info.free_cells, 55)
  check.contains(notice, "village.tsx: cannot be read")
  tool.refuses("the tiles' properties are unknown", "info", map, "--walls", "solid")
  tool.refuses("collision shapes are unknown", "info", map, "--as", "mesh")
  tool.refuses("alone.tmx:21: a template does not open", "info", map, "--walls", "crates")
end)

test("names of other files are read as Windows reads them", function()
  check.run("mkdir", tool.folder .. "/Tile Sets")
  tool.write("Tile Sets/Vill\195\160ge.TSX", check.read(tool.sample("village.tsx")))
  local map = check.read(village):gsub("village.tsx", "tile sets\\vill\195\160ge.tsx")
  equal(free_cells(tool.write("windows.tmx", map), "--walls", "class=stone"), 56)
end)

test("accented layers are found in each format's own spelling", function()
  local latin = '<?xml version="1.0" encoding="ISO-8859-1"?>' .. tmx(layer("\233", "1,1,0,0") .. layer("b", "0,0,0,0"))
  equal(free_cells(tool.write("latin.tmx", latin), "--walls", "é"), 2)
  equal(free_cells(tool.write("octal.tilemap", (check.read(cave):gsub("walls", "\\303\\251"))), "--walls", "é"), 21)
end)

local base64 = 'encoding="base64" compression="%s"'
for _, case in ipairs({
  { tmx(layer("a", "1,0,0,0") .. layer("b\194\155", "0,1,1,0")),
    ": it is not obvious what the walls are; name them with --walls. "
    .. "The layers are 'a' (1 tile), 'b\\xc2\\x9b' (2 tiles)" },
  { tmx(layer("walls", "1,0,0,0") .. layer("collision", "0,1,1,0")), ": it is not obvious" },
  { tmx(layer("a", "1,0,0,0")), ": 'b' names no layer, nor any tile or object in use. The layers are 'a'", "--walls",
    "b" },
  { tmx(layer("a", "1,0,0,0")), ": no cost is found for 'a'", "--costs", "a" },
  { tmx(layer("Floor", "1,0,0,0")), ": it is not obvious" },
  { tmx(layer("\226\128\174", "1,0,0,0")), ": 'b' names no layer, nor any tile or object in use. "
    .. "The layers are '\\xe2\\x80\\xae'", "--walls", "b" },
  { tmx(tileset(property("cost", -1)) .. layer("a", "1,0,0,0")),
    ":2: the property 'cost' of tile 1 in layer 'a' must be" },
  { tmx(layer("a", "1,0,0,0")), ": a cost must be from 0", "--costs", "a:-1" },
  { tmx(layer("a", "1,0,0,0")), ":2: waypoints are objects", "--waypoints", "a" },
  { tmx(layer("a", "1,0,0,0")), ": a grid is measured in cells", "--units", "pixels" },
  { tmx("", 'width="2" height="2" orientation="hexagonal"'), ": hexagons make a graph, not a grid", "--as", "grid" },
  { tmx("", 'width="2" height="2" orientation="round"'), ":1: the orientation must be" },
  { tmx("", 'width="2" height="2" orientation="oblique" skewx="8" skewy="8"'),
    ":1: its cells are smaller than a pixel" },
  { tmx("", 'width="2" height="2000000000"'), ":1: height must be from 1 to 16384" },
  { tmx("", 'width="16000" height="16000"'), ": it spans 16000 by 16000 cells" },
  { tmx("", 'infinite="1"'), ": it has no tiles" },
  { tmx(layer("a", '<chunk x="0" width="1" height="1">1</chunk><chunk x="999999" width="1" height="1">1</chunk>'),
    'infinite="1"'),
    ": it spans 1000000 by 16 cells" },
  { tmx(('<layer width="9000" height="9000"><data/></layer>'):rep(3)), ": it has more than 200000000 cells in layers" },
  { tmx(layer("a", "1,0,0")), ":2: the data ends after 3 of its 4 tiles" },
  { tmx(layer("a", "1,0,0,0,0")), ":2: the data has more than its 4 tiles" },
  { tmx(layer("a", "1,0,\n0,x")), ":3: a tile must be a number, not 'x'" },
  { tmx(layer("a", "AAAAA*", base64:format(""))), ":2: '*' is no digit of base64" },
  { tmx(layer("a", "AAAAAAA=", base64:format(""))), ":2: the data ends in the middle of a tile" },
  { tmx(layer("a", "eJxjYGBg", base64:format("zlib"))), ":2: the compressed tiles are damaged: they are cut short" },
  { tmx(layer("a", "AAAAAAAA", base64:format("zstd"))), ":2: the compressed tiles are damaged" },
  { tmx(layer("a", "AAAA", base64:format("lzma"))), ":2: the compression must be gzip, zlib or zstd" },
  { tmx('<objectgroup><object><polygon points="0,5,1,5"/></object></objectgroup>'), ":2: a point must be X,Y" },
  { tmx('<objectgroup><object><polygon points="0,0 8,8 8,0 0,8"/></object></objectgroup>'),
    ":2: the polygon crosses itself",
    "--as", "mesh" },
  { tmx("<layer>"), ":3: the XML is broken: mismatched tag" },
  { tmx('<layer name="\233"/>'), ":2: a letter is out of place, or the file is not saved as UTF-8" },
  { tmx(("<group>"):rep(100000)), ":2: it is nested more than 64 deep" },
  { '<!DOCTYPE map [<!ENTITY a "aaaa">]>' .. tmx(""), ":1: its DOCTYPE has declarations" },
  { "<tileset/>", ":1: it holds 'tileset', not a Tiled map" },
  { "", ": it is empty" },
}) do
  test(case[2], function() tool.refuses("a.tmx" .. case[2], "info", tool.write("a.tmx", case[1]), unpack(case, 3)) end)
end

for _, case in ipairs({
  { 'layers { id: "a" }', ": it has no tiles" },
  { "layers {\ncell { x: 1 y: 2 } }", ":2: a cell needs x, y and tile" },
  { "layers { cell { x: 1 x: 2 } }", ":1: the cell has a second x" },
  { "layers { cell { x: 1,5 y: 0 tile: 0 } }", ":1: x must be a whole number" },
  { "layers { cell { x: 1 y: 0 tile: 0 }", ":1: the file ends before a field's name" },
  { 'tile_set: "a\n"', ":1: a quote is not closed" },
  { "}", ":1: expected a field's name, not '}'" },
  { ("a {"):rep(100000), ":1: it is nested more than 64 deep" },
  { (check.read(cave):gsub("cave", "absent")), ": pixels need the tile source '/absent.tilesource'" },
}) do
  test(case[2], function()
    tool.refuses("a.tilemap" .. case[2], "info", tool.write("a.tilemap", case[1]), "--as", "mesh", "--units", "pixels")
  end)
end

test("layers are not named for a file that has none", function()
  tool.refuses("apply only to tile maps", "info", tool.sample("yard.map"), "--walls", "a")
end)

check.finish()
