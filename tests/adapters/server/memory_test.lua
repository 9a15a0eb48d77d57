-- The limit on the memory of all worlds.
local check = require "check"
local server = require "server"
local tool = require "tool"
local test, equal = server.test, check.equal

local MEBIBYTE = 2 ^ 20
local query = { from = { 0, 0 }, to = { 199, 199 } }

--- Its worlds are small until a search takes room in them.
---@param name string
---@param side integer
---@param ... string|integer Options of the server.
---@return table
local function start_with_side(name, side, ...)
  local folder, row = server.folder(name), '"' .. ("0"):rep(side) .. '"'
  for world = 1, 12 do
    tool.write(("%s/%d.json"):format(name, world), '{"format": "cairn-grid", "width": ' .. side .. ', "height": '
      .. side .. ', "costs": [[5, 0, 1, 2]], "rows": [' .. (row .. ","):rep(side - 1) .. row .. "]}")
  end
  return server.start(folder, ...)
end

local function start(name, ...) return start_with_side(name, 200, ...) end

---@param cairn table
---@return table<string, true>
local function loaded(cairn)
  local names = {}
  for _, world in ipairs(cairn:expect(200, "GET", "/v1/worlds").worlds) do names[world.name] = world.loaded or nil end
  return names
end

test("the saved worlds that were used longest ago make room, and come back as they were", function()
  local cairn = start("full", "--max-memory", 6)
  local revision, cost = cairn:get("2").revision, cairn:post("2", "/path", query).cost
  for world = 3, 12 do
    cairn:post(world, "/path", query)
    cairn:get("1")
    assert(cairn:metric("cairn_worlds_memory_bytes") <= 6 * MEBIBYTE)
  end
  local kept = loaded(cairn)
  equal({ kept["1"], kept["12"], kept["11"], kept["2"], kept["3"] }, { true, true, true })
  assert(cairn:metric("cairn_worlds_evicted_total") >= 2)
  equal({ cairn:post("2", "/path", query).cost, cairn:get("2").revision }, { cost, revision })
  for world = 1, 12 do cairn:post(world, "/unload") end
  equal(cairn:metric("cairn_worlds_memory_bytes"), 0)
end)

test("a world that no file could bring back stays, whatever it takes", function()
  local cairn = start("kept", "--max-memory", 1)
  cairn:edit("1", { op = "set_cells", x = 0, y = 0, blocked = true })
  cairn:get("2")
  tool.write("kept/2.json", "{ half copied")
  server.wait_for("the file to be tried", function()
    cairn:get("2")
    return cairn:read("errors"):find("2.json:1")
  end)
  for world = 3, 6 do cairn:post(world, "/path", query) end
  equal(loaded(cairn), { ["1"] = true, ["2"] = true, ["6"] = true })
  local saved = cairn:post("1", "/save")
  cairn:get("3")
  equal(loaded(cairn)["1"], nil)
  local edited = cairn:post("1", "/edits", { revision = saved.revision, edits = {} })
  equal(edited.free_cells, 200 * 200 - 1)
end)

test("an edited world has a spare copy until it is saved, unless memory is short", function()
  local function growth(cairn)
    cairn:get("1")
    local one = cairn:metric("cairn_worlds_memory_bytes")
    for x = 0, 2 do cairn:edit("1", { op = "set_cells", x = x, y = 9, blocked = true }) end
    return math.floor(cairn:metric("cairn_worlds_memory_bytes") / one + 0.5), one
  end
  local roomy = start_with_side("roomy", 400)
  local copies, one = growth(roomy)
  equal(copies, 2)
  roomy:post("1", "/save")
  assert(roomy:metric("cairn_worlds_memory_bytes") < 1.5 * one)
  equal(growth(start_with_side("short", 400, "--max-memory", 1)), 1)
end)

test("the limit on one world holds for the folder, for what is sent and for what is saved", function()
  local folder = server.folder("one")
  local map = '<map orientation="hexagonal" width="100" height="100" tilewidth="8" tileheight="8"/>'
  tool.write("one/hexes.tmx", map)
  tool.write("one/yard.wkt", "POLYGON((0 0, 200 0, 200 200, 0 200, 0 0))")
  local cairn = server.start(folder, "--max-world-memory", 1)
  cairn:refuses(422, "--max-world-memory", "GET", "/v1/worlds/hexes")
  cairn:refuses(400, "--max-world-memory", "PUT", "/v1/worlds/sent/content?format=tmx", map)
  local walls = {}
  for at = 1, 150 do
    walls[#walls + 1] = { op = "add_obstacle", line = { { at, 0 }, { at, 200 } } }
    walls[#walls + 1] = { op = "add_obstacle", line = { { 0, at }, { 200, at } } }
  end
  cairn:post("yard", "/edits", { edits = walls })
  cairn:refuses(409, "the save would not open", "POST", "/v1/worlds/yard/save")
end)

check.finish()
