-- The game's raycasts, for aiming and for the server's scan.
Rays = {}

local WORLD_OBJECTS_AND_GLASS = 1 + 16 + 64
local IGNORE_NO_COLLISION = 4
local RAYS_PER_FRAME = 500
--- How long a scan waits for one ray's result.
local MAX_FRAMES_PER_RAY = 60
local PENDING, COMPLETE = 1, 2

---@param ray number[]
---@return integer test
local function start_test(ray)
  return StartExpensiveSynchronousShapeTestLosProbe(ray[1] + 0.0, ray[2] + 0.0, ray[3] + 0.0, ray[4] + 0.0,
    ray[5] + 0.0, ray[6] + 0.0, WORLD_OBJECTS_AND_GLASS, PlayerPedId(), IGNORE_NO_COLLISION)
end

---@param ray number[] The x, y and z of each end.
---@param frames integer? How many to wait for a result; none by default.
---@return boolean known, GamePoint? point, GamePoint? normal
function Rays.cast(ray, frames)
  local test = start_test(ray)
  local status, hit, point, normal = GetShapeTestResult(test)
  for _ = 1, frames or 0 do
    if status == COMPLETE then break end
    Wait(0)
    if status ~= PENDING then test = start_test(ray) end
    status, hit, point, normal = GetShapeTestResult(test)
  end
  -- With any other status, the results are undefined.
  if status ~= COMPLETE then return false end
  if hit ~= 1 and hit ~= true then return true end
  -- A ray that starts inside something may have no normal.
  if normal.x == 0 and normal.y == 0 and normal.z == 0 then return true, point, { x = 1, y = 0, z = 0 } end
  return true, point, normal
end

local shown = { scan = nil, quarters = 0 }

RegisterNetEvent("navmesh:castRays", function(rays, progress, ticket)
  local quarters = math.floor(progress * 4)
  if shown.scan ~= ticket.scan or quarters > shown.quarters then
    shown = { scan = ticket.scan, quarters = quarters }
    Zone.notify(("Scanning: %d%%"):format(quarters * 25))
  end
  local hits = {}
  for index, ray in ipairs(rays) do
    local known, point, normal = Rays.cast(ray, MAX_FRAMES_PER_RAY)
    -- Taking it for a miss would put a hole into the ground, or a link through a wall.
    if not known then return TriggerServerEvent("navmesh:raysFailed", ticket) end
    if point and normal then
      hits[#hits + 1] = { index - 1, point.x, point.y, point.z, normal.x, normal.y, normal.z }
    end
    if index % RAYS_PER_FRAME == 0 then Wait(0) end
  end
  TriggerLatentServerEvent("navmesh:rayHits", Limits.LATENT_RATE, hits, ticket)
end)
