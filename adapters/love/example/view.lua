-- Draws the battle as blue knows it, in the map's units.
local Battle = require "battle"
local kinds = require "kinds"

local graphics = love.graphics

---@class valley.View
---@field scenery valley.Scenery
---@field fog love.ImageData
---@field fog_image love.Image
local View = {}
View.__index = View

local COLOURS = { blue = { 0.22, 0.47, 0.95 }, red = { 0.86, 0.24, 0.2 } }

---@param scenery valley.Scenery
---@return valley.View
function View.new(scenery)
  local fog = love.image.newImageData(scenery.width / 2, scenery.height / 2)
  return setmetatable({ scenery = scenery, fog = fog, fog_image = graphics.newImage(fog) }, View)
end

---@param side "blue"|"red"
---@param light number
local function paint(side, light)
  local colour = COLOURS[side]
  graphics.setColor(colour[1] * light, colour[2] * light, colour[3] * light)
end

---@param battle valley.Battle
local function draw_portals(battle)
  graphics.setLineWidth(0.18)
  for _, portal in ipairs(Battle.PORTALS) do
    graphics.setColor(0.25, 0.1, 0.45, 0.8)
    graphics.circle("fill", portal.x, portal.y, 1.7, 24)
    graphics.setColor(0.85, 0.65, 1)
    for ring = 1, 3 do
      local turn = battle.state.tick / (8 * ring) + 2 * ring
      graphics.arc("line", "open", portal.x, portal.y, 0.5 * ring, turn, turn + 4.5, 16)
    end
  end
end

---@param battle valley.Battle
local function draw_buildings(battle)
  for _, id in ipairs(battle:known_buildings()) do
    local left, top, right, bottom = math.huge, math.huge, 0, 0
    for _, corner in ipairs(battle.belief:get_contour(id) or {}) do
      left, top = math.min(left, corner.x), math.min(top, corner.y)
      right, bottom = math.max(right, corner.x), math.max(bottom, corner.y)
    end
    local width, height, side = right - left, bottom - top, battle.state.owners[id]
    graphics.setColor(0, 0, 0, 0.3)
    graphics.rectangle("fill", left + 0.3, top + 0.35, width, height)
    graphics.setColor(0.88, 0.84, 0.74)
    graphics.rectangle("fill", left, top, width, height)
    paint(side, 0.55)
    graphics.rectangle("fill", left + 0.2, top + 0.2, width - 0.4, height - 0.4)
    paint(side, 0.8)
    graphics.rectangle("fill", left + 0.2, top + 0.2, width / 2 - 0.2, height - 0.4)
  end
end

---@param player valley.Player
local function draw_ways(player)
  local selection = player:selection()
  graphics.setColor(1, 1, 1, 0.4)
  graphics.setLineWidth(0.09)
  for at = 1, #selection, math.max(1, math.floor(#selection / 10)) do
    local path = player.battle.crowd:get_path(selection[at])
    for leg = 2, #path do
      local from, to = path[leg - 1], path[leg]
      if not from.link then graphics.line(from.x, from.y, to.x, to.y) end
    end
  end
end

---@param player valley.Player
---@param agent integer
---@param unit valley.Unit
local function draw_unit(player, agent, unit)
  local kind = kinds[unit.kind]
  local x, y, ahead_x, ahead_y = player.battle.crowd:get_position(agent)
  local radius, blow = kind.radius, unit.struck
  graphics.setColor(0, 0, 0, 0.25)
  graphics.circle("fill", x + 0.25 * radius, y + 0.3 * radius, radius, 12)
  if player.selected[unit] then graphics.setColor(1, 1, 0.85) else paint(kind.side, 0.35) end
  graphics.circle("fill", x, y, radius, 16)
  paint(kind.side, 0.5 + 0.5 * unit.health / kind.health)
  graphics.circle("fill", x, y, radius - 0.08, 16)
  graphics.setColor(0.98, 0.9, 0.75)
  graphics.circle("fill", x + 0.35 * radius * ahead_x, y + 0.35 * radius * ahead_y, 0.33 * radius, 8)
  local flown = blow and (player.battle.state.tick - blow.tick) / 14
  if not blow or flown > 0.75 then return end
  local way_x, way_y = blow.x - x, blow.y - y
  graphics.setColor(1, 0.93, 0.5)
  graphics.line(x + way_x * flown, y + way_y * flown, x + way_x * (flown + 0.25), y + way_y * (flown + 0.25))
end

---@param battle valley.Battle
function View:draw_fog(battle)
  self.fog:mapPixel(function(column, row)
    local unseen = battle:unseen_for(2 * column + 1, 2 * row + 1)
    return 0.04, 0.06, 0.12, unseen == math.huge and 0.55 or 0.25 * math.min(math.max(unseen - 0.4, 0), 1)
  end)
  self.fog_image:replacePixels(self.fog)
  graphics.setColor(1, 1, 1)
  graphics.draw(self.fog_image, 0, 0, 0, 2)
end

---@param player valley.Player
function View:draw(player)
  local battle, canvas = player.battle, self.scenery.canvas
  graphics.setLineStyle("rough")
  graphics.setColor(1, 1, 1)
  graphics.draw(canvas, 0, 0, 0, self.scenery.width / canvas:getWidth())
  draw_portals(battle)
  draw_buildings(battle)
  draw_ways(player)
  for _, agent in ipairs(battle.crowd:get_agents()) do
    local unit = battle.state.units[agent]
    if kinds[unit.kind].side == "blue" or battle:unseen_for(unit.x, unit.y) < 0.5 then
      draw_unit(player, agent, unit)
    end
  end
  self:draw_fog(battle)

  local flag, box = player.flag, player.box
  if flag then
    local age = (battle.state.tick - flag.tick) / Battle.TICKS
    graphics.setColor(1, 1, 1, 1 - age)
    graphics.circle("line", flag.x, flag.y, 0.5 + 2 * age, 24)
  end
  if box then
    graphics.setColor(1, 1, 1, 0.25)
    graphics.rectangle("fill", box[1], box[2], box[3] - box[1], box[4] - box[2])
  end
end

return View
