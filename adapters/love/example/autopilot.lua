-- Plays blue for `--frames`, and says how it went.
local Battle = require "battle"

local autopilot = {}

local SAVE = "autopilot.save"

---@param player valley.Player
---@param box number[]
---@param x number
---@param y number
local function send(player, box, x, y)
  player:press(box[1], box[2])
  player:drag(box[3], box[4])
  player:release()
  player:order(x, y)
end

---By frame.
---@type table<integer, fun(player: valley.Player)>
local moves = {
  -- The road is the best way, until they see the stockade beyond the bridge.
  [10] = function(player) send(player, { 0, 8, 30, 32 }, 68, 20) end,
  [40] = function(player) send(player, { 0, 33, 16, 44 }, 79, 7) end,
  [150] = function(player) player.battle:build(31, 16) end,
  [200] = function(player) player.battle:build(12, 22) end,
  [260] = function(player) player.battle:build(7, 26) end,
  [600] = function(player) player:save(SAVE) end,
  [601] = function(player) player:load(SAVE) end,
  [620] = function(player) send(player, { 0, 8, 60, 32 }, 70, 34) end,
  [900] = function(player) player.battle:build(31, 16) end,
  [2400] = function(player) send(player, { 0, 0, 96, 56 }, Battle.CAMP.x - 4, Battle.CAMP.y) end,
}

---@param player valley.Player
---@param frame integer
function autopilot.play(player, frame)
  if moves[frame] then moves[frame](player) end
end

---@param player valley.Player
---@return string
function autopilot.report(player)
  local battle = player.battle
  local lines = {
    "ticks " .. battle.state.tick,
    "blue " .. #battle:army("blue"),
    "red " .. #battle:army("red"),
    "at_camp " .. #battle:army("blue", function(unit)
      return (unit.x - Battle.CAMP.x) ^ 2 + (unit.y - Battle.CAMP.y) ^ 2 < 16 ^ 2
    end),
    "known_buildings " .. #battle:known_buildings(),
    "news " .. player.news,
  }
  for event, count in pairs(battle.state.events) do lines[#lines + 1] = event .. " " .. count end
  table.sort(lines)
  return table.concat(lines, "\n")
end

return autopilot
