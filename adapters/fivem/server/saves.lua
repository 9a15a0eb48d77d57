-- Saving, which can take longer than the game waits for an answer.
Saves = {}

local POLL_MILLISECONDS, MAX_POLLS = 1000, 120

--- The list loads no world, and waits for no save.
---@return string[]? saves, string? message
local function list_saves()
  local listing, message = Api.fetch("GET", "/v1/worlds")
  if not listing then return nil, message end
  for _, world in ipairs(listing.worlds) do
    if world.name == Api.zone() then return world.saves end
  end
  return {}
end

--- Makes a request that saves the zone, and tells the player how it ended.
---@param player integer
---@param route string
---@return boolean saved
function Saves.request(player, route)
  local before, message = list_saves()
  local saved, code
  if before then saved, message, code = Api.request("POST", route) end
  if not before or code ~= "timed_out" then
    Api.tell(player, saved and "Saved as " .. saved.file .. "." or "Nothing was saved: " .. message)
    return saved ~= nil
  end
  Api.tell(player, "Still saving.")
  for _ = 1, MAX_POLLS do
    local saves = list_saves()
    if saves and #saves > 0 and saves[#saves] ~= before[#before] then
      Api.tell(player, "Saved as " .. saves[#saves] .. ".json.")
      return true
    end
    Wait(POLL_MILLISECONDS)
  end
  Api.tell(player, "It is not known whether the zone was saved; look into the path server's folder.")
  return false
end
