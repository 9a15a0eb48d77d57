-- Meshes of 3D levels over HTTP.
local check = require "check"
local server = require "server"
local tool = require "tool"
local equal = check.equal
check.tolerance = 0.1

local function upstairs(served, name) return served:post(name, "/path", { from = { 10, 6, 0 }, to = { 10, 6, 3 } }) end

local function crate(z)
  return { op = "add_obstacle", polygon = { { { 9, 5, z }, { 11, 5, z }, { 11, 7, z }, { 9, 7, z } } }, height = 1 }
end

server.test("a level is served as a mesh only on request", function()
  local folder = server.folder("asked", "house.obj")
  server.start(folder):refuses(404, "no world", "GET", "/v1/worlds/house")
  local served = server.start(folder, "--as", "mesh", "--radius", 0.3)
  local summary, path = served:get("house"), upstairs(served, "house")
  equal({ summary.kind, summary.dimensions, summary.level }, { "mesh", 3, { file = "house.obj", up = "y" } })
  equal({ path.points[1], path.points[#path.points] }, { { 10, 6, 0 }, { 10, 6, 3 } })
  local highest = 0
  for _, corners in ipairs(served:get("house", "/polygons").polygons) do highest = math.max(highest, corners[1][3]) end
  equal(highest, 3)
  served:refuses(400, "bake it instead", "GET", "/v1/worlds/house/content")
  equal(upstairs(server.start(folder, "--as", "mesh", "--max-slope", 20), "house").status, "ERROR_NO_PATH")
end)

server.test("obstacles have heights, and a save is baked", function()
  local served = server.start(server.folder("edits", "house.obj"), "--as", "mesh")
  local id = served:edit("house", crate(3)).ids[1]
  equal(upstairs(served, "house").status, "ERROR_GOAL_NOT_IN_CELL")
  served:edit("house", { op = "move_obstacle", id = id, by = { 0, 0, -3 } })
  equal(upstairs(served, "house").status, "ERROR_START_NOT_IN_CELL")
  check.contains(served:post("house", "/save").file, ".cairn")
  served:post("house", "/load")
  equal(upstairs(served, "house").status, "ERROR_START_NOT_IN_CELL")
  served:refuses(400, "bake it instead", "GET", "/v1/worlds/house/content")
end)

server.test("a level is sent with its options, and a flat mesh takes no height", function()
  local served = server.start(server.folder("sent", "fort-v2.json"))
  local house = check.read(tool.sample("house.obj"))
  served:expect(200, "PUT", "/v1/worlds/easy/content?format=obj&as=mesh", house)
  served:expect(200, "PUT", "/v1/worlds/steep/content?format=obj&as=mesh&max_slope=20", house)
  equal({ upstairs(served, "easy").status, upstairs(served, "steep").status }, { "SUCCESS", "ERROR_NO_PATH" })
  served:refuses(400, "height", "POST", "/v1/worlds/fort-v2/edits", { edits = { crate(0) } })
end)

server.test("a level that was loaded from a save is edited, with its own radius and all that it held", function()
  local folder = server.folder("baked", "house.obj")
  local first = server.start(folder, "--as", "mesh", "--radius", 0.3)
  local mud = { op = "add_area", polygon = { { { 0, 3, 0 }, { 3, 3, 0 }, { 3, 8, 0 }, { 0, 8, 0 } } }, cost = 3 }
  local ladder = { op = "add_link", from = { 11, 1, 0 }, to = { 11, 1, 3 }, two_way = false, cost = 1, tags = { 2 } }
  local area = first:edit("house", crate(3), mud, ladder).area
  first:post("house", "/save")

  local served = server.start(folder)
  local function cost(from, to, filter)
    return served:post("house", "/path", { from = from, to = to, filter = filter }).cost
  end
  local link = served:post("house", "/path", { from = ladder.from, to = ladder.to }).links[1].id
  for _ = 1, 3 do
    local edited = served:edit("house", { op = "move_obstacle", id = 0, by = { 0, 0, -3 } })
    equal({ upstairs(served, "house").status, edited.level.file }, { "ERROR_START_NOT_IN_CELL", "house.obj" })
    equal(served:edit("house", { op = "move_obstacle", id = 0, by = { 0, 0, 3 } }).area, area)
    equal({ cost({ 1, 4, 0 }, { 1, 7, 0 }), cost(ladder.from, ladder.to) }, { 9, 1 })
    assert(cost(ladder.to, ladder.from) > 10 and cost(ladder.from, ladder.to, { exclude = { 2 } }) > 10)
  end
  served:edit("house", { op = "remove_obstacle", id = 0 }, { op = "remove_link", id = link })
  for _, route in ipairs({ "/save", "/load" }) do served:post("house", route) end
  equal({ upstairs(served, "house").status, #upstairs(served, "house").links }, { "SUCCESS", 0 })
end)

server.test("a saved level that made room comes back under another revision, since its ids have changed", function()
  local folder = server.folder("evicted", "house.obj")
  tool.write("evicted/plain.txt", (("0"):rep(1000) .. "\n"):rep(1000))
  local served = server.start(folder, "--as", "mesh", "--max-memory", 1)
  served:edit("house", crate(0), crate(3), { op = "remove_obstacle", id = 0 })
  local revision = served:post("house", "/save").revision
  served:get("plain")
  equal(served:metric("cairn_worlds_evicted_total"), 1)
  local stale = { revision = revision, edits = { { op = "remove_obstacle", id = 0 } } }
  served:refuses(409, "has changed", "POST", "/v1/worlds/house/edits", stale)
end)

server.test("ledges get links that edits can name, and that no later edit adds to", function()
  local folder = server.folder("ledges", "house.obj", "gallery.navmesh", "fort-v2.json")
  local served = server.start(folder, "--as", "mesh", "--max-drop", 4, "--max-jump", 1)
  local function down(name) return served:post(name, "/path", { from = { 6, 7, 3 }, to = { 6, 5, 0 } }).links end
  local id = down("house")[1].id
  for _ = 1, 3 do
    served:edit("house", { op = "remove_obstacle", id = served:edit("house", crate(0)).ids[1] })
    equal(down("house")[1].id, id)
  end
  served:edit("house", { op = "remove_link", id = id })
  assert(down("house")[1].id ~= id)
  served:edit("house", { op = "clear" })
  for _, route in ipairs({ "/save", "/load" }) do served:post("house", route) end
  equal({ #down("house"), served:get("gallery").polygons, served:get("fort-v2").kind }, { 0, 6, "mesh" })

  local house = check.read(tool.sample("house.obj"))
  served:expect(200, "PUT", "/v1/worlds/sent/content?format=obj&as=mesh&max_drop=4", house)
  equal(#down("sent"), 1)
  served:refuses(400, "max_drop", "PUT", "/v1/worlds/sent/content?format=obj&as=mesh&max_drop=-1", house)
  tool.refuses("0 or more", "serve", folder, "--port", 0, "--max-jump=-1")
end)

server.test("a mesh of Detour's takes obstacles and loses links, before and after a save", function()
  local served = server.start(server.folder("detour", "gallery.navmesh"))
  local function up() return served:post("gallery", "/path", { from = { 1, -2, 0 }, to = { 9, -2, 3 } }) end
  served:edit("gallery", { op = "add_obstacle", polygon = { { { 8.5, -3, 3 }, { 10, -3, 3 }, { 9, -1, 3 } } } })
  equal(up().status, "ERROR_GOAL_NOT_IN_CELL")
  served:edit("gallery", { op = "remove_obstacle", id = 0 })
  for _ = 1, 2 do
    served:edit("gallery", { op = "remove_link", id = up().links[1].id })
    for _, route in ipairs({ "/save", "/load" }) do served:post("gallery", route) end
  end
  equal({ up().status, served:get("gallery").area }, { "ERROR_NO_PATH", 96 })
end)

check.finish()
