-- The FiveM resource under Lua 5.4, with stand-in natives, against the real server.
-- luacheck: std lua54
local check = require "check"
local encode = require "json_text"
local server = require "server"
local tool = require "tool"
local new_game = dofile((arg[0]:gsub("resource_test", "game")))
local test, equal, contains = server.test, check.equal, check.contains

local E, DELETE, ENTER, ESCAPE = 38, 178, 191, 200
local GREEN, BLUE, YELLOW = "0,255,0", "0,120,255", "255,255,0"
local ground, wall, roof = { 0, 0, 29, 3000, 3000, 30 }, { 1999.9, 990, 29, 2000.1, 1003, 32 },
  { 2002, 990, 33, 2020, 1010, 33.2 }
local token, folders = "a-token-for-this-test", 0

local function start(records)
  folders = folders + 1
  local folder = server.folder(tostring(folders))
  if records then tool.write(folders .. "/navmesh_data_20251001120000.json", encode(records)) end
  local cairn = server.start(folder, "--token-file", tool.write("token", token))
  cairn.headers = { Authorization = "Bearer " .. token }
  local game = new_game({ navmesh_url = cairn.url, navmesh_token = token }, { ground, wall, roof })
  local editor, guest = game:join({ ["navmesh.edit"] = true }), game:join({})
  editor.position, guest.position = { 2000, 1000, 31 }, { 2000, 1000, 31 }
  return game, editor, guest, cairn
end

local function start_scanned()
  local game, editor, guest, cairn = start()
  game:command(editor, "/setupzone 10 10 1.0 1.0")
  game:hear(editor, "The zone has 100 nodes")
  return game, editor, guest, cairn
end

