-- The strip under the map: the armies, the keys, and what the latest ticks cost.
local graphics = love.graphics

local panel = { HEIGHT = 54 }

local KEPT = 180
local KEYS = "Drag: select     Right click: send     B: build or pull down     F5: save     F9: load"

---In milliseconds, the oldest first.
---@type number[]
local costs = {}

---@param milliseconds number
function panel.note_cost(milliseconds)
  if #costs == KEPT then table.remove(costs, 1) end
  costs[#costs + 1] = milliseconds
end

---@param player valley.Player
function panel.draw(player)
  local width, height = graphics.getDimensions()
  local top, sum, worst = height - panel.HEIGHT, 0, 0
  graphics.setColor(0.45, 0.8, 0.55)
  for at, cost in ipairs(costs) do
    sum, worst = sum + cost, math.max(worst, cost)
    graphics.rectangle("fill", width - 16 - KEPT + at, height - 8, 1, -math.min(10 * cost, 40))
  end

  local blue, red = #player.battle:army("blue"), #player.battle:army("red")
  local news = red == 0 and "The valley is yours" or blue == 0 and "The valley is lost" or player.news
  graphics.setColor(0.95, 0.95, 0.9)
  graphics.print(("Blue %d     Red %d     %s"):format(blue, red, news), 16, top + 9)
  graphics.printf(("A tick takes %.2f ms"):format(sum / math.max(#costs, 1)), 0, top + 9, width - KEPT - 28, "right")
  graphics.setColor(0.62, 0.66, 0.72)
  graphics.print(KEYS, 16, top + 29)
  graphics.printf(("At worst %.2f ms"):format(worst), 0, top + 29, width - KEPT - 28, "right")
end

return panel
