-- The game's rules, and all of its pathfinding. Nothing here needs LÖVE.
local buffer = require "string.buffer"
local kinds = require "kinds"
local pathfinder = require "pathfinder"

---@class valley.Unit
---@field kind string
---@field health number
---@field x number
---@field y number
---@field cost number Of the ground under it.
---@field struck? { x: number, y: number, tick: integer } Where its latest blow fell.

---What Cairn does not keep.
---@class valley.State
---@field tick integer
---@field units table<integer, valley.Unit> By agent.
---@field owners table<integer, "blue"|"red"> By obstacle.
---@field events table<string, integer> How many of each the crowd has given.
---@field seen table<integer, integer> By square of the fog: the tick in which blue last saw it.

---@class valley.Battle
---@field world pathfinder.Mesh
---@field crowd pathfinder.Crowd
---@field belief pathfinder.Belief What blue knows of the buildings.
---@field state valley.State
---@field places number[]
local Battle = {
  TICKS = 60,
  SIGHT = 10,
  CAMP = { x = 85, y = 27 },
  PORTALS = { { x = 8, y = 47 }, { x = 83, y = 8 } },
}
Battle.__index = Battle

local PORTAL_TAG = 1
local POSTS = { { x = 72, y = 22 }, { x = 76, y = 34 }, Battle.CAMP }
local STOCKADE = { { 57.5, 9, 59, 19 }, { 53.5, 9, 57.5, 10.5 }, { 53, 17.5, 57.5, 19 }, { 88, 24, 92, 30 } }

---@param map string The text of a Tiled map.
---@return valley.Battle
function Battle.new(map)
  local world = pathfinder.open("valley.tmx", {
    bytes = map,
    as = "mesh",
    walls = { "water", "forest", "rocks" },
    costs = "cost",
  }) --[[@as pathfinder.Mesh]]
  local near, far = Battle.PORTALS[1], Battle.PORTALS[2]
  world:add_link(near.x, near.y, far.x, far.y, true, 1, { crossing = "instant", tags = { PORTAL_TAG } })
  world:rebuild()
  world:prepare()

  local state = { tick = 0, units = {}, owners = {}, events = {}, seen = {} }
  local self = setmetatable({ world = world, state = state, places = {} }, Battle)
  -- Blue knows the map, but not what red then builds.
  self.crowd, self.belief = world:new_crowd(), world:new_belief({ informed = true })
  for _, box in ipairs(STOCKADE) do state.owners[assert(world:add_obstacle({ box = box }))] = "red" end
  world:rebuild()
  self:muster("soldier", 240, 4, 15, 16)
  self:muster("rider", 40, 3, 34, 8)
  self:muster("giant", 6, 22, 11, 2)
  self:muster("raider", 120, 74, 21, 10)
  self:muster("ogre", 4, 70, 30, 1)
  return self
end

---Adds units in rows.
---@param name string
---@param count integer
---@param left number
---@param top number
---@param columns integer
function Battle:muster(name, count, left, top, columns)
  local kind = kinds[name]
  local is_blue = kind.side == "blue"
  local options = {
    radius = kind.radius,
    speed = kind.speed,
    acceleration = 20,
    priority = kind.radius,
    filter = { exclude = kind.teleports and {} or { PORTAL_TAG } },
    belief = is_blue and self.belief,
    scanner = is_blue and pathfinder.new_scanner({ "radius", range = Battle.SIGHT }),
  }
  for at = 0, count - 1 do
    local spacing = 2.6 * kind.radius
    local x, y = left + at % columns * spacing, top + math.floor(at / columns) * spacing
    self.state.units[self.crowd:add(x, y, options)] = { kind = name, health = kind.health, x = x, y = y, cost = 1 }
  end
end

