-- Turns Lua language server annotations into Defold's .script_api: script_api.lua OUTPUT ANNOTATIONS...
-- The editor completes only dotted names, so methods are listed in the description of what makes their object.

---@class Entry
---@field name string
---@field type string
---@field desc? string
---@field optional? boolean
---@field parameters? Entry[]
---@field returns? Entry[]
---@field members? Entry[]
---@field makes? string The class that a function returns.

---@type table<string, { parent?: string, methods: Entry[] }>
local classes = {}

---@type table<string, string>
local defold_types = {
  integer = "number", number = "number", string = "string", boolean = "boolean", any = "any",
  ["pathfinder.Vector3"] = "vector3",
}

---Splits a type, in which spaces may stand inside brackets, from what follows it.
---@param text string
---@return string type As Defold names it.
---@return string rest
local function take_type(text)
  local masked = text
  for _, brackets in ipairs({ "%b{}", "%b<>", "%b()" }) do
    masked = masked:gsub(brackets, function(part) return ("_"):rep(#part) end)
  end
  local length = #masked:gsub(": ", "__"):match("^%S*")
  local name = text:sub(1, length):gsub("|nil$", ""):gsub("%?$", "")
  local fallback = name:find("^fun%(") and "function" or name:find('^"') and "string" or "table"
  return defold_types[name] or fallback, text:sub(length + 2)
end

---@param name string
---@param comments string[] Those above the definition, without their dashes.
---@return Entry
local function describe_function(name, comments)
  local entry, prose = { name = name, type = "function", parameters = {}, returns = {} }, {}
  for _, comment in ipairs(comments) do
    local parameter, optional, rest = comment:match("^@param ([%w_.]+)(%??) (.*)")
    if parameter then
      local kind, desc = take_type(rest)
      table.insert(entry.parameters, { name = parameter, type = kind, desc = desc, optional = optional ~= "" or nil })
    elseif comment:find("^@return ") then
      local kind, words = take_type(comment:match("^@return (.*)"))
      entry.makes = entry.makes or comment:match("^@return pathfinder%.(%w+) ")
      table.insert(entry.returns, { name = words:match("^%S+") or "result", type = kind, desc = words:match(" (.*)") })
    elseif not comment:find("^@") then
      table.insert(prose, comment)
    end
  end
  entry.desc = table.concat(prose, " ")
  return entry
end

---@param name string
---@param value any
---@param desc? string
---@return Entry
local function describe_constant(name, value, desc)
  local entry = { name = name, type = type(value), desc = desc }
  if type(value) == "table" then
    entry.members = {}
    for key, item in pairs(value) do table.insert(entry.members, describe_constant(key, item, tostring(item))) end
    table.sort(entry.members, function(a, b) return a.name < b.name end)
  end
  return entry
end

---@param path string
---@param members Entry[]
local function read_members(path, members)
  local file = assert(io.open(path))
  local text, comments = file:read("*a"), {}
  file:close()
  for start, line in text:gmatch("()([^\n]*)\n") do
    local called, constant = line:match("^function pathfinder%.([%w_]+)"), line:match("^pathfinder%.([%w_]+) =")
    local class, parent = line:match("^%-%-%-@class pathfinder%.(%w+):? ?([%w.]*)")
    local owner, method = line:match("^function (%w+):([%w_]+)")
    if class then
      classes[class] = classes[class] or { methods = {} }
      classes[class].parent = classes[class].parent or parent:match("%w+$")
    elseif owner then
      table.insert(classes[owner].methods, describe_function(method, comments))
    elseif called then
      table.insert(members, describe_function(called, comments))
    elseif constant then
      local literal = line:find("= {") and text:match("%b{}", start) or line:match("= (.*)")
      table.insert(members, describe_constant(constant, assert(loadstring("return " .. literal))(), comments[1]))
    end
    if line:find("^%-%-%-") then table.insert(comments, line:sub(4)) else comments = {} end
  end
end

---@param method Entry
---@return string
local function describe_method(method)
  local names = {}
  for index, parameter in ipairs(method.parameters) do
    names[index] = parameter.optional and "[" .. parameter.name .. "]" or parameter.name
  end
  return ("\n- `%s(%s)` %s"):format(method.name, table.concat(names, ", "), method.desc)
end

---The methods of a class and its ancestors, and then those of the classes that only these make.
---@param name string
---@param described table<string, boolean> The classes whose methods are listed elsewhere.
---@return string
local function describe_methods(name, described)
  local list, further, class = "", "", classes[name]
  while class do
    for _, method in ipairs(class.methods) do
      list = list .. describe_method(method)
      if method.makes and not described[method.makes] then
        described[method.makes] = true
        further = further .. describe_methods(method.makes, described)
      end
    end
    class = classes[class.parent]
  end
  return list ~= "" and ("\n\nMethods of a %s:\n%s%s"):format(name, list, further) or ""
end

---@param text string
---@return string
local function quoted(text) return '"' .. text:gsub('[\\"]', "\\%0"):gsub("\n", "\\n") .. '"' end

---@param file file*
---@param entries Entry[]
---@param indent string
local function write_yaml(file, entries, indent)
  for _, entry in ipairs(entries) do
    file:write(indent, ("- name: %q\n"):format(entry.name), indent, "  type: ", entry.type, "\n")
    if (entry.desc or "") ~= "" then file:write(indent, "  desc: ", quoted(entry.desc), "\n") end
    if entry.optional then file:write(indent, "  optional: true\n") end
    for _, key in ipairs({ "parameters", "returns", "members" }) do
      if entry[key] and #entry[key] > 0 then
        file:write(indent, "  ", key, ":\n")
        write_yaml(file, entry[key], indent .. "  ")
      end
    end
  end
end

local members = {}
for index = 2, #arg do read_members(arg[index], members) end
local described = {}
for _, member in ipairs(members) do described[member.makes or ""] = true end
for _, member in ipairs(members) do
  if member.makes then member.desc = member.desc .. describe_methods(member.makes, described) end
end
local file = assert(io.open(arg[1], "w"))
write_yaml(file, { { name = "pathfinder", type = "table", desc = "Shortest paths.", members = members } }, "")
assert(file:close())
