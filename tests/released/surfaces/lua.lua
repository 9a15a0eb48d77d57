-- The Lua module. Its names come from the annotations: each function, optional argument and field of an argument.
local check = require "check"
local engine = require "stock_engine"
local root = assert(os.getenv("CAIRN_SOURCE"))
local annotations = dofile(root .. "/tests/fuzz/lua/annotations.lua")
local surface = { words = { engine = engine } }

-- Of what find_path gives, the parts that no tie can change.
function surface.words.outcome(_, status, _, _, cost) return status, cost end

local _, text = check.run("sh", "-c", 'cat "$0"/adapters/lua/types/*.lua', root)
local signatures, classes, aliases = annotations.read(text)

-- The fields of a value of this type, each named after its class, or else after `label`.
local function fields_of(type, label, found)
  found = found or {}
  local function add(slots, owner)
    for _, slot in ipairs(slots) do
      found[#found + 1] = { key = slot.name, type = slot.type, name = owner .. "." .. slot.name }
    end
  end
  if type:find("^fun") then return found end
  for inline in type:gmatch("%b{}") do add(annotations.slots(inline:sub(2, -2)), label) end
  for name, short in type:gsub("%b{}", ""):gmatch("(pathfinder%.(%w+))") do
    add(classes[name] or {}, short)
    fields_of(aliases[name] or classes[name].parent, short, found)
  end
  return found
end

local function label_of(signature, name) return signature.owner .. "." .. name end

function surface.names(add)
  local function add_fields(type, label)
    for _, field in ipairs(fields_of(type, label)) do
      add(field.name)
      add_fields(field.type, field.name)
    end
  end
  for name, list in pairs(signatures) do
    for _, signature in ipairs(list) do
      add(label_of(signature, name))
      for _, slot in ipairs(signature.forms[1]) do
        local label = label_of(signature, name) .. "(" .. slot.name .. ")"
        if slot.optional then add(label) end
        add_fields(slot.type, label)
      end
    end
  end
end

-- A graph also has the module's functions as methods.
local function signature_of(class, name)
  for _, signature in ipairs(signatures[name]) do
    if signature.owner == class:match("%w*$"):lower() then return signature end
  end
  assert(class ~= "pathfinder", "the annotations lack " .. name)
  local parent = classes[class].parent
  return signature_of(parent ~= "" and parent or "pathfinder", name)
end

function surface.watch(heeds)
  local class_of, watched = setmetatable({}, { __mode = "k" }), {}

  local function sift(value, type_name, label)
    if type(value) ~= "table" then return end
    for _, item in ipairs(value) do sift(item, type_name, label) end
    for _, field in ipairs(fields_of(type_name, label)) do
      if value[field.key] ~= nil and not heeds(field.name) then value[field.key] = nil end
      sift(value[field.key], field.type, field.name)
    end
  end

  local wrap
  local function adopt(class, object, ...)
    if type(object) ~= "userdata" then return object, ... end
    class = class and class:gsub("%?$", "")
    local metatable = debug.getmetatable(object)
    local methods = metatable.__index
    class_of[object] = classes[class] and class or "pathfinder.Grid" -- What pathfinder.load gives has no class.
    if not watched[metatable] then
      watched[metatable] = true
      function metatable.__index(self, name)
        local method = type(methods) == "table" and methods[name] or type(methods) == "function" and methods(self, name)
        return method and wrap(method, class_of[self], name, 1) or nil
      end
    end
    return object, ...
  end

  function wrap(call, class, name, skipped)
    return function(...)
      local signature, given = signature_of(class, name), { ... }
      local label = label_of(signature, name)
      if not heeds(label) then return end
      -- An overload takes tables for the ends.
      local form = type(given[skipped + 1]) == "table" and signature.forms[2] or signature.forms[1]
      for index, slot in ipairs(form) do
        local at, slot_label = skipped + index, label .. "(" .. slot.name .. ")"
        if slot.optional and given[at] ~= nil and not heeds(slot_label) then given[at] = nil end
        sift(given[at], slot.type, slot_label)
      end
      return adopt(signature.results.type, call(unpack(given, 1, select("#", ...))))
    end
  end

  for name, member in pairs(pathfinder) do
    if type(member) == "function" then pathfinder[name] = wrap(member, "pathfinder", name, 0) end
  end
end

return surface
