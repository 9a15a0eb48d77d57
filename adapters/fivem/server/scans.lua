-- Relays a scan: `cairn serve` decides which rays to cast, and the player's game casts them.
local BATCH_RAYS = 2000

--- `route` is absent until the path server has answered.
local scans = {} ---@type table<integer, { route: string? }>

---@param player integer
local function cancel(player)
  local scan = scans[player]
  scans[player] = nil
  if scan and scan.route then CreateThread(function() Api.request("DELETE", scan.route) end) end
end

---@param player integer
---@param state table?
---@param message string?
local function go_on(player, state, message)
  if not state then
    cancel(player)
    Api.tell(player, "The scan failed: " .. message)
  elseif state.done then
    scans[player] = nil
    Api.tell(player, ("Scanned %.0f nodes. /savezone keeps them."):format(state.world.nodes))
    Watchers.refresh(player)
  else
    TriggerLatentClientEvent("navmesh:castRays", player, Limits.LATENT_RATE, state.rays, state.progress,
      { scan = scans[player].route, batch = state.batch })
  end
end

Api.on_editor_event("navmesh:requestScan", function(player, x, y, z, width, length, above, spacing)
  if not Api.are_numbers({ x, y, z, width, length, above, spacing }, 7) then
    return Api.tell(player, "A scan needs a position, a width, a length, a height and a spacing.")
  end
  cancel(player)
  local scan, below = {}, GetConvarInt("navmesh_scan_depth", 10)
  scans[player] = scan
  local state, message = Api.request("POST", "/scans", {
    origin = { x, y, z + (above - below) / 2 },
    width = width, length = length, height = above + below, spacing = spacing, batch_rays = BATCH_RAYS,
  })
  scan.route = state and "/scans/" .. state.id
  if scans[player] == scan then return go_on(player, state, message) end
  if state then Api.request("DELETE", scan.route) end
end)

Api.on_editor_event("navmesh:rayHits", function(player, hits, ticket)
  local scan = scans[player]
  if not scan or not scan.route or type(ticket) ~= "table" or ticket.scan ~= scan.route then return end
  local state, message, code = Api.request("POST", scan.route .. "/hits", { batch = ticket.batch, hits = hits })
  local answer_lost = code == "timed_out"
  if answer_lost then state, message, code = Api.request("GET", scan.route) end
  if scans[player] ~= scan then return end
  if not answer_lost or code ~= "unknown_session" then return go_on(player, state, message) end
  scans[player] = nil
  Api.tell(player, "The scan has ended. This is the zone as it is now; /savezone keeps it.")
  Watchers.refresh(player)
end)

Api.on_editor_event("navmesh:raysFailed", function(player, ticket)
  local scan = scans[player]
  if scan and type(ticket) == "table" and ticket.scan == scan.route then
    go_on(player, nil, "the game gave no result for a ray")
  end
end)

AddEventHandler("playerDropped", function() cancel(source) end)
