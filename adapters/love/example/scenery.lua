-- Paints the map once. Cairn reads the same file for the ground that can be walked.
local graphics = love.graphics

---@class valley.Scenery
---@field width number
---@field height number
---@field canvas love.Canvas

local PIXELS = 24

---@param map string
---@param layer string
---@return number[][] polygons In cells.
local function polygons_of(map, layer)
  local tile, polygons = tonumber(map:match('tilewidth="(%d+)"')), {}
  local objects = map:match(' name="' .. layer .. '".-</objectgroup>') or ""
  for left, top, points in objects:gmatch(' x="(.-)" y="(.-)".-<polygon points="(.-)"') do
    local polygon = {}
    for x, y in points:gmatch("([^ ,]+),([^ ,]+)") do
      table.insert(polygon, (left + x) / tile)
      table.insert(polygon, (top + y) / tile)
    end
    polygons[#polygons + 1] = polygon
  end
  return polygons
end

---@param rgb integer
---@param alpha? number
local function ink(rgb, alpha)
  graphics.setColor(math.floor(rgb / 0x10000) / 255, math.floor(rgb / 0x100) % 0x100 / 255, rgb % 0x100 / 255, alpha)
end

---@param polygon number[]
---@param rgb integer
local function fill(polygon, rgb)
  ink(rgb)
  for _, triangle in ipairs(love.math.triangulate(polygon)) do graphics.polygon("fill", triangle) end
end

---@param polygon number[]
---@param rgb integer
---@param width number
---@param alpha? number
local function outline(polygon, rgb, width, alpha)
  ink(rgb, alpha)
  graphics.setLineWidth(width)
  graphics.polygon("line", polygon)
end

local random = love.math.newRandomGenerator(1)

---@param polygon number[]
---@param density number For each cell.
---@param draw fun(x: number, y: number) Called from the top down, so that what is nearer hides what is further.
local function scatter(polygon, density, draw)
  local spots = {}
  for _, corners in ipairs(love.math.triangulate(polygon)) do
    local x, y = corners[1], corners[2]
    local ax, ay, bx, by = corners[3] - x, corners[4] - y, corners[5] - x, corners[6] - y
    for _ = 1, math.abs(ax * by - ay * bx) / 2 * density + random:random() do
      local a, b = random:random(), random:random()
      if a + b > 1 then a, b = 1 - a, 1 - b end
      spots[#spots + 1] = { x + a * ax + b * bx, y + a * ay + b * by }
    end
  end
  table.sort(spots, function(first, second) return first[2] < second[2] end)
  for _, spot in ipairs(spots) do draw(spot[1], spot[2]) end
end

---@param rgb integer
---@param alpha number
---@param width number
---@param height number
---@return fun(x: number, y: number)
local function speck(rgb, alpha, width, height)
  return function(x, y)
    local size = 0.5 + random:random()
    ink(rgb, alpha)
    graphics.ellipse("fill", x, y, width * size, height * size, 16)
  end
end

---@param shades integer[] From its shaded side to its lit one.
---@return fun(x: number, y: number)
local function mound(shades)
  return function(x, y)
    local size = 0.55 + 0.4 * random:random()
    ink(0x10200c, 0.3)
    graphics.circle("fill", x + 0.3, y + 0.35, size, 16)
    for at, shade in ipairs(shades) do
      ink(shade)
      graphics.circle("fill", x - 0.13 * (at - 1), y - 0.16 * (at - 1), size * (1.3 - 0.3 * at), 16)
    end
  end
end

---In the order of painting: a layer's name, and how to paint one of its polygons.
---@type [string, fun(polygon: number[])][]
local COATS = {
  { "marsh", function(polygon)
    outline(polygon, 0x66814b, 1, 0.5)
    fill(polygon, 0x66814b)
    scatter(polygon, 0.35, speck(0x5b8f8a, 0.8, 0.55, 0.25))
    scatter(polygon, 1.2, speck(0x3c5a2e, 0.9, 0.04, 0.25))
  end },
  { "road", function(polygon)
    outline(polygon, 0xb5a56c, 0.6, 0.5)
    fill(polygon, 0xcbb27d)
    scatter(polygon, 1.5, speck(0xa88f5e, 0.6, 0.12, 0.07))
  end },
  { "ford", function(polygon) outline(polygon, 0xd9ce96, 1.1) end },
  { "water", function(polygon) outline(polygon, 0xd9ce96, 1.1) end },
  { "ford", function(polygon)
    fill(polygon, 0x8fc6cb)
    scatter(polygon, 0.9, speck(0xc9d3bd, 0.9, 0.22, 0.15))
  end },
  { "water", function(polygon)
    fill(polygon, 0x3f88b8)
    outline(polygon, 0x8fc6cb, 0.35)
    scatter(polygon, 0.3, speck(0xbfe3ee, 0.45, 0.45, 0.04))
  end },
  { "bridge", function(polygon)
    fill(polygon, 0xa67c4e)
    scatter(polygon, 1.5, speck(0x7a5634, 0.6, 0.03, 0.5))
    outline(polygon, 0x6b4a2c, 0.25)
  end },
  { "rocks", function(polygon)
    fill(polygon, 0x5f6468)
    scatter(polygon, 1.6, mound({ 0x6c7176, 0x8f9499, 0xb0b4b6 }))
  end },
  { "forest", function(polygon)
    fill(polygon, 0x244d2c)
    scatter(polygon, 1, mound({ 0x27592f, 0x35743a, 0x4f9147 }))
  end },
}

---@param map string The text of a Tiled map whose objects are polygons.
---@return valley.Scenery
return function(map)
  local width, height = map:match(' width="(%d+)" height="(%d+)"')
  width, height = assert(tonumber(width)), assert(tonumber(height))
  local canvas = graphics.newCanvas(width * PIXELS, height * PIXELS, { mipmaps = "auto" })
  canvas:renderTo(function()
    graphics.push("all")
    graphics.scale(PIXELS)
    graphics.setLineJoin("bevel")
    local meadow = { 0, 0, width, 0, width, height, 0, height }
    fill(meadow, 0x82ab5b)
    scatter(meadow, 0.06, speck(0xa3c06a, 0.13, 3, 2))
    scatter(meadow, 0.06, speck(0x5f9250, 0.13, 3, 2))
    scatter(meadow, 0.5, speck(0x5a8a45, 0.5, 0.04, 0.14))
    for _, coat in ipairs(COATS) do
      for _, polygon in ipairs(polygons_of(map, coat[1])) do coat[2](polygon) end
    end
    graphics.pop()
  end)
  return { width = width, height = height, canvas = canvas }
end
