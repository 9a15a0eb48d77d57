-- The two edit modes. An edit shows only once the server has accepted it.
Editing = {}

local KEYS = { e = 38, delete = 178, enter = 191, escape = 200 }
local AIM_REACH, PICK_REACH = 50, 1.5
--- A new node is linked to those this near that it can see at knee height.
local LINK_REACH, KNEE = 1.5, 0.5
local AIMED, CHOSEN = { 255, 0, 0 }, { 255, 255, 0 }

local mode ---@type fun(aim: GamePoint?, aimed: ZoneNode?)|nil
local running = false
local chosen = {} ---@type integer[]

---@param key string
---@return boolean
local function pressed(key) return IsDisabledControlJustPressed(0, KEYS[key]) end

---@param edits table[]
local function send(edits) TriggerServerEvent("navmesh:requestEdits", edits, Zone.revision) end

---@return GamePoint?
local function aimed_point()
  local eye, turn = GetGameplayCamCoord(), GetGameplayCamRot(2)
  local pitch, yaw = math.rad(turn.x), math.rad(turn.z)
  local level = AIM_REACH * math.cos(pitch)
  local _, point = Rays.cast({ eye.x, eye.y, eye.z,
    eye.x - level * math.sin(yaw), eye.y + level * math.cos(yaw), eye.z + AIM_REACH * math.sin(pitch) })
  return point
end

---@param from GamePoint
---@param to GamePoint
---@return boolean
local function is_known_clear(from, to)
  local known, hit = Rays.cast({ from.x, from.y, from.z + KNEE, to.x, to.y, to.z + KNEE })
  return known and not hit
end

---@param aim GamePoint?
---@param aimed ZoneNode?
function Editing.nodes(aim, aimed)
  if pressed("e") and aim then
    local edits = { { op = "add_node", id = Zone.next_id, position = { aim.x, aim.y, aim.z } } }
    for _, node in ipairs(Zone.nodes_near(aim, LINK_REACH)) do
      if is_known_clear(aim, node) and is_known_clear(node, aim) then
        edits[#edits + 1] = { op = "add_edge", from = Zone.next_id, to = node.id }
      end
    end
    send(edits)
  elseif pressed("delete") and aimed then
    send({ { op = "remove_node", id = aimed.id } })
  end
end

--- Both ways, so that Enter completes a one-way link.
---@return boolean
local function chosen_are_linked()
  local first, second = Zone.nodes[chosen[1]], Zone.nodes[chosen[2]]
  return first and second and first.links[second.id] and second.links[first.id] or false
end

---@param aimed ZoneNode?
function Editing.connections(_, aimed)
  if pressed("e") and aimed and aimed.id ~= chosen[#chosen] then
    chosen = #chosen == 1 and { chosen[1], aimed.id } or { aimed.id }
  elseif pressed("enter") or pressed("delete") then
    if #chosen < 2 then return Zone.notify("Choose two nodes with E first.") end
    local operation = (pressed("delete") or chosen_are_linked()) and "remove_edge" or "add_edge"
    send({ { op = operation, from = chosen[1], to = chosen[2] } })
    chosen = {}
  end
end

local function edit_frame()
  for _, control in pairs(KEYS) do DisableControlAction(0, control, true) end
  local aim = aimed_point()
  local aimed = aim and Zone.nodes_near(aim, PICK_REACH)[1]
  DrawRect(0.5, 0.5, 0.003, 0.005, 255, 255, 255, 220)
  Drawing.highlights = aimed and { [aimed] = AIMED } or {}
  for _, id in ipairs(chosen) do
    if Zone.nodes[id] then Drawing.highlights[Zone.nodes[id]] = CHOSEN end
  end
  -- The pause menu opens on release, so Escape stays disabled until then.
  if IsDisabledControlJustReleased(0, KEYS.escape) then
    mode, chosen = #chosen > 0 and mode or nil, {}
  elseif mode then
    mode(aim, aimed)
  end
end

--- Enters a mode, or leaves it if it is the present one.
---@param wanted fun(aim: GamePoint?, aimed: ZoneNode?)
---@param help string
function Editing.toggle(wanted, help)
  mode, chosen = mode ~= wanted and wanted or nil, {}
  if not mode then return end
  Zone.notify(help)
  if not Zone.revision then TriggerServerEvent("navmesh:requestZone") end
  if running then return end
  running = true
  CreateThread(function()
    while mode do
      edit_frame()
      Wait(0)
    end
    running, Drawing.highlights = false, {}
  end)
end
