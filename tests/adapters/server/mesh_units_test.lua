-- Radii, and the areas, links and tags of meshes, over HTTP.
local check = require "check"
local server = require "server"
local tool = require "tool"
local equal = check.equal
check.tolerance = 0.01

local function across(served, options)
  options.from, options.to = { 2, 5 }, { 28, 5 }
  return served:post("fort-v2", "/path", options)
end

server.test("a query takes a radius and a filter, and follows edits", function()
  local served = server.start(server.folder("queries", "fort-v2.json", "lifts-v3.json"))
  equal({ across(served, { radius = 1 }).cost, across(served, { radius = 1.5 }).cost }, { 19, 22 })
  equal(across(served, { radius = 1.5, filter = { exclude = { 3 } } }).status, "ERROR_NO_PATH")
  for _ = 1, 2 do
    local bar = served:edit("fort-v2", { op = "add_obstacle", line = { { 11, 4 }, { 11, 4.5 } } }).ids[1]
    equal(across(served, { radius = 1 }).links, { { index = 1, id = 1 }, { index = 3, id = 5 } })
    served:edit("fort-v2", { op = "remove_obstacle", id = bar })
    equal(across(served, { radius = 1 }).cost, 19)
  end
  equal(across(served, { radius = 0.7, time_limit = 0 }).status, "ERROR_TIME_SPENT")
  local query = { from = { 0, 0 }, to = { 1, 0 }, radius = 1e6 }
  served:refuses(400, "radius must lie", "POST", "/v1/worlds/fort-v2/path", query)
  served:refuses(400, "radius does not apply", "POST", "/v1/worlds/lifts-v3/path", query)
end)

server.test("a query's radius closes a zone's narrow ways", function()
  local folder = server.folder("zone")
  tool.json(0, "scan", tool.sample("house.obj"), "--spacing", 0.25, "-o", folder .. "/house.json")
  local served = server.start(folder, "--wall-penalty", 1)
  local function query(radius) return { from = { 10, 7, 0.9 }, to = { 10, 7, 3.9 }, radius = radius } end
  local function path(radius) return served:post("house", "/path", query(radius)) end
  local plain = path().cost
  assert(path(0.25).cost > plain + 0.5)
  equal({ path(0.6).status, path().cost }, { "ERROR_NO_PATH", plain })
  served:refuses(400, "radius", "POST", "/v1/worlds/house/path", query(-1))
end)

server.test("a mesh of Detour's answers, before and after a save", function()
  local served = server.start(server.folder("detour", "gallery.navmesh"))
  local path = served:post("gallery", "/path", { from = { 1, -2, 0 }, to = { 9, -2, 3 } })
  equal(path.points[#path.points], { 9, -2, 3 })
  for _, route in ipairs({ "/save", "/unload" }) do served:post("gallery", route) end
  equal(served:post("gallery", "/path", { from = { 1, -2, 0 }, to = { 9, -2, 3 } }).cost, path.cost)
end)

server.test("areas and links keep their ids through edits and saves", function()
  local served = server.start(server.folder("edits", "fort-v2.json"))
  local marsh = { op = "add_area", polygon = { { { 25, 0 }, { 27, 0 }, { 27, 10 }, { 25, 10 } } }, tags = { 4 } }
  local hop = { op = "add_link", from = { 3, 5 }, to = { 24, 5 }, cost = 2, crossing = "instant" }
  equal(served:edit("fort-v2", marsh, hop, { op = "remove_area", id = 0 }).ids, { 3, 6 })
  for cause, edit in pairs({
    ["no area 0"] = { op = "remove_area", id = 0 },
    ["no link 2"] = { op = "remove_link", id = 2 },
    ["already a link 5"] = { op = "add_link", id = 5, from = { 1, 1 }, to = { 2, 2 } },
    ["positive"] = { op = "add_area", polygon = marsh.polygon, cost = 0 },
  }) do
    local edits = { { op = "remove_link", id = 6 }, edit }
    served:refuses(400, cause, "POST", "/v1/worlds/fort-v2/edits", { edits = edits })
  end
  for _ = 1, 2 do
    local found = across(served, { filter = { weigh = { ["4"] = 3 } } })
    equal({ found.cost, found.links }, { 11, { { index = 1, id = 6 } } })
    local content = served:get("fort-v2", "/content")
    equal({ content.version, content.areas[2].id, content.links[3].crossing }, { 2, 3, "instant" })
    served:post("fort-v2", "/save")
    served:post("fort-v2", "/load")
  end
end)

server.test("a newer version is written only while it is needed", function()
  local served = server.start(server.folder("versions", "scene-areas-v1.json", "floors-v2.json"))
  for world, plain in pairs({ ["scene-areas-v1"] = 1, ["floors-v2"] = 2 }) do
    local id = served:edit(world, { op = "add_link", from = { 1, 1 }, to = { 3, 3 }, crossing = "manual" }).ids[1]
    equal(served:get(world, "/content").version, plain + 1)
    served:edit(world, { op = "remove_link", id = id })
    equal(served:get(world, "/content").version, plain)
  end
end)

check.finish()
