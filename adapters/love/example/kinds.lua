-- The kinds of unit.

---@class valley.Kind
---@field side "blue"|"red"
---@field radius number
---@field speed number
---@field health number
---@field damage number Of one blow; there is one in each second.
---@field range number
---@field teleports? boolean

---@type table<string, valley.Kind>
return {
  soldier = { side = "blue", radius = 0.35, speed = 4, health = 10, damage = 1, range = 4 },
  rider = { side = "blue", radius = 0.55, speed = 6.5, health = 18, damage = 2, range = 2.5, teleports = true },
  giant = { side = "blue", radius = 1, speed = 3.2, health = 80, damage = 6, range = 3 },
  raider = { side = "red", radius = 0.35, speed = 4, health = 8, damage = 1, range = 4 },
  ogre = { side = "red", radius = 0.8, speed = 3, health = 50, damage = 4, range = 3 },
}
