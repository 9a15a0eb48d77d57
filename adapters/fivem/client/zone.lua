-- The client's copy of the zone, for drawing and aiming.

---@class ZoneNode: GamePoint
---@field id integer
---@field links table<integer, boolean>

Zone = {
  nodes = {}, ---@type table<integer, ZoneNode>
  --- The server's; nil until a zone is loaded.
  revision = nil, ---@type number?
  next_id = 0,
  --- Grows whenever the copy changes.
  changes = 0,
}

local CELL_SIZE = 8
local cells = {} ---@type table<string, table<ZoneNode, boolean>>

---@param text string
function Zone.notify(text) TriggerEvent("chat:addMessage", { args = { "navmesh", text } }) end

---@param a GamePoint
---@param b GamePoint
---@return number
function Zone.distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2) end

---@param node ZoneNode
---@return table<ZoneNode, boolean>
local function cell_of(node)
  local key = math.floor(node.x / CELL_SIZE) .. "," .. math.floor(node.y / CELL_SIZE)
  cells[key] = cells[key] or {}
  return cells[key]
end

---@param id number
---@param x number
---@param y number
---@param z number
---@param links table<integer, boolean>
local function place(id, x, y, z, links)
  -- Natives misread an integer where they expect a float.
  local node = { id = math.floor(id), x = x + 0.0, y = y + 0.0, z = z + 0.0, links = links }
  Zone.nodes[node.id], cell_of(node)[node] = node, true
  Zone.next_id = math.max(Zone.next_id, node.id + 1)
end

--- Those within a distance, the nearest first.
---@param point GamePoint
---@param reach number
---@return ZoneNode[]
function Zone.nodes_near(point, reach)
  local found, distances = {}, {}
  for column = math.floor((point.x - reach) / CELL_SIZE), math.floor((point.x + reach) / CELL_SIZE) do
    for row = math.floor((point.y - reach) / CELL_SIZE), math.floor((point.y + reach) / CELL_SIZE) do
      for node in pairs(cells[column .. "," .. row] or {}) do
        distances[node] = Zone.distance(node, point)
        if distances[node] <= reach then found[#found + 1] = node end
      end
    end
  end
  table.sort(found, function(a, b)
    return distances[a] < distances[b] or (distances[a] == distances[b] and a.id < b.id)
  end)
  return found
end

---@param edit table
---@param new_id fun(): number
---@return boolean known Whether the client can make such an edit itself.
local function apply(edit, new_id)
  if edit.op == "add_node" then
    place(new_id(), edit.position[1], edit.position[2], edit.position[3] or 0, {})
  elseif edit.op == "remove_node" and Zone.nodes[edit.id] then
    cell_of(Zone.nodes[edit.id])[Zone.nodes[edit.id]], Zone.nodes[edit.id] = nil, nil
    for _, node in pairs(Zone.nodes) do node.links[edit.id] = nil end
  elseif (edit.op == "add_edge" or edit.op == "remove_edge") and Zone.nodes[edit.from] and Zone.nodes[edit.to] then
    local linked = edit.op == "add_edge" or nil
    Zone.nodes[edit.from].links[edit.to] = linked
    if edit.two_way ~= false then Zone.nodes[edit.to].links[edit.from] = linked end
  else
    return false
  end
  return true
end

RegisterNetEvent("navmesh:loadZone", function(records, revision)
  Zone.nodes, Zone.next_id, Zone.revision, Zone.changes, cells = {}, 0, revision, Zone.changes + 1, {}
  for _, record in ipairs(records) do
    local links = {}
    for _, other in ipairs(record.Connections) do links[other] = true end
    place(record.Id, record.Position.X, record.Position.Y, record.Position.Z, links)
  end
  Zone.notify(("The zone has %d nodes."):format(#records))
end)

RegisterNetEvent("navmesh:zoneEdited", function(edits, ids, before, after)
  local in_step, taken = Zone.revision == before, 0
  local function new_id()
    taken = taken + 1
    return ids[taken]
  end
  for _, edit in ipairs(edits) do in_step = in_step and apply(edit, new_id) end
  Zone.changes = Zone.changes + 1
  if in_step then Zone.revision = after else TriggerServerEvent("navmesh:requestZone") end
end)

RegisterNetEvent("navmesh:loadError", function(message) Zone.notify("The zone was not loaded: " .. message) end)
RegisterNetEvent("navmesh:notice", Zone.notify)
