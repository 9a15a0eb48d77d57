-- Sends the zone to those who look at it, and passes their edits on.
Watchers = {}

local MIN_RELOAD_MILLISECONDS = 1000
local watching = {} ---@type table<integer, boolean>
local next_turn = {} ---@type table<integer, integer>

--- The revision is read first. If an edit comes in between, the client's next one is refused and it loads again.
---@param players table<integer, boolean>
local function send_zone(players)
  local summary, message = Api.request("GET", "")
  local content
  if summary and summary.zone then content, message = Api.request("GET", "/content") end
  for player in pairs(players) do
    if summary and content then
      TriggerLatentClientEvent("navmesh:loadZone", player, Limits.LATENT_RATE, content.nodes, summary.revision)
    else
      TriggerClientEvent("navmesh:loadError", player, message or "this world is not a zone")
    end
  end
end

--- After the whole zone has changed.
---@param player integer Who changed it, and watches from now on.
function Watchers.refresh(player)
  watching[player] = true
  send_zone(watching)
end

--- A zone is large, so one player's requests are spaced out and merged.
---@param player integer
local function watch(player)
  watching[player] = true
  local wait = (next_turn[player] or 0) - GetGameTimer()
  if wait > MIN_RELOAD_MILLISECONDS then return end
  next_turn[player] = GetGameTimer() + math.max(wait, 0) + MIN_RELOAD_MILLISECONDS
  if wait > 0 then Wait(wait) end
  send_zone({ [player] = true })
end

RegisterNetEvent("navmesh:requestZone", function() watch(source) end)

RegisterNetEvent("navmesh:requestLoadZone", function()
  local player = source
  -- Going back to the latest save drops edits, so others are just shown the zone as it is.
  if not Api.may_edit(player) then return watch(player) end
  local loaded, message, code = Api.request("POST", "/load")
  if code == "timed_out" then return Api.tell(player, "The zone is still being loaded: " .. message .. ".") end
  if not loaded then return TriggerClientEvent("navmesh:loadError", player, message) end
  Watchers.refresh(player)
end)

Api.on_editor_event("navmesh:requestEdits", function(player, edits, revision)
  if type(edits) ~= "table" or not Api.are_numbers({ revision }, 1) then
    return Api.tell(player, "Load a zone first.")
  end
  local edited, message, code = Api.request("POST", "/edits", { edits = edits, revision = revision })
  if not edited then
    Api.tell(player, message)
    if code == "conflict" or code == "timed_out" then watch(player) end
    return
  end
  for watcher in pairs(watching) do
    TriggerClientEvent("navmesh:zoneEdited", watcher, edits, edited.ids, revision, edited.revision)
  end
end)

Api.on_editor_event("navmesh:requestClear", function(player)
  local cleared, message = Api.request("PUT", "/content", {})
  Api.tell(player, cleared and "The zone is empty. Its saves are still there." or message)
  if cleared then Watchers.refresh(player) end
end)

Api.on_editor_event("navmesh:requestSave", function(player) Saves.request(player, "/save") end)

AddEventHandler("playerDropped", function() watching[source], next_turn[source] = nil, nil end)
