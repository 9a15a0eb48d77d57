-- The host of the plain Lua module: game objects, vectors and a captured log.
-- The Defold stand-in defines the same globals natively.
if engine then return engine end

pathfinder = require "pathfinder"
engine = {}
local objects, lines, vector = {}, {}, {}

vmath = { vector3 = function(x, y, z) return setmetatable({ x = x, y = y, z = z }, vector) end }
go = {
  get_position = function(url) return assert(objects[url], "no such object").own end,
  get_world_position = function(url) return assert(objects[url], "no such object").world end,
}
io.stderr = { write = function(_, line) lines[#lines + 1] = line end }

function engine.set_object(url, x, y, world_x, world_y)
  objects[url] = { own = vmath.vector3(x, y, 0), world = vmath.vector3(world_x, world_y, 0) }
end

function engine.delete_object(url) objects[url] = nil end
function engine.frame(seconds) pathfinder.update(seconds) end
function engine.is_vector3(value) return getmetatable(value) == vector end

function engine.take_log()
  local text = table.concat(lines)
  lines = {}
  return text
end

return engine
