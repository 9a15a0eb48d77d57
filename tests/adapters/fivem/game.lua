-- A stand-in for FiveM: a server and its clients, each with globals of its own, that run the resource's scripts.
-- Its HTTP requests are real. Like the game, it is strict about floats, and gives no body with an error. It has
-- the game's limits too: those of HttpScriptFunctions.cpp, ServerEventPacketHandler.cpp and
-- ReassembledEventPacketHandler.cpp in FiveM's source.
-- luacheck: std lua54
local check = require "check"
local encode = require "json_text"
local json = require "json"
local server = require "server"

local resource = os.getenv("CAIRN_SOURCE") .. "/adapters/fivem/"
local FRAME_MILLISECONDS, HTTP_SECONDS, MAX_PLAIN_EVENT_BYTES = 16, 5, 8192
local LATENT_BYTES_PER_SECOND = 75 * 2047
local PLAIN_LIMITS = { events = { rate = 50, burst = 200 }, bytes = { rate = 128 * 1024, burst = 384 * 1024 } }

local Game = {}
Game.__index = Game

local function copy(value)
  if type(value) ~= "table" then return value end
  local result = {}
  for key, item in pairs(value) do result[key] = copy(item) end
  return result
end

local function floats(count, ...)
  for index = 1, count do assert(math.type((select(index, ...))) == "float", "argument " .. index .. " is no float") end
end

local function single(number) return (string.unpack("f", string.pack("f", number))) end
local function vector(v) return { x = single(v[1]), y = single(v[2]), z = single(v[3]) } end

local function resume(thread, ...)
  local ran, failure = coroutine.resume(thread, ...)
  if not ran then error(debug.traceback(thread, failure), 0) end
end

function Game:after(frames, run) table.insert(self.queue, { frame = self.frame + frames, run = run }) end

