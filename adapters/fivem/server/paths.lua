-- Paths, for clients and for the server's other resources.
local MAX_PENDING = 16
--- A search must end while the game still waits for it.
local MAX_SECONDS = Limits.HTTP_SECONDS - 1
local told_of_time_limit = false
local pending = {} ---@type table<integer, integer>

local FAILURES = {
  ERROR_NO_PATH = "no path leads there",
  ERROR_NO_PROJECTION = "an end is too far from the zone",
  ERROR_BUDGET_SPENT = "the search used up its iterations",
  ERROR_TIME_SPENT = "the search ran out of time",
}

--- The keys of a query that convars set. One that is unset keeps the path server's default.
local CONVARS = {
  budget = "navmesh_budget", time_limit = "navmesh_time_limit", waypoint_spacing = "navmesh_waypoint_spacing",
}

---@param asked unknown
---@return unknown
local function time_limit_for(asked)
  if type(asked) ~= "number" or asked <= MAX_SECONDS then return asked or MAX_SECONDS end
  if not told_of_time_limit then
    Api.log(("navmesh_time_limit counts as %d, since the game waits no longer for an answer."):format(MAX_SECONDS))
  end
  told_of_time_limit = true
  return MAX_SECONDS
end

---@param ends number[]
---@return table
local function query_between(ends)
  ---@type table<string, unknown>
  local query = { from = { ends[1], ends[2], ends[3] }, to = { ends[4], ends[5], ends[6] } }
  for key, convar in pairs(CONVARS) do
    local value = GetConvar(convar, "")
    -- What is no number is sent as it is, so that it is refused and not ignored.
    if value ~= "" then query[key] = tonumber(value) or value end
  end
  query.time_limit = time_limit_for(query.time_limit)
  return query
end

---@param ends number[]
---@param outcome string?
local function log_path(ends, outcome)
  if GetConvarInt("navmesh_log_paths", 0) == 0 then return end
  Api.log(("From %.1f, %.1f, %.1f to %.1f, %.1f, %.1f: "):format(table.unpack(ends)) .. outcome)
end

---@param ends any[] The start's x, y and z, and then the goal's.
---@param zone string?
---@return GamePoint[]? waypoints, string? failure, number? distance
local function find_path(ends, zone)
  if not Api.are_numbers(ends, 6) then return nil, "a path needs six numbers" end
  local path, message = Api.request("POST", "/path", query_between(ends), zone)
  log_path(ends, path and ("%s after %.0f nodes"):format(path.status, path.expanded) or message)
  if not path then return nil, message end
  if path.status ~= "SUCCESS" then return nil, FAILURES[path.status] or path.status end
  local waypoints = {}
  -- Natives misread an integer where they expect a float.
  for index, point in ipairs(path.points) do
    waypoints[index] = { x = point[1] + 0.0, y = point[2] + 0.0, z = (point[3] or 0) + 0.0 }
  end
  return waypoints, nil, path.length + 0.0
end

RegisterNetEvent("navmesh:requestPath", function(x1, y1, z1, x2, y2, z2, tag)
  local player = source
  if pending[player] == MAX_PENDING then
    return TriggerClientEvent("navmesh:pathResult", player, nil, "too many paths are being asked for", { tag = tag })
  end
  pending[player] = (pending[player] or 0) + 1
  local waypoints, failure, distance = find_path({ x1, y1, z1, x2, y2, z2 })
  pending[player] = pending[player] > 1 and pending[player] - 1 or nil
  TriggerClientEvent("navmesh:pathResult", player, waypoints, failure, { distance = distance, tag = tag })
end)

exports("findPath", function(from, to, zone)
  local waypoints, failure, distance = find_path({ from.x, from.y, from.z, to.x, to.y, to.z }, zone)
  return { waypoints = waypoints, error = failure, distance = distance }
end)
