-- A mesh of 20 by 10, with a wall that runs part of the way across its middle.
---@param wall_length number
---@return pathfinder.Mesh mesh, integer? wall
return function(wall_length)
  local mesh = pathfinder.new_mesh({ chunk_size = 5 })
  mesh:add_outline({ box = { 0, 0, 20, 10 } })
  local wall = mesh:add_obstacle({ box = { 10, 0, 11, wall_length } })
  mesh:rebuild()
  return mesh, wall
end