local function dispatch(side, name, sender, arguments)
  if sender and not side.networked[name] then return end
  for _, handler in ipairs(side.handlers[name] or {}) do
    side.globals.source = sender or arguments.source
    resume(coroutine.create(handler), table.unpack(arguments, 1, #arguments))
    side.globals.source = nil
  end
end

local function frames_in(seconds) return math.ceil(seconds * 1000 / FRAME_MILLISECONDS) end

-- About what MessagePack makes of it.
local function size_of(value)
  if type(value) == "string" then return #value + 1 end
  if type(value) ~= "table" then return math.type(value) == "float" and 9 or 2 end
  local size = 1
  for key, item in pairs(value) do size = size + (type(key) == "string" and size_of(key) or 0) + size_of(item) end
  return size
end

function Game:send(side, name, sender, frames, ...)
  local arguments = { table.unpack(copy({ ... }), 1, select("#", ...)) }
  self:after(frames, function()
    if side.received then side.received[name] = arguments end
    dispatch(side, name, sender, arguments)
  end)
end

-- Events of one player, in both directions, share what the server takes from that player.
function Game:send_latent(player, side, name, sender, rate, ...)
  assert(rate <= LATENT_BYTES_PER_SECOND, name .. " is sent faster than the game takes it")
  local start = math.max(self.frame, player.latent_until or 0)
  player.latent_until = start + frames_in(size_of({ ... }) / LATENT_BYTES_PER_SECOND)
  local arrival = math.max(player.latent_until, self.frame + frames_in(size_of({ ... }) / rate))
  self:send(side, name, sender, arrival - self.frame + 1, ...)
end

function Game:limit_plain_event(player, bytes)
  for kind, amount in pairs({ events = 1, bytes = bytes }) do
    local limit = PLAIN_LIMITS[kind]
    local bucket = player.buckets[kind] or { left = limit.burst, frame = self.frame }
    local earned = limit.rate * (self.frame - bucket.frame) * FRAME_MILLISECONDS / 1000
    player.buckets[kind] = { left = math.min(limit.burst, bucket.left + earned) - amount, frame = self.frame }
    assert(player.buckets[kind].left >= 0, "the player is dropped for too many " .. kind)
  end
end

-- A test makes the path server slow by setting `http_seconds(method, url, body)`. The work is done when that time
-- is over, whether or not the game still waits.
function Game:perform_http(url, done, method, body, headers)
  local seconds = self.http_seconds and self.http_seconds(method, url, body) or 0
  local too_slow = seconds >= HTTP_SECONDS
  if too_slow then
    self:after(frames_in(HTTP_SECONDS), function()
      done(0, nil, {}, "Callback aborted - CURL error code 42 (Operation was aborted by an application callback)")
    end)
  end
  self:after(math.max(1, frames_in(seconds)), function()
    local status, text = server.fetch(method, url, body ~= "" and body or nil, headers)
    if too_slow then return end
    if status >= 200 and status < 400 then return done(status, text, {}) end
    done(status, nil, {},
      status == 0 and "Failed to connect - CURL error code 7" or ("HTTP %d: %s"):format(status, text))
  end)
end

function Game:new_side()
  local side = { handlers = {}, networked = {}, globals = setmetatable({}, { __index = _G }) }
  local globals = side.globals
  globals.json = { encode = encode, decode = json.decode }
  function globals.AddEventHandler(name, handler)
    side.handlers[name] = side.handlers[name] or {}
    table.insert(side.handlers[name], handler)
  end
  function globals.RegisterNetEvent(name, handler)
    side.networked[name] = true
    globals.AddEventHandler(name, handler)
  end
  function globals.TriggerEvent(name, ...) dispatch(side, name, nil, { ... }) end
  function globals.CreateThread(run) self:after(1, function() resume(coroutine.create(run)) end) end
  function globals.Wait(milliseconds)
    local thread = coroutine.running()
    self:after(math.max(1, milliseconds // FRAME_MILLISECONDS), function() resume(thread) end)
    coroutine.yield()
  end
  function globals.GetGameTimer() return self.frame * FRAME_MILLISECONDS end
  function globals.GetConvar(name, preset) return self.convars[name] or preset end
  globals.GetConvarInt = globals.GetConvar
  return side
end

local function run_scripts(side, entry)
  local manifest = {}
  local recorder = setmetatable({}, { __index = function(_, key) return function(value) manifest[key] = value end end })
  assert(loadfile(resource .. "fxmanifest.lua", "t", recorder))()
  check.equal({ manifest.fx_version, manifest.game, manifest.lua54 }, { "cerulean", "gta5", "yes" })
  for _, scripts in ipairs({ manifest.shared_scripts, manifest[entry] }) do
    for _, script in ipairs(scripts) do assert(loadfile(resource .. script, "t", side.globals))() end
  end
end

function Game:start_server()
  self.server = self:new_side()
  local globals = self.server.globals
  function globals.TriggerClientEvent(name, player, ...)
    assert(name == "navmesh:pathResult" or size_of({ ... }) <= MAX_PLAIN_EVENT_BYTES, name .. " should be latent")
    self:send(self.players[player], name, 65535, 1, ...)
  end
  function globals.TriggerLatentClientEvent(name, player, ...)
    self:send_latent(self.players[player], self.players[player], name, 65535, ...)
  end
  function globals.IsPlayerAceAllowed(player, ace) return self.players[tonumber(player)].aces[ace] end
  function globals.print(line) table.insert(self.console, line) end
  function globals.exports(name, run) self.exports[name] = run end
  function globals.PerformHttpRequest(...) self:perform_http(...) end
  globals.promise = { new = function() return { resolve = function(made, value) resume(made.waiter, value) end } end }
  globals.Citizen = { Await = function(made)
    made.waiter = coroutine.running()
    return coroutine.yield()
  end }
  run_scripts(self.server, "server_scripts")
end

-- Against the outsides of boxes, in single precision.
function Game:raycast(from, to)
  local nearest, normal = math.huge, nil
  for _, box in ipairs(self.boxes) do
    local enter, leave, face = -math.huge, math.huge, nil
    for axis = 1, 3 do
      local step = to[axis] - from[axis]
      local low, high = (box[axis] - from[axis]) / step, (box[axis + 3] - from[axis]) / step
      if math.min(low, high) > enter then
        enter, face = math.min(low, high), { 0, 0, 0 }
        face[axis] = step > 0 and -1 or 1
      end
      leave = math.min(leave, math.max(low, high))
    end
    if enter >= 0 and enter <= math.min(leave, 1) and enter < nearest then nearest, normal = enter, face end
  end
  if not normal then return 2, 0, vector({ 0, 0, 0 }), vector({ 0, 0, 0 }) end
  local point = {}
  for axis = 1, 3 do point[axis] = from[axis] + (to[axis] - from[axis]) * nearest end
  return 2, 1, vector(point), vector(normal)
end

local function add_natives(game, player)
  local globals = player.globals
  function globals.PlayerPedId() return 7 end
  function globals.GetEntityCoords() return vector(player.position) end
  function globals.GetGameplayCamCoord() return vector(player.camera) end
  function globals.GetGameplayCamRot() return vector(player.turn) end
  function globals.StartExpensiveSynchronousShapeTestLosProbe(x1, y1, z1, x2, y2, z2)
    floats(6, x1, y1, z1, x2, y2, z2)
    player.rays[game.frame] = (player.rays[game.frame] or 0) + 1
    return { game:raycast({ single(x1), single(y1), single(z1) }, { single(x2), single(y2), single(z2) }) }
  end
  -- A test sets `shape_status()` to have some end with 0, as invalid, or 1, as pending.
  function globals.GetShapeTestResult(test)
    local status = player.shape_status and player.shape_status() or 2
    test.invalid = test.invalid or status == 0
    if status == 2 and not test.invalid then return table.unpack(test) end
    return test.invalid and 0 or 1, game.frame % 2, vector({ 1, 2, 3 }), vector({ 0, 0, 1 })
  end
  function globals.DisableControlAction(_, control) player.disabled[control] = true end
  function globals.IsDisabledControlJustPressed(_, control) return player.key == control end
  globals.IsDisabledControlJustReleased = globals.IsDisabledControlJustPressed
  function globals.DrawMarker(_, x, y, z, ...)
    floats(12, x, y, z, ...)
    table.insert(player.markers, { x, y, z, colour = table.concat({ ... }, ",", 10, 12) })
  end
  function globals.DrawLine(...)
    floats(6, ...)
    player.lines = player.lines + 1
  end
  function globals.DrawRect(...) floats(4, ...) end
end

function Game:join(aces)
  local player, id = self:new_side(), #self.players + 1
  self.players[id] = player
  player.id, player.aces, player.commands, player.chat, player.received, player.rays = id, aces, {}, {}, {}, {}
  player.position, player.camera, player.turn = { 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 }
  local globals = player.globals
  player.buckets, player.exports = {}, {}
  function globals.TriggerServerEvent(name, ...)
    self:limit_plain_event(player, size_of({ name, ... }))
    self:send(self.server, name, id, 1, ...)
  end
  function globals.TriggerLatentServerEvent(name, ...) self:send_latent(player, self.server, name, id, ...) end
  function globals.exports(name, run) player.exports[name] = run end
  function globals.RegisterCommand(name, run) player.commands[name] = run end
  globals.AddEventHandler("chat:addMessage", function(message) table.insert(player.chat, message.args[2]) end)
  add_natives(self, player)
  run_scripts(player, "client_scripts")
  return player
end

function Game:drop(player) dispatch(self.server, "playerDropped", nil, { "Exiting", source = player.id }) end

function Game:run(frames)
  for _ = 1, frames do
    self.frame = self.frame + 1
    for _, player in ipairs(self.players) do player.markers, player.lines, player.disabled = {}, 0, {} end
    local queue = self.queue
    self.queue = {}
    for _, item in ipairs(queue) do
      if item.frame > self.frame then table.insert(self.queue, item) end
    end
    for _, item in ipairs(queue) do
      if item.frame <= self.frame then item.run() end
    end
    for _, player in ipairs(self.players) do player.key = nil end
  end
end

-- Runs until the player is told this.
function Game:hear(player, text)
  for _ = 1, frames_in(200) do
    for index, line in ipairs(player.chat) do
      if line:find(text, 1, true) then
        table.remove(player.chat, index)
        return self:run(20)
      end
    end
    self:run(1)
  end
  error("expected '" .. text .. "' in: " .. table.concat(player.chat, " | "), 2)
end

function Game:command(player, line)
  local words = {}
  for word in line:gmatch("%S+") do words[#words + 1] = word end
  player.commands[table.remove(words, 1):sub(2)](0, words)
  self:run(1)
end

function Game:press(player, control)
  player.key = control
  self:run(10)
end

-- `boxes` are the world: the low x, y and z of each, and then the high ones.
return function(convars, boxes)
  local game = setmetatable(
    { frame = 0, queue = {}, players = {}, exports = {}, console = {}, convars = convars, boxes = boxes }, Game)
  game:start_server()
  return game
end
