-- Draws the nodes near the player, their links, and debug markers.

---@alias Colour integer[] Red, green and blue, and optionally the opacity.

Drawing = {
  --- Nodes that an edit mode points out.
  highlights = {}, ---@type table<ZoneNode, Colour>
}

local SPHERE = 28
local NODE_SIZE, NODE_COLOUR, OPACITY = 0.2, { 0, 255, 0 }, 200
local LINK_LIFT = 0.8
local MAX_DRAWN_NODES, MAX_MARKERS = 120, 2000

local markers = {} ---@type { point: GamePoint, colour: Colour, size: number, ends: number }[]
local nearby = { nodes = {}, changes = 0, around = { x = 0, y = 0, z = 0 } }

---@param point GamePoint
---@param size number
---@param colour Colour
function Drawing.sphere(point, size, colour)
  DrawMarker(SPHERE, point.x, point.y, point.z, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, size, size, size,
    colour[1], colour[2], colour[3], colour[4] or OPACITY, false, false, 2, false, nil, nil, false)
end

---@param point GamePoint
---@param colour Colour
---@param size number
---@param milliseconds number
function Drawing.mark(point, colour, size, milliseconds)
  if #markers == MAX_MARKERS then table.remove(markers, 1) end
  markers[#markers + 1] = {
    point = { x = point.x + 0.0, y = point.y + 0.0, z = point.z + 0.0 },
    colour = colour, size = size + 0.0, ends = GetGameTimer() + milliseconds,
  }
end

function Drawing.clear_markers() markers = {} end

---@return Colour
local function node_colour()
  local colour = {}
  for channel in GetConvar("navmesh_node_colour", ""):gmatch("%d+") do
    colour[#colour + 1] = math.min(tonumber(channel) --[[@as integer]], 255)
  end
  return #colour >= 3 and colour or NODE_COLOUR
end

---@param player GamePoint
local function draw_nodes(player)
  if nearby.changes ~= Zone.changes or Zone.distance(player, nearby.around) > 0.5 then
    local nodes = Zone.nodes_near(player, GetConvarInt("navmesh_draw_distance", 5))
    nearby = { nodes = nodes, changes = Zone.changes, around = player }
  end
  local drawn, plain = {}, node_colour()
  for index = 1, math.min(#nearby.nodes, MAX_DRAWN_NODES) do
    local node = nearby.nodes[index]
    drawn[node] = true
    if not Drawing.highlights[node] then Drawing.sphere(node, NODE_SIZE, plain) end
    for id in pairs(node.links) do
      local other = Zone.nodes[id]
      if not (drawn[other] and other.links[node.id]) then
        DrawLine(node.x, node.y, node.z + LINK_LIFT, other.x, other.y, other.z + LINK_LIFT, 255, 255, 255, 220)
      end
    end
  end
  for node, colour in pairs(Drawing.highlights) do Drawing.sphere(node, NODE_SIZE * 1.5, colour) end
end

local function draw_markers()
  local now, kept = GetGameTimer(), {}
  for _, marker in ipairs(markers) do
    if marker.ends > now then
      kept[#kept + 1] = marker
      Drawing.sphere(marker.point, marker.size, marker.colour)
    end
  end
  markers = kept
end

CreateThread(function()
  while true do
    if Zone.revision then draw_nodes(GetEntityCoords(PlayerPedId())) end
    draw_markers()
    Wait((Zone.revision or #markers > 0) and 0 or 250)
  end
end)

RegisterNetEvent("navmesh:drawDebugMarker", function(x, y, z, red, green, blue, milliseconds, size)
  local colour = { math.floor(red or 255), math.floor(green or 0), math.floor(blue or 0) }
  Drawing.mark({ x = x, y = y, z = z }, colour, size or 0.5, milliseconds or 5000)
end)
