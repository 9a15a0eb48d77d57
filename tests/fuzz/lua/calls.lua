-- Turns an input into calls of whatever functions and methods the module has.
-- With CAIRN_FUZZ_TRACE set, it prints each call before making it.
local annotations = require "annotations"
local Values = require "values"

local MAX_NESTING = 2
local KEPT_RESULTS = { bytes = true, saved = true, agent = true, ticket = true }
local tracing = os.getenv("CAIRN_FUZZ_TRACE")

local function shown(value)
  if type(value) == "string" then return ("%q"):format(value:sub(1, 20)) end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = ("[%s] = %s"):format(shown(key), shown(item)) end
  return "{" .. table.concat(parts, ", ") .. "}"
end

---An object cannot be walked, so it is asked for each name that is annotated.
local function function_names(owner, signatures)
  local names = {}
  for name in pairs(type(owner) == "table" and owner or signatures) do
    if type(owner[name]) == "function" then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

---Something for the first calls to work on, which random ones would seldom build.
local OPENINGS = {
  function(values)
    local navmesh = pathfinder.navmesh_init(16, 16, 4, 8)
    pathfinder.navmesh_set_buffer(navmesh, { 0, 0, 12, 0, 6, 6, 12, 0, 12, 12, 6, 6 })
    values:remember("navmesh_id", navmesh)
  end,
  function(values)
    pathfinder.init(32, 4, 4, 32, 8)
    for node = 0, 8 do pathfinder.add_node(node % 3 * 5, math.floor(node / 3) * 5) end
    for node = 0, 8 do pathfinder.add_edge(node, (node + 2) % 9) end
    values:remember("smooth_id", pathfinder.add_path_smoothing { style = 1 + values:below(5) })
  end,
  function(values)
    local graph = pathfinder.new_graph()
    for node = 0, 8 do graph:add_node(node % 3, math.floor(node / 3)) end
    for node = 0, 7 do graph:add_edge(node, node + 1) end
    values:remember("graph", graph)
    if values:one_in(2) then values:remember("zone", pathfinder.new_zone(graph)) end
    return graph
  end,
  function(values)
    local grid = pathfinder.new_grid { width = 13, height = 13 }
    grid:set_blocked(5, 2, true, 1, 9)
    values:remember("grid", grid)
    return grid
  end,
  function(values)
    local grid = pathfinder.grid_from_tilemap("#map", { walls = { floor = { 1 } }, cell_size = 2 })
    values:remember("grid", grid)
    values:remember("layer", "floor")
    return grid
  end,
  function(values)
    local mesh = pathfinder.new_mesh { chunk_size = 8 }
    mesh:add_outline { box = { 0, 0, 12, 12 } }
    values:remember("id", mesh:add_obstacle { box = { 5, 2, 6, 10 } })
    mesh:rebuild()
    values:remember("mesh", mesh)
    if values:one_in(2) then
      values:remember("belief", mesh:new_belief())
      values:remember("scanner", pathfinder.new_scanner(values:one_in(2) and "cone" or "radius"))
    end
    return mesh
  end,
  function(values)
    local level = pathfinder.new_level { cell_size = 0.5 }
    for z = 0, 3, 3 do
      values:remember("id", level:add_geometry({ 0, 0, z, 12, 0, z, 12, 12, z, 0, 12, z }, { 1, 2, 3, 1, 3, 4 }))
    end
    level:rebuild()
    values:remember("mesh", level)
    return level
  end,
}

local function open(values)
  local opened = false
  local function usually(...)
    if opened and values:one_in(16) then return values:callback()() end
    return ...
  end
  _G.tilemap = {
    get_bounds = function() return usually(-1, 1, 4, 3) end,
    get_tile = function(_, _, x, y) return usually((x + y) % 3) end,
    set_tile = function() return usually(true) end,
  }
  for object = 0, 2 do engine.set_object("object" .. object, object, 1, object, 2) end
  local world = values:pick(OPENINGS)(values)
  opened = true
  if not world or not values:one_in(2) then return end
  local crowd = world:new_crowd()
  local agent = crowd:add(1, 1, { radius = values:below(3) * 0.3 })
  crowd:set_goal(agent, 11, 7)
  values:remember("crowd", crowd)
  values:remember("agent", agent)
  values:remember("agent", crowd:add(2, 1, { radius = 0.4 }))
  values:remember("saved", crowd:save())
end

local function signature_for(candidates, kind, values)
  for _, signature in ipairs(candidates) do
    if signature.owner == kind then return signature end
  end
  return values:pick(candidates)
end

local function keep_results(values, name, signature, succeeded, ...)
  if not succeeded then
    if tracing then print("  " .. tostring((...))) end
    return
  end
  for index = 1, select("#", ...) do
    local result = select(index, ...)
    assert(result == result, name .. " returns no NaN")
    local label = signature.results[index] or ""
    if type(result) == "userdata" or KEPT_RESULTS[label] or label:find("id$") then values:remember(label, result) end
  end
end

local function call_something(values, signatures)
  local object = not values:one_in(3) and values:pick(values.objects) or nil
  local owner = object and object.value or pathfinder
  local name = values:pick(function_names(owner, signatures))
  -- After these, most calls are refused.
  if (name == "destroy" or name:find("shutdown")) and not values:one_in(4) then return end
  local signature = signature_for(assert(signatures[name], name), object and object.kind or "pathfinder", values)
  local arguments, count = { object and object.value }, object and 1 or 0
  if object and values:one_in(64) then arguments[1] = values:anything() end
  for _, parameter in ipairs(values:pick(signature.forms)) do
    count = count + 1
    if not parameter.optional or values:one_in(2) then
      arguments[count] = values:of(parameter.type, parameter.name, 0)
    end
  end
  if tracing then
    print((object and object.kind .. ":" or "") .. name, shown(arguments))
    io.stdout:flush()
  end
  keep_results(values, name, signature, pcall(owner[name], unpack(arguments, 1, count)))
end

return function(input, types)
  -- Compiled code would run finalisers at other times from one run to the next.
  if jit then jit.off() end
  local signatures, classes, aliases = annotations.read(types)
  local values, nesting = nil, 0

  local function step()
    if nesting > MAX_NESTING then return end
    nesting = nesting + 1
    local action = values:below(64)
    if action == 63 then
      values.objects[#values.objects], values.results = nil, {}
      collectgarbage()
    elseif action == 62 then
      getmetatable(newproxy(true)).__gc = step
    elseif action == 61 then
      engine.delete_object("object" .. values:below(3))
    else
      call_something(values, signatures)
    end
    nesting = nesting - 1
  end

  values = Values.new(input, classes, aliases, step)
  open(values)
  repeat step() until values:spent()
end
