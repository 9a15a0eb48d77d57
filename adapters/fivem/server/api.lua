-- Requests to `cairn serve`, and the permission that changes need.
Api = {}

local PERMISSION = "navmesh.edit"
--- For a request that changes nothing, while the path server loads a large zone.
local MAX_TRIES = 6

---@param text string
---@return string
local function escaped(text)
  return (text:gsub("[^%w_-]", function(letter) return ("%%%02X"):format(letter:byte()) end))
end

--- For a status of 400 or more the game gives no body, but a text that may end with it.
---@param status integer
---@param text string?
---@return string message, string? code
local function explain(status, text)
  local decoded, refusal = pcall(json.decode, text and text:match("{.*}") or "")
  if decoded and type(refusal) == "table" and refusal.message then return refusal.message, refusal.error end
  -- The game aborts a slow request, which is curl's error 42. The path server goes on with it.
  if status == 0 and text and text:find("CURL error code 42", 1, true) then
    return ("the path server did not answer within the game's %d seconds, and may still do what was asked")
      :format(Limits.HTTP_SECONDS), "timed_out"
  end
  if status < 400 then return "the path server cannot be reached" end
  return "the path server answered with status " .. status
end

---@return string
function Api.url() return (GetConvar("navmesh_url", "http://127.0.0.1:7350"):gsub("/$", "")) end

---@param method string
---@param address string
---@param body table?
---@return table? answer, string? message, string? code
local function fetch_once(method, address, body)
  local url = Api.url() .. address
  local token = GetConvar("navmesh_token", "")
  local encoded, text = true, ""
  if body then encoded, text = pcall(json.encode, body) end
  if not encoded then return nil, "the request holds a value that JSON cannot" end
  local outcome = promise.new()
  PerformHttpRequest(url, function(status, answer, _, failure)
    outcome:resolve({ status = status, text = answer or failure })
  end, method, text,
    { ["Content-Type"] = "application/json", Authorization = token ~= "" and "Bearer " .. token or nil },
    { followLocation = false })
  local reply = Citizen.Await(outcome)
  if reply.status >= 200 and reply.status < 300 then
    local decoded, answer = pcall(json.decode, reply.text)
    if decoded and type(answer) == "table" then return answer end
  end
  return nil, explain(reply.status, reply.text)
end

--- Waits for the answer. With the code `timed_out`, a change may yet be made.
---@param method string
---@param address string
---@param body table?
---@return table? answer, string? message, string? code
function Api.fetch(method, address, body)
  local repeatable = method == "GET" or address:find("/path$") or address:find("/chunks/%d+$")
  local answer, message, code
  for _ = 1, repeatable and MAX_TRIES or 1 do
    answer, message, code = fetch_once(method, address, body)
    if code ~= "timed_out" then break end
  end
  return answer, message, code
end

--- The one that players see and edit.
---@return string
function Api.zone() return GetConvar("navmesh_zone", "navmesh_data") end

--- Asks about a zone, and waits for the answer.
---@param method string
---@param route string What follows the zone's name.
---@param body table?
---@param zone string? By default, the players'.
---@return table? answer, string? message, string? code
function Api.request(method, route, body, zone)
  return Api.fetch(method, "/v1/worlds/" .. escaped(zone or Api.zone()) .. route, body)
end

---@param text string
function Api.log(text) print("[navmesh] " .. text) end

---@param player integer
---@param text string?
function Api.tell(player, text) TriggerClientEvent("navmesh:notice", player, text) end

---@param player integer
---@return boolean
function Api.may_edit(player) return IsPlayerAceAllowed(tostring(player), PERMISSION) and true or false end

--- Handles a client's event only if its player has the permission.
---@param event string
---@param handle fun(player: integer, ...)
function Api.on_editor_event(event, handle)
  RegisterNetEvent(event, function(...)
    local player = source
    if Api.may_edit(player) then return handle(player, ...) end
    Api.tell(player, "You need the permission " .. PERMISSION .. ".")
  end)
end

--- Whether the first `count` values are finite numbers.
---@param values any[]
---@param count integer
---@return boolean
function Api.are_numbers(values, count)
  for index = 1, count do
    if type(values[index]) ~= "number" or values[index] * 0 ~= 0 then return false end
  end
  return true
end
