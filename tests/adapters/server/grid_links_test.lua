-- Sizes, links and goal areas over HTTP.
local check = require "check"
local server = require "server"
local tool = require "tool"
local equal = check.equal

server.test("a large unit jumps as a small one does", function()
  local folder = server.folder("sizes")
  tool.write("sizes/field.txt", (("0"):rep(80) .. "\n"):rep(60))
  local found = server.start(folder):post("field", "/path", { from = { 0, 0 }, to = { 70, 50 }, size = 3 })
  assert(#found.points == 71 and found.expanded < 10, found.expanded)
end)

server.test("a query takes a size, a distance and a rectangle", function()
  local served = server.start(server.folder("queries", "floors-v2.json"))
  local building = { x = 8, y = 2, width = 2, height = 2 }
  local found = served:post("floors-v2", "/path", { from = { 0, 0 }, to = building, within = 1, size = 2 })
  equal({ found.cost, #found.points, found.links }, { 6, 6, { { index = 3, id = 1 } } })
  for option, value in pairs({ size = 0, within = -1, to = { x = 1, y = 1, width = 0 } }) do
    local query = { from = { 0, 0 }, to = { 1, 1 } }
    query[option] = value
    served:refuses(400, option == "to" and "width" or option, "POST", "/v1/worlds/floors-v2/path", query)
  end
end)

server.test("links keep their ids through edits and saves, and only they need version 2", function()
  local served = server.start(server.folder("edits", "floors-v2.cairn"))
  local function links_taken() return served:post("floors-v2", "/path", { from = { 0, 0 }, to = { 10, 0 } }).links end
  local jump = { op = "add_link", from = { 0, 0 }, to = { 10, 0 }, cost = 1 }
  equal(served:edit("floors-v2", jump, jump, jump).ids, { 2, 3, 5 })
  served:edit("floors-v2", { op = "remove_link", id = 2 }, { op = "remove_link", id = 3 })
  equal(links_taken(), { { index = 0, id = 5 } })
  for cause, edit in pairs({
    ["no link"] = { op = "remove_link", id = 2 },
    ["link's end"] = { op = "add_link", from = { 0, 0 }, to = { 11, 0 } },
    ["cost"] = { op = "add_link", from = { 0, 0 }, to = { 1, 0 }, cost = -1 },
    ["in use"] = { op = "add_link", from = { 0, 0 }, to = { 1, 0 }, id = 4 },
  }) do
    local edits = { { op = "remove_link", id = 5 }, edit }
    served:refuses(400, cause, "POST", "/v1/worlds/floors-v2/edits", { edits = edits })
  end
  served:post("floors-v2", "/save")
  equal(served:post("floors-v2", "/load").links, 3)
  equal(links_taken(), { { index = 0, id = 5 } })
  equal(served:edit("floors-v2", jump).ids, { 2 })
  equal(served:get("floors-v2", "/content").version, 2)
  served:edit("floors-v2", { op = "clear" })
  local cleared = served:get("floors-v2", "/content")
  equal({ cleared.version, cleared.links }, { 1 })
end)

server.test("an edit gives a link's ends in the map's own coordinates", function()
  local served = server.start(server.folder("origin", "cave.tilemap"))
  served:edit("cave", { op = "add_link", from = { -1, 0 }, to = { 1, 0 } })
  served:post("cave", "/save")
  served:post("cave", "/load")
  equal(served:post("cave", "/path", { from = { -1, 0 }, to = { 1, 0 } }).points, { { -1, 0 }, { 1, 0 } })
end)

check.finish()
