-- Makes arguments from the input's bytes: mostly what an annotation asks for, and now and then anything else.
local annotations = require "annotations"

local EXTREMES = {
  0 / 0, math.huge, -math.huge, -1, -0.5, 1e-300, 1e-9, 2 ^ 31 - 1, -2 ^ 31, 2 ^ 31, 2 ^ 32 - 1, 2 ^ 32, 2 ^ 53, 2 ^ 64,
  1e100, -1e100, 1e300,
}
local PLUGIN_OPTIONS = { "range", "angle", "step", "capacity", "max_nodes", "distances", "max_work", "max_corners",
  "max_grid_size", "min_cell_size", "max_cell_size", "search_radius" }
local LIST_LENGTHS = { box = 4, wall = 4, circle = 3, polygon = 8, holes = 6, buffer = 12, triangles = 18, trips = 2 }
local USUAL_FIELDS = { width = true, height = true, length = true, raycast = true, x = true, y = true }
local MAX_DEPTH = 4

local Values = {}
Values.__index = Values

---`meddle` is what a callback may do besides returning.
function Values.new(input, classes, aliases, meddle)
  local self = { input = input, used = 0, classes = classes, aliases = aliases, meddle = meddle }
  self.results, self.objects, self.plugins, self.interfaces = {}, {}, pathfinder.plugins(), {}
  for name in pairs(self.plugins) do table.insert(self.interfaces, name) end
  table.sort(self.interfaces)
  return setmetatable(self, Values)
end

function Values:spent() return self.used >= #self.input end

---0 once the input is spent.
function Values:below(limit)
  self.used = self.used + 1
  return (self.input:byte(self.used) or 0) % limit
end

function Values:one_in(odds) return self:below(odds) == odds - 1 end
function Values:pick(list) return list[self:below(math.max(#list, 1)) + 1] end

---Keeps a result for the parameters that have the same name.
function Values:remember(name, value)
  if type(value) == "userdata" then table.insert(self.objects, { kind = name, value = value }) end
  self.results[name] = self.results[name] or {}
  table.insert(self.results[name], value)
end

function Values:number()
  local byte = self:below(256)
  if byte >= 250 then return self:pick(EXTREMES) end
  return byte < 160 and byte % 13 or (byte - 160) / 8
end

function Values:anything()
  local kind = self:below(8)
  if kind == 0 then return nil end
  if kind == 1 then return self:one_in(2) end
  if kind == 2 then return self:pick { "", "7", "astar", "\0", "%s%n" } end
  if kind == 3 then return (self:pick(self.objects) or {}).value end
  if kind == 4 then return { self:number(), x = self:number(), {} } end
  if kind == 5 then return self:callback() end
  return self:pick(EXTREMES)
end

function Values:callback()
  return function()
    local action = self:below(16)
    if action == 15 then error(self:anything()) end
    if action >= 12 then self.meddle() end
    if action == 11 then return self:of("integer[]", "id", 1) end
    if action == 10 then return self:anything() end
    if action == 0 then return nil end
    return self:number(), self:number(), self:number(), self:number(), self:number(), self:number()
  end
end

function Values:plugin(interface)
  local name = self:pick(self.plugins[interface] or {})
  return self:one_in(3) and { name, [self:pick(PLUGIN_OPTIONS)] = self:number() } or name
end

function Values:text(name)
  if self.plugins[name] then return self:pick(self.plugins[name]) end
  if name ~= "rows" then return "" end
  return (("."):rep(6):gsub(".", function() return self:one_in(4) and "#" end))
end

---A goal seldom has a width and a height, which most worlds refuse.
local function is_usual(field, fields)
  return USUAL_FIELDS[field.name] and (fields[1].name ~= "x" or field.name == "x" or field.name == "y")
end

function Values:record(fields, depth, record)
  -- Of many options, few are given, since most combinations are refused.
  local only = self:one_in(2) and self:pick(fields)
  for _, field in ipairs(fields) do
    if not field.optional or field == only or (not only and self:one_in(is_usual(field, fields) and 1 or 4)) then
      record[field.name] = self:of(field.type, field.name, depth + 1)
    end
  end
  return record
end

function Values:list(item, name, depth)
  local list = {}
  for index = 1, not self:one_in(8) and LIST_LENGTHS[name] or self:below(6) do
    list[index] = self:of(item, name == "agents" and "agent" or name, depth + 1)
  end
  return list
end

---For the types that an annotation only calls a table.
function Values:loose_table(kind, name, depth)
  if kind:find("^table<integer") then return { [self:below(18)] = self:number() } end
  if name == "polygon" or name == "holes" then return self:list("number", name, depth) end
  if name == "scanner" or name == "avoidance" then return self:plugin(name) end
  if name == "options" then return self:of("pathfinder.QueueOptions", name, depth) end
  if name ~= "plugins" then return {} end
  local interface = self:one_in(2) and "search" or self:pick(self.interfaces)
  return { [interface] = self:plugin(interface) }
end

function Values:of(union, name, depth)
  local choice = self:below(64)
  if choice == 63 or depth > MAX_DEPTH then return self:anything() end
  if self.results[name] and choice < 56 and not union:find("[", 1, true) then return self:pick(self.results[name]) end
  local kind = union:find("|", 1, true) and self:pick(annotations.split(union, "|")) or union
  if kind == "number" then return self:number() end
  if name == "style" then return self:below(7) end
  if kind == "integer" then return math.floor(self:number()) end
  if kind == "boolean" then return choice % 2 == 0 end
  if kind == "string" then return self:text(name) end
  if kind == "any" then return "object" .. choice % 4 end
  if kind:find('^"') then return kind:sub(2, -2) end
  if kind:find("%[%]$") then return self:list(kind:sub(1, -3), name, depth) end
  if kind:find("^fun") then return self:callback() end
  if kind:find("^table") then return self:loose_table(kind, name, depth) end
  if kind:find("^{") then return self:record(annotations.slots(kind:sub(2, -2)), depth, {}) end
  if self.aliases[kind] then return self:of(self.aliases[kind], name, depth) end
  local class, record = self.classes[kind], nil
  while class do
    record = self:record(class, depth, record or {})
    class = self.classes[class.parent]
  end
  return record
end

return Values
