-- Tile maps in the server's folder, and sent to it.
local check = require "check"
local server = require "server"
local tool = require "tool"
local equal = check.equal

server.test("a map is searched, edited and saved in its own coordinates", function()
  local served = server.start(server.folder("own", "cave.tilemap"))
  local query = { from = { -1, 0 }, to = { 1, 0 } }
  equal({ served:get("cave").origin_x, served:post("cave", "/path", query).cost }, { -3, 4 })
  served:edit("cave", { op = "set_cells", x = 0, y = 1, blocked = true },
    { op = "set_cells", x = 0, y = -1, blocked = false })
  served:refuses(400, "from -3 to 2", "POST", "/v1/worlds/cave/edits",
    { edits = { { op = "set_cells", x = 3, y = 0, cost = 2 } } })
  served:post("cave", "/save")
  served:post("cave", "/load")
  equal(served:post("cave", "/path", query).points, { { -1, 0 }, { -1, -1 }, { 0, -1 }, { 1, -1 }, { 1, 0 } })
  equal(served:get("cave", "/content").origin, { -3, -2 })
end)

server.test("the server's options choose the layers, and its refusals keep its folder to itself", function()
  local served = server.start(server.folder("chosen", "village.tmx", "village.tmj", "yard.map"), "--walls", "crates")
  equal({ served:get("village.tmj").free_cells, served:get("yard").kind }, { 56, "grid" })
  served:refuses(422, "village.tmx:21: a template does not open: village-crate.tx: ", "GET", "/v1/worlds/village.tmx")
end)

server.test("a map that is sent takes options, keeps what it means when saved, and opens no other file", function()
  local served = server.start(server.folder("sent", "village.tsx", "village-crate.tx"))
  local function put(query, sample)
    local world = served:expect(200, "PUT", "/v1/worlds/sent/content?" .. query, check.read(tool.sample(sample)))
    served:post("sent", "/save")
    served:post("sent", "/load")
    served:get("sent", "/content")
    return world
  end
  equal(put("format=tmj&walls=buildings&as=mesh", "village.tmj").area, 51.5)
  equal(served:post("sent", "/path", { from = { 4.25, 5.5 }, to = { 4.75, 5.5 } }).cost, 2)
  equal(put("format=tmx&walkable=tile%3D1", "hexes.tmx").nodes, 17)
  equal(served:post("sent", "/path", { from = { 0, -1 }, to = { 1, -2 } }).status, "ERROR_START_NOT_IN_CELL")

  local target = "/v1/worlds/sent/content?format="
  local map = check.read(tool.sample("village.tmx")):gsub("village.tsx",
    function() return tool.sample("village.tsx") end)
  served:refuses(400, "a file that is sent has no others beside it", "PUT", target .. "tmx&walls=solid", map)
  served:refuses(400, "and 999999 in all", "PUT", target .. "tmx",
    (map:gsub('width="10" height="6"', 'width="1000" height="1000"')))
  served:refuses(400, "only a tile map", "PUT", target .. "map&walls=a", check.read(tool.sample("yard.map")))
  served:refuses(400, "as must be", "PUT", target .. "tmx&as=ball", map)
  served:refuses(400, "units must be", "PUT", target .. "tmx&units=feet", map)
end)

server.test("an LDtk project is served, and one that is sent takes its levels from the query", function()
  local served = server.start(server.folder("levels", "castle.ldtk"))
  equal(served:post("castle", "/path", { from = { 6, -2 }, to = { 9, -2 } }).cost, 3)
  local project = check.read(tool.sample("castle.ldtk"))
  equal(served:expect(200, "PUT", "/v1/worlds/sent/content?format=ldtk&levels=Cellar", project).free_cells, 7)
  served:refuses(400, "is saved separately", "PUT", "/v1/worlds/sent/content?format=ldtk",
    (project:gsub('"externalRelPath": null', '"externalRelPath": "tower.ldtkl"'):gsub("layerInstances", "none")))
end)

server.test("what a reader guessed or left out reaches the sender, and whoever asks about the world", function()
  local folder = server.folder("told")
  check.run("cp", tool.fixture("outside-tileset.tmx"), tool.fixture("terrain.tsx"), folder)
  check.run("cp", tool.fixture("outside-tileset.tmx"), server.folder("told alone"))
  local served, query = server.start(folder), { from = { 0, 0 }, to = { 6, 0 } }
  equal(served:post("outside-tileset", "/path", query).cost, 6 + 4 * math.sqrt(2))
  check.contains(served:get("outside-tileset").notices[1], "whatever has the property collides")

  local map = check.read(tool.fixture("outside-tileset.tmx"))
  local function put(options, text) return served:expect(200, "PUT", "/v1/worlds/sent/content?format=tmx" .. options,
    text or map) end
  local sent = put("")
  check.contains(sent.notices[2], "terrain.tsx: a file that is sent has no others beside it")
  check.contains(sent.notices[2], "embed it in the map")
  local edited = served:edit("sent", { op = "set_cells", x = 0, y = 4, blocked = true })
  equal({ edited.notices, served:get("sent").notices }, { sent.notices, sent.notices })
  local second = put("", (map:gsub("<layer", '<tileset firstgid="3" source="other.tsx"/>%0')))
  equal(#second.notices, 3)

  local plain = map:gsub("<tileset.-/>", "")
  local chosen = put("&walls=tile%3D3&walls=tile%3D1", plain)
  equal({ chosen.free_cells, chosen.notices }, { 0, {} })
  check.contains(put("&wall=tile%3D3", plain).notices[1], "the option 'wall' is left out")

  local alone = server.start(tool.folder .. "/told alone")
  check.contains(alone:get("outside-tileset").notices[2], "a tileset does not open: terrain.tsx: ")
end)

check.finish()