local function drawn(player, colour)
  local found = {}
  for _, marker in ipairs(player.markers) do found[#found + 1] = marker.colour == colour and marker or nil end
  return found
end

-- From 4 to the west and 4 above, looking east and down.
local function aim(player, x, y) player.camera, player.turn = { x - 4, y, 34 }, { -45, 0, -90 } end

local function ask_path(game, player, ...)
  player.received["navmesh:pathResult"] = nil
  player.globals.TriggerServerEvent("navmesh:requestPath", ...)
  game:run(5)
  return table.unpack(player.received["navmesh:pathResult"], 1, 3)
end

test("/setupzone scans every storey with the client's rays, a frame's share at a time", function()
  local game, editor, _, cairn = start()
  game:command(editor, "/setupzone 12 10 5")
  game:hear(editor, "Scanned 160 nodes")
  local world = cairn:get("navmesh_data")
  equal({ world.nodes, world.components, world.unsaved }, { 160, 2, true })
  assert(next(editor.rays), "no ray was cast")
  for _, rays in pairs(editor.rays) do assert(rays <= 500) end
  game:command(editor, "/setupzone wide")
  game:hear(editor, "Use /setupzone")
  game:command(editor, "/setupzone 50 50 1 0.001")
  game:hear(editor, "The scan failed: the scan would have")
end)

test("nearby nodes and their links are drawn", function()
  local game, editor, guest = start_scanned()
  equal({ #drawn(editor, GREEN), #guest.markers }, { 76, 0 })
  assert(editor.lines > 200)
  game.convars.navmesh_node_colour = "10, 20, 300"
  game:run(1)
  equal(#drawn(editor, "10,20,255"), 76)
  editor.position = { 2100, 1000, 31 }
  game:run(1)
  equal({ #editor.markers, editor.lines }, { 0, 0 })
end)

test("any player or resource gets a path round the wall, or the reason why not", function()
  local game, _, guest, cairn = start_scanned()
  local waypoints, failure, details = ask_path(game, guest, 1997.5, 997.5, 31, 2002.5, 997.5, 31, "mine")
  equal({ waypoints[1], failure, details.tag }, { { x = 1997.5, y = 997.5, z = 30 }, nil, "mine" })
  assert(details.distance > 12 and #waypoints > 24 and math.type(waypoints[1].z) == "float")
  local exported
  game.server.globals.CreateThread(function() exported = game.exports.findPath(waypoints[1], waypoints[#waypoints]) end)
  game:run(3)
  equal(exported, { waypoints = waypoints, distance = details.distance })
  equal({ ask_path(game, guest, 0, 0, 0, 1, 1, 1) }, { nil, "an end is too far from the zone", {} })
  contains(select(2, ask_path(game, guest, 0 / 0, 0, 0, "x")), "six numbers")
  for _ = 1, 17 do guest.globals.TriggerServerEvent("navmesh:requestPath", 0, 0, 0, 1, 1, 1) end
  game:run(5)
  contains(cairn:expect(200, "GET", "/metrics"), '/path",code="200"} ' .. 3 + 16 .. "\n")
  game.convars.navmesh_token = "wrong"
  contains(select(2, ask_path(game, guest, 0, 0, 0, 1, 1, 1)), "token")
  cairn:stop()
  contains(select(2, ask_path(game, guest, 0, 0, 0, 1, 1, 1)), "cannot be reached")
end)

test("convars set a search's limits and its waypoints' spacing, and have it logged", function()
  local game, _, guest = start_scanned()
  local function ask(convar, value)
    game.convars[convar] = value
    local waypoints, failure = ask_path(game, guest, 1996.5, 997.5, 30, 1998.5, 997.5, 30)
    game.convars[convar] = nil
    return failure or #waypoints
  end
  equal({ ask("navmesh_waypoint_spacing", "0.25"), ask("navmesh_budget", "100000") }, { 9, 5 })
  equal(#game.console, 1)
  ask("navmesh_log_paths", 1)
  contains(game.console[2], "From 1996.5, 997.5, 30.0 to 1998.5, 997.5, 30.0: SUCCESS after ")
  contains(ask("navmesh_time_limit", "-1"), "time_limit")
  contains(ask("navmesh_time_limit", "soon"), "time_limit")
  game.convars.navmesh_budget = "1"
  contains(select(2, ask_path(game, guest, 1997.5, 997.5, 30, 2002.5, 997.5, 30)), "used up its iterations")
end)

test("a resource finds paths on any zone in the folder", function()
  local game, editor = start(server.chain(3))
  game.convars.navmesh_zone = "yard"
  game:command(editor, "/setupzone 4 4 1")
  game:hear(editor, "The zone has 16 nodes")
  local from, to, found = { x = 0, y = 0, z = 0 }, { x = 2, y = 0, z = 0 }, {}
  game.server.globals.CreateThread(function()
    found = { game.exports.findPath(from, to).error, game.exports.findPath(from, to, "navmesh_data").distance }
  end)
  game:run(5)
  equal(found, { "an end is too far from the zone", 2 })
end)

test("the console says at the start whether the path server is ready", function()
  local function first_line(game)
    game:run(3)
    return game.console[1]
  end
  contains(first_line((start())), "There is no zone navmesh_data yet")
  local game, _, _, cairn = start(server.chain(3))
  equal(first_line(game), "[navmesh] Ready, with the zone navmesh_data.")
  contains(cairn:expect(200, "GET", "/metrics"), "cairn_worlds_loaded 0\n")
  contains(first_line(new_game({ navmesh_url = cairn.url }, {})), "Not ready: ")
  contains(first_line(new_game({ navmesh_url = cairn.url:gsub("^http", "https") }, {})), "checks no https certificate")
end)

test("/testpath draws a path, and markers go when cleared or old", function()
  local game, _, guest = start_scanned()
  guest.position = { 1996.5, 997.5, 31 }
  game:command(guest, "/testpath")
  game:hear(guest, "Marked")
  guest.position = { 1998.5, 997.5, 31 }
  game:command(guest, "/testpath")
  game:hear(guest, "The path has 5 waypoints, and is 2.0 long")
  equal({ #drawn(guest, BLUE), #guest.markers }, { 5, 7 })
  game:command(guest, "/clearmarkers")
  equal(#guest.markers, 0)
  guest.globals.TriggerEvent("navmesh:drawDebugMarker", 1, 2, 3, 9, 8, 7, 1000, 1)
  game:run(30)
  equal(guest.markers, { { 1, 2, 3, colour = "9,8,7" } })
  game:run(40)
  equal(#guest.markers, 0)
end)

test("/editnodes adds and removes nodes, and other players see it", function()
  local game, editor, guest, cairn = start_scanned()
  game:command(guest, "/loadzone")
  game:hear(guest, "The zone has 100 nodes")
  local before = cairn:get("navmesh_data")
  game:command(editor, "/editnodes")
  aim(editor, 1999.6, 998)
  game:press(editor, E)
  local added = cairn:get("navmesh_data", "/content").nodes[101]
  assert(math.abs(added.Position.X - 1999.6) < 0.01 and added.Position.Z == 30)
  -- Two more are near enough, but behind the wall.
  equal({ #added.Connections, #drawn(guest, GREEN), editor.disabled[ESCAPE] }, { 4, 77, true })
  game:press(editor, DELETE)
  equal({ cairn:get("navmesh_data").arcs, #drawn(guest, GREEN) }, { before.arcs, 76 })
  game:press(editor, ESCAPE)
  game:press(editor, E)
  equal({ cairn:get("navmesh_data").nodes, editor.disabled }, { 100, {} })
end)

test("/editconnections links and parts two nodes", function()
  local game, editor = start_scanned()
  local function distance() return select(3, ask_path(game, editor, 1999.5, 997.5, 30, 2003.5, 997.5, 30)).distance end
  local function choose_both()
    aim(editor, 1999.5, 997.5)
    game:press(editor, E)
    editor.camera, editor.turn = { 2003.5, 997.5, 32 }, { -90, 0, 0 }
    game:press(editor, E)
    equal(#drawn(editor, YELLOW), 2)
  end
  local around = distance()
  game:command(editor, "/editconnections")
  game:press(editor, ENTER)
  game:hear(editor, "Choose two nodes")
  choose_both()
  game:press(editor, ENTER)
  equal(distance(), 4)
  choose_both()
  game:press(editor, ESCAPE)
  equal(#drawn(editor, YELLOW), 0)
  choose_both()
  game:press(editor, DELETE)
  equal(distance(), around)
  for _, expected in ipairs({ 4, around }) do
    choose_both()
    game:press(editor, ENTER)
    equal(distance(), expected)
  end
end)

test("an edit to a zone that has changed elsewhere is refused, and the zone is sent again", function()
  local game, editor, _, cairn = start_scanned()
  cairn:edit("navmesh_data", { op = "remove_node", id = 0 })
  game:command(editor, "/editnodes")
  aim(editor, 1997.5, 998.5)
  game:press(editor, DELETE)
  game:hear(editor, "has changed")
  game:hear(editor, "The zone has 99 nodes")
  game:press(editor, DELETE)
  equal(cairn:get("navmesh_data").nodes, 98)
end)

test("/savezone, /clearzone and /loadzone", function()
  local game, editor, guest, cairn = start()
  game:command(editor, "/loadzone")
  game:hear(editor, "not loaded: there is no world 'navmesh_data'")
  game:command(editor, "/setupzone 4 4 1")
  game:hear(editor, "The zone has 16 nodes")
  game:command(editor, "/savezone")
  game:hear(editor, "Saved as navmesh_data_")
  game:command(editor, "/clearzone")
  game:hear(editor, "The zone has 0 nodes")
  game:command(guest, "/loadzone")
  game:hear(guest, "The zone has 0 nodes")
  game:command(editor, "/loadzone")
  game:hear(guest, "The zone has 16 nodes")
  equal(#cairn:get("navmesh_data").saves, 1)
end)

test("a batch save arrives whole or not at all", function()
  local game, editor, _, cairn = start(server.chain(3))
  local function save(total, records)
    local send = editor.globals.TriggerServerEvent
    send("navmesh:startBatchSave", total)
    send("navmesh:saveZoneChunk", table.move(records, 1, 300, 1, {}))
    send("navmesh:saveZoneChunk", encode(table.move(records, 301, #records, 1, {})))
    send("navmesh:endBatchSave")
  end
  local records = server.chain(700)
  save(701, records)
  game:hear(editor, "Nothing was saved: 700 nodes arrived, not 701")
  records[650].Position = nil
  for _ = 1, 9 do
    save(700, records)
    game:hear(editor, "Nothing was saved: chunk 1:1: the key 'position' is missing")
  end
  equal(cairn:get("navmesh_data").nodes, 3)
  save(nil, server.chain(700))
  game:hear(editor, "The zone has 700 nodes")
  equal(#cairn:get("navmesh_data").saves, 2)
end)

test("a search ends while the game waits, and is asked for again while its zone loads", function()
  local game, _, guest = start(server.chain(3))
  local function ask(seconds)
    game.http_seconds, guest.received["navmesh:pathResult"] = seconds, nil
    guest.globals.TriggerServerEvent("navmesh:requestPath", 0, 0, 1, 2, 0, 1)
    game:run(2000)
    local _, failure, details = table.unpack(guest.received["navmesh:pathResult"], 1, 3)
    return failure or details.distance
  end
  local function whole_limit(_, _, body) return tonumber(body:match('"time_limit":%s*([%d.]+)')) or 5 end
  game:run(3)
  equal(ask(whole_limit), 2)
  game.convars.navmesh_time_limit = "30"
  equal({ ask(whole_limit), ask(whole_limit), #game.console }, { 2, 2, 2 })
  contains(game.console[2], "navmesh_time_limit counts as 4")
  local loading = 12
  equal(ask(function()
    loading = loading - 5
    return math.max(loading + 5, 0)
  end), 2)
  contains(ask(function() return 6 end), "did not answer within the game's 5 seconds")
end)

---@param route string What the address ends with.
---@param seconds number
---@return fun(method: string, url: string): number
local function slow(route, seconds) return function(_, url) return url:find(route .. "$") and seconds or 0 end end

test("a save that outlasts the game's patience is reported as it ends", function()
  local game, editor, _, cairn = start(server.chain(3))
  game.http_seconds = slow("/save", 8)
  game:command(editor, "/savezone")
  game:hear(editor, "Still saving")
  game:hear(editor, "Saved as navmesh_data_")
  game.http_seconds = slow("/end", 8)
  editor.exports.saveZone(server.chain(5))
  game:hear(editor, "The zone has 5 nodes")
  equal(#cairn:get("navmesh_data").saves, 3)
  game.http_seconds = slow("/save", 1000)
  game:command(editor, "/savezone")
  game:hear(editor, "not known whether")
end)

test("a scan goes on when an answer is lost", function()
  local game, editor = start()
  game.http_seconds = slow("/hits", 5)
  game:command(editor, "/setupzone 4 4 1")
  game:hear(editor, "The scan has ended")
  game:hear(editor, "The zone has 16 nodes")
end)

test("a large zone is sent within the game's limits, and a batch's end waits for its chunks", function()
  local game, editor, _, cairn = start()
  local records, send = server.chain(8000), editor.globals.TriggerServerEvent
  editor.exports.saveZone(records)
  game:hear(editor, "The zone has 8000 nodes")
  for _, total in ipairs({ 1500, false }) do
    local chain = server.chain(total or 1400)
    send("navmesh:startBatchSave", total or nil)
    for first = 1, #chain, 500 do
      local chunk = table.move(chain, first, first + 499, 1, {})
      editor.globals.TriggerLatentServerEvent("navmesh:saveZoneChunk", 50000, chunk)
    end
    send("navmesh:endBatchSave")
    game:hear(editor, "The zone has " .. #chain .. " nodes")
  end
  equal(#cairn:get("navmesh_data").saves, 3)
  check.raises("the player is dropped", send, "navmesh:saveZoneChunk", server.chain(12000))
end)

test("a shape test counts only once it is complete", function()
  local game, editor, _, cairn = start_scanned()
  local before, asked = cairn:get("navmesh_data", "/content"), 0
  function editor.shape_status()
    asked = asked + 1
    return asked % 50 < 2 and asked % 50 or 2
  end
  game:command(editor, "/setupzone 10 10 1.0 1.0")
  game:hear(editor, "The zone has 100 nodes")
  equal(cairn:get("navmesh_data", "/content"), before)

  function editor.shape_status() return 1 end
  game:command(editor, "/setupzone 4 4 1")
  game:hear(editor, "The scan failed: the game gave no result")
  game:command(editor, "/editnodes")
  aim(editor, 1999.6, 998)
  game:press(editor, E)
  equal(cairn:get("navmesh_data", "/content"), before)
end)

test("every change needs the permission", function()
  local game, _, guest, cairn = start(server.chain(3))
  local before = cairn:get("navmesh_data")
  for _, command in ipairs({ "/setupzone", "/clearzone", "/savezone" }) do
    game:command(guest, command)
    game:hear(guest, "navmesh.edit")
  end
  for _, event in ipairs({ "requestEdits", "startBatchSave", "saveZoneChunk", "endBatchSave", "rayHits",
    "raysFailed" }) do
    guest.globals.TriggerServerEvent("navmesh:" .. event, { { op = "clear" } }, before.revision)
    game:hear(guest, "navmesh.edit")
  end
  game:command(guest, "/loadzone")
  game:hear(guest, "The zone has 3 nodes")
  equal(cairn:get("navmesh_data"), before)
end)

test("a scan ends when its player starts another or leaves", function()
  local game, editor, _, cairn = start()
  for _ = 1, 10 do
    game:command(editor, "/setupzone 20 20")
    game:run(3)
  end
  game:drop(editor)
  game:run(30)
  contains(cairn:expect(200, "GET", "/metrics"),
    '{method="DELETE",route="/v1/worlds/{name}/scans/{id}",code="200"} 10\n')
  cairn:refuses(404, "unknown_world", "GET", "/v1/worlds/navmesh_data")
end)

check.finish()
