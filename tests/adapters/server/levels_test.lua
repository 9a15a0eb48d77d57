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

check.finish()
