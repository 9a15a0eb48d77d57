-- What blue's player can do, in the map's units. The mouse, the keys and the autopilot all come here.
local Battle = require "battle"
local kinds = require "kinds"

---@class valley.Player
---@field battle valley.Battle
---@field selected table<valley.Unit, boolean>
---@field box? number[] The corners of a selection that is being dragged.
---@field flag? { x: number, y: number, tick: integer } The latest order.
---@field news string
local Player = {}
Player.__index = Player

local SAVE = "battle.save"

---@param battle valley.Battle
---@return valley.Player
function Player.new(battle) return setmetatable({ battle = battle, selected = {}, news = "" }, Player) end

---@param x number
---@param y number
function Player:press(x, y) self.box = { x, y, x, y } end

---@param x number
---@param y number
function Player:drag(x, y)
  if self.box then self.box[3], self.box[4] = x, y end
end

function Player:release()
  if not self.box then return end
  local x1, y1, x2, y2 = unpack(self.box)
  self.box, self.selected = nil, {}
  for _, unit in pairs(self.battle.state.units) do
    local kind = kinds[unit.kind]
    self.selected[unit] = kind.side == "blue"
      and math.abs(unit.x - (x1 + x2) / 2) <= math.abs(x2 - x1) / 2 + kind.radius
      and math.abs(unit.y - (y1 + y2) / 2) <= math.abs(y2 - y1) / 2 + kind.radius
  end
end

---@return integer[] agents
function Player:selection()
  return self.battle:army("blue", function(unit) return self.selected[unit] end)
end

---@param x number
---@param y number
function Player:order(x, y)
  self.battle:order(self:selection(), x, y)
  self.flag = { x = x, y = y, tick = self.battle.state.tick }
end

---@param file? string
function Player:save(file)
  local _, fault = love.filesystem.write(file or SAVE, self.battle:save())
  self.news = fault or "Saved"
end

---@param file? string
function Player:load(file)
  local loaded, result = pcall(function() return Battle.load(assert(love.filesystem.read(file or SAVE))) end)
  self.news = loaded and "Loaded" or "Not loaded: " .. tostring(result)
  if loaded then self.battle, self.selected, self.flag = result, {}, nil end
end

return Player