---@param side "blue"|"red"
---@param wanted? fun(unit: valley.Unit): boolean
---@return integer[] agents
function Battle:army(side, wanted)
  local agents = {}
  for _, agent in ipairs(self.crowd:get_agents()) do
    local unit = self.state.units[agent]
    if kinds[unit.kind].side == side and (not wanted or wanted(unit)) then agents[#agents + 1] = agent end
  end
  return agents
end

---@param agents integer[]
---@param x number
---@param y number
function Battle:order(agents, x, y)
  if #agents > 0 then self.crowd:set_group_goal(agents, { x = x, y = y, snap = true }) end
end

---Builds a house of blue's, or pulls down the one that stands there. Whoever is under a new one walks out.
---@param x number
---@param y number
function Battle:build(x, y)
  local id = self.world:find_obstacles(x, y, 0)[1]
  if id and self.state.owners[id] == "blue" then
    self.world:remove(id)
    self.state.owners[id] = nil
  elseif not id and self.world:is_walkable(x, y) then
    id = assert(self.world:add_obstacle({ box = { x - 1.5, y - 1.5, x + 1.5, y + 1.5 } }))
    self.state.owners[id] = "blue"
  else
    return
  end
  self.belief:learn(id)
end

---@return integer[] ids Of the buildings that blue knows of.
function Battle:known_buildings()
  local ids = {}
  for _, id in ipairs(self.belief:find_obstacles(0, 0)) do
    if self.state.owners[id] then ids[#ids + 1] = id end
  end
  return ids
end

---The fog has a square for each 2 by 2 cells.
---@param x number
---@param y number
---@return integer
local function square_at(x, y) return math.floor(y / 2) * 1024 + math.floor(x / 2) end

---@param x number
---@param y number
---@return number seconds Since blue saw the place; infinite if it never has.
function Battle:unseen_for(x, y)
  return (self.state.tick - (self.state.seen[square_at(x, y)] or -math.huge)) / Battle.TICKS
end

---@param unit valley.Unit
function Battle:lift_fog(unit)
  for dy = -Battle.SIGHT, Battle.SIGHT, 2 do
    local reach = math.sqrt(Battle.SIGHT ^ 2 - dy ^ 2)
    for square = square_at(unit.x - reach, unit.y + dy), square_at(unit.x + reach, unit.y + dy) do
      self.state.seen[square] = self.state.tick
    end
  end
end

---Costs choose the path. That they also slow a unit is the game's rule.
---@param agent integer
---@param unit valley.Unit
function Battle:feel_ground(agent, unit)
  local cost = select(4, self.world:polygon_at(unit.x, unit.y)) or 1
  if cost == unit.cost then return end
  unit.cost = cost
  self.crowd:configure(agent, { speed = kinds[unit.kind].speed / cost })
end

---@param unit valley.Unit
function Battle:strike(unit)
  local kind = kinds[unit.kind]
  if unit.struck and self.state.tick - unit.struck.tick < Battle.TICKS then return end
  for _, agent in ipairs(self.crowd:find_near(unit.x, unit.y, kind.range)) do
    local foe = self.state.units[agent]
    if kinds[foe.kind].side ~= kind.side then
      unit.struck = { x = foe.x, y = foe.y, tick = self.state.tick }
      foe.health = foe.health - kind.damage
      if foe.health <= 0 then
        self.crowd:remove(agent)
        self.state.units[agent] = nil
      end
      return
    end
  end
end

---Red walks from post to post, and falls on whoever comes near its camp.
function Battle:command_red()
  local red = self:army("red")
  for _, agent in ipairs(self.crowd:find_near(Battle.CAMP.x, Battle.CAMP.y, 18)) do
    local unit = self.state.units[agent]
    if kinds[unit.kind].side == "blue" then return self:order(red, unit.x, unit.y) end
  end
  local post = POSTS[math.floor(self.state.tick / (9 * Battle.TICKS)) % #POSTS + 1]
  self:order(red, post.x, post.y)
end

---One tick.
function Battle:update()
  local state = self.state
  state.tick = state.tick + 1
  if state.tick % (3 * Battle.TICKS) == 30 then self:command_red() end
  self.world:rebuild(4)
  self.crowd:update(1 / Battle.TICKS)
  for _, event in self.crowd.poll, self.crowd do state.events[event] = (state.events[event] or 0) + 1 end

  local places, count, stride = self.crowd:get_positions(self.places)
  for at = 0, count - 1 do
    local agent = places[at * stride + 1] --[[@as integer]]
    local unit = state.units[agent]
    if unit then unit.x, unit.y = places[at * stride + 2], places[at * stride + 3] end
    -- Each takes its turn in one tick of twelve.
    if unit and (at + state.tick) % 12 == 0 then
      if kinds[unit.kind].side == "blue" then self:lift_fog(unit) end
      self:feel_ground(agent, unit)
      self:strike(unit)
    end
  end
end

---@return string
function Battle:save()
  return buffer.encode({ crowd = self.crowd:save(), world = self.world:bake(), state = self.state })
end

---Raises an error if the bytes are damaged.
---@param bytes string
---@return valley.Battle
function Battle.load(bytes)
  local saved = buffer.decode(bytes) --[[@as { crowd: string, world: string, state: valley.State }]]
  local world = pathfinder.load(saved.world) --[[@as pathfinder.Mesh]]
  local self = setmetatable({ world = world, state = saved.state, places = {} }, Battle)
  self.crowd = world:load_crowd(saved.crowd)
  local blue = self:army("blue")[1]
  self.belief = blue and self.crowd:get_belief(blue) or world:new_belief()
  return self
end

return Battle
