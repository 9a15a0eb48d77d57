-- Sends a whole zone within the game's limits, which drop a player whose plain events come too fast.
local CHUNK_NODES = 500

--- Sends the next chunk of the save that is under way, or its end.
local send_next ---@type fun(going_well: boolean)|nil

--- One chunk is on its way at a time, since the rate of a latent event is for that event alone.
---@param records NodeRecord[]
local function save_zone(records)
  local sent = 0
  function send_next(going_well)
    if sent >= #records or not going_well then
      send_next = nil
      return TriggerServerEvent("navmesh:endBatchSave")
    end
    local chunk = table.move(records, sent + 1, math.min(sent + CHUNK_NODES, #records), 1, {})
    sent = sent + #chunk
    TriggerLatentServerEvent("navmesh:saveZoneChunk", Limits.LATENT_RATE, chunk)
  end
  TriggerServerEvent("navmesh:startBatchSave", #records)
end

RegisterNetEvent("navmesh:readyForChunk", function(going_well)
  if send_next then send_next(going_well) end
end)

exports("saveZone", save_zone)
