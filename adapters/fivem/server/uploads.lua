-- A whole zone from a client, in chunks. The events do not wait for answers, so the chunks are gathered first.
local MAX_NODES = 250000
--- A latent chunk can arrive after the plain event that ends its batch. This is how long after the last one another
--- is awaited: while nodes are known to be missing, and where their number was not given.
local MISSING_MILLISECONDS, UNCOUNTED_MILLISECONDS = 30000, 3000

---@class Batch
---@field records NodeRecord[]
---@field total number?
---@field failure string?
---@field heard integer When its latest event came.
---@field ending boolean?

local batches = {} ---@type table<integer, Batch>

---@param player integer
---@param cause string?
local function tell_failure(player, cause) Api.tell(player, "Nothing was saved: " .. cause) end

---@param player integer
---@param records NodeRecord[]
local function upload(player, records)
  local started, message = Api.request("POST", "/uploads", { nodes = #records })
  if not started then return tell_failure(player, message) end
  local route, answer = "/uploads/" .. started.id, started ---@type string, table?
  for index = 0, started.chunks - 1 do
    local chunk = {}
    for place = 1, started.chunk_nodes do chunk[place] = records[index * started.chunk_nodes + place] end
    answer, message = Api.request("PUT", ("%s/chunks/%d"):format(route, index), chunk)
    if not answer then break end
  end
  if not answer then tell_failure(player, message) end
  if answer and Saves.request(player, route .. "/end") then return Watchers.refresh(player) end
  Api.request("DELETE", route)
end

---@param player integer
---@param batch Batch
local function await_chunks(player, batch)
  local patience = batch.total and MISSING_MILLISECONDS or UNCOUNTED_MILLISECONDS
  while batches[player] == batch and not batch.failure and #batch.records < (batch.total or math.huge)
    and GetGameTimer() - batch.heard < patience do
    Wait(100)
  end
  if batches[player] == batch then batches[player] = nil end
end

Api.on_editor_event("navmesh:startBatchSave", function(player, total)
  batches[player] = { records = {}, total = tonumber(total), heard = GetGameTimer() }
  TriggerClientEvent("navmesh:readyForChunk", player, true)
end)

Api.on_editor_event("navmesh:saveZoneChunk", function(player, chunk)
  local batch = batches[player]
  if not batch then
    return Api.tell(player, "A chunk was left out, since no save has been started, or it came after the save's end.")
  end
  batch.heard = GetGameTimer()
  if type(chunk) == "string" then chunk = select(2, pcall(json.decode, chunk)) end
  if type(chunk) ~= "table" or (#chunk == 0 and next(chunk)) then
    batch.failure = "a chunk must be a list of node records"
  elseif #batch.records + #chunk > MAX_NODES then
    batch.failure = "a zone may have " .. MAX_NODES .. " nodes"
  else
    for _, record in ipairs(chunk) do batch.records[#batch.records + 1] = record end
  end
  TriggerClientEvent("navmesh:readyForChunk", player, batch.failure == nil)
end)

Api.on_editor_event("navmesh:endBatchSave", function(player)
  local batch = batches[player]
  if not batch or batch.ending then return Api.tell(player, "No save has been started.") end
  batch.ending, batch.heard = true, GetGameTimer()
  await_chunks(player, batch)
  local failure = batch.failure
  if not failure and #batch.records ~= (batch.total or #batch.records) then
    failure = #batch.records .. " nodes arrived, not " .. batch.total
  end
  if failure then return tell_failure(player, failure) end
  upload(player, batch.records)
end)

AddEventHandler("playerDropped", function()
  -- Its last chunks may have been on their way.
  local batch = batches[source]
  if batch and not batch.total then batch.failure = "the player has left" end
  batches[source] = nil
end)
