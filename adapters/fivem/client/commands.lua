-- The chat commands. The server checks permissions, since a client cannot be trusted to.
local TEST_TAG, TEST_MILLISECONDS = "navmesh:testpath", 60000
local last_mark ---@type GamePoint?

---@param name string
---@param run fun(words: string[])
local function command(name, run) RegisterCommand(name, function(_, words) run(words) end, false) end

command("setupzone", function(words)
  local sizes = { 50, 50, 10, 1 }
  for index, word in ipairs(words) do
    local size = tonumber(word)
    if not size or size <= 0 or index > #sizes then
      return Zone.notify("Use /setupzone [width] [length] [height] [spacing], with numbers above 0.")
    end
    sizes[index] = size
  end
  local at = GetEntityCoords(PlayerPedId())
  TriggerServerEvent("navmesh:requestScan", at.x, at.y, at.z, sizes[1], sizes[2], sizes[3], sizes[4])
end)

command("clearzone", function() TriggerServerEvent("navmesh:requestClear") end)
command("savezone", function() TriggerServerEvent("navmesh:requestSave") end)
command("loadzone", function() TriggerServerEvent("navmesh:requestLoadZone") end)

command("editnodes", function()
  Editing.toggle(Editing.nodes, "E adds a node, Delete removes one, Escape leaves.")
end)

command("editconnections", function()
  Editing.toggle(Editing.connections, "E chooses two nodes; Enter links or parts them, Escape leaves.")
end)

command("clearmarkers", function()
  last_mark = nil
  Drawing.clear_markers()
end)

command("testpath", function()
  local from, to = last_mark, GetEntityCoords(PlayerPedId())
  last_mark = to
  Drawing.mark(to, { 255, 0, 0 }, 0.5, TEST_MILLISECONDS)
  if not from then return Zone.notify("Marked. Go elsewhere, and use /testpath again for the path to there.") end
  TriggerServerEvent("navmesh:requestPath", from.x, from.y, from.z, to.x, to.y, to.z, TEST_TAG)
end)

RegisterNetEvent("navmesh:pathResult", function(waypoints, failure, details)
  if details.tag ~= TEST_TAG then return end
  if not waypoints then return Zone.notify("No path: " .. failure .. ".") end
  for _, point in ipairs(waypoints) do Drawing.mark(point, { 0, 120, 255 }, 0.12, TEST_MILLISECONDS) end
  Zone.notify(("The path has %d waypoints, and is %.1f long."):format(#waypoints, details.distance))
end)
