-- A level on which every setting of a scan makes a difference. Recorded answers depend on its shape.
local level = { triangles = {}, obj = "" }

-- Seen from the side, as x1, z1, x2, z2, with the front of each face on its left.
local profile = {
  { 0, 0, 4, 0 }, { 3, 1.5, 0, 1.5 }, -- A floor under a low ceiling,
  { 4, 0, 4, 0.8 }, -- a high step,
  { 4, 0.8, 7.7, 0.8 }, { 8.3, 0.8, 12, 0.8 }, -- a gap,
  { 12, 0.8, 16, 5.6 }, -- a steep ramp,
  { 9, 9, 12, 9 }, -- and a roof.
}
local depth = 8

for _, face in ipairs(profile) do
  local x1, z1, x2, z2 = unpack(face)
  for _, number in ipairs({ x1, 0, z1, x2, 0, z2, x2, depth, z2, x1, 0, z1, x2, depth, z2, x1, depth, z1 }) do
    table.insert(level.triangles, number)
  end
end
for at = 1, #level.triangles, 9 do
  level.obj = level.obj .. ("v %g %g %g\n"):rep(3):format(unpack(level.triangles, at, at + 8)) .. "f -3 -2 -1\n"
end

-- As the option `raycast` of a scan. To rays, the level has no end along y.
function level.raycast(x, y, z, to_x, to_y, to_z)
  local dx, dz, nearest, normal_x, normal_z = to_x - x, to_z - z, math.huge, nil, nil
  for _, face in ipairs(profile) do
    local fx, fz, ox, oz = face[3] - face[1], face[4] - face[2], face[1] - x, face[2] - z
    local cross = dx * fz - dz * fx
    local on_ray, on_face = (ox * fz - oz * fx) / cross, (ox * dz - oz * dx) / cross
    if on_ray >= 0 and on_ray < nearest and on_face >= 0 and on_face <= 1 then
      nearest, normal_x, normal_z = on_ray, -fz, fx
    end
  end
  if nearest <= 1 then return x + dx * nearest, y + (to_y - y) * nearest, z + dz * nearest, normal_x, 0, normal_z end
end

return level
