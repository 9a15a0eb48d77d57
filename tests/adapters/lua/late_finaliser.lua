-- A finaliser that is older than the module runs after Lua has let go of that. The exit status is the test.
local pathfinder, grid

package.loaded.keep = require("check").finalised_by(function()
  for _, call in pairs(pathfinder) do pcall(call, 1, 1, 1, 1, 1) end
  pcall(grid.find_path, grid, 0, 0, 1, 0)
  if pcall(pathfinder.new_grid, { rows = { ".." } }) then os.exit(1) end
end)

pathfinder = require "pathfinder"
grid = pathfinder.new_grid({ rows = { ".." } })
