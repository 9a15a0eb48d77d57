-- Joins C++ module units into one plain source file: flatten.lua ROOT OUTPUT SOURCE...
-- A unit follows whatever it imports, and otherwise keeps its place in the list.

local root, output = arg[1], arg[2]

---@class Unit
---@field lines string[] Its text, without the words of modules.
---@field imports string[]

---@type table<string, Unit>
local interfaces = {}
---@type table<string, boolean>
local included = {}

---@param path string
---@param number integer
---@return string directive It makes compilers name the original file in their messages.
local function line_directive(path, number)
  return ('#line %d "%s"'):format(number, path:sub(1, #root) == root and path:sub(#root + 2) or path)
end

---@param path string
---@return string path Without `..` steps, so that a header has one name.
local function normal(path)
  local shorter, count = path:gsub("/[^/]+/%.%./", "/", 1)
  return count > 0 and normal(shorter) or path
end

---@param path string
---@param unit Unit
local function read_into(path, unit)
  local module, number = "", 0
  table.insert(unit.lines, line_directive(path, 1))
  for line in io.lines(path) do
    number = number + 1
    local plain, exports = line:gsub("^(%s*)export%s+{", '%1extern "C++" {'):gsub("^(%s*)export%s+", "%1")
    local declared, imported = plain:match("^module%s+([%w_.:]+);"), plain:match("^import%s+([%w_.:]+);")
    local header = plain:match('^#include "(.-)"')
    if declared == ":private" or plain:find("^module;") or plain:find("^#pragma once") then
      plain = ""
    elseif declared then
      module, plain = declared:match("^[^:]+"), ""
      if exports > 0 or declared ~= module then interfaces[declared] = unit else table.insert(unit.imports, module) end
    elseif imported then
      plain = ""
      table.insert(unit.imports, imported:sub(1, 1) == ":" and module .. imported or imported)
    elseif header then
      header = normal(path:match("^(.*/)") .. header)
      if not included[header] then
        included[header] = true
        read_into(header, unit)
      end
      plain = line_directive(path, number + 1)
    end
    -- The rest of that module only exports names, which its headers have declared by now.
    if declared == "cairn.std" then break end
    table.insert(unit.lines, plain)
  end
end

---@type Unit[]
local units = {}
for index = 3, #arg do
  units[#units + 1] = { lines = {}, imports = {} }
  read_into(arg[index], units[#units])
end

local file = assert(io.open(output, "w"))
---@type table<Unit, boolean>
local written = {}

---@param unit Unit
local function write(unit)
  if written[unit] then return end
  written[unit] = true
  for _, name in ipairs(unit.imports) do write(assert(interfaces[name], "no source declares the module " .. name)) end
  assert(file:write(table.concat(unit.lines, "\n"), "\n"))
end

assert(file:write("// Cairn's engine library and C interface as one C++20 file. Generated: do not edit.\n"))
-- Clang refuses the unused `try` blocks in Boost's templates, unless a system header includes them.
assert(file:write("#pragma GCC system_header\n"))
for _, unit in ipairs(units) do write(unit) end
assert(file:close())
