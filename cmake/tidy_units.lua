-- Prepares sources for clang-tidy: tidy_units.lua COMPILE_COMMANDS FOLDER FILE...
-- On a file that imports modules, clang-tidy spends half a minute walking them. So the files are copied line for
-- line into FOLDER with includes for imports, and each target's are joined. Prints the files to check.

local commands_path, folder = arg[1], arg[2]
local root = assert(os.getenv("PWD"))

---@param path string
---@return string
local function read(path)
  local file = assert(io.open(path))
  local text = file:read("*a")
  file:close()
  return text
end

---@param path string
---@param text string
local function write(path, text)
  os.execute(("mkdir -p '%s'"):format((path:match("^(.*)/"):gsub("'", "'\\''"))))
  local file = assert(io.open(path, "w"))
  assert(file:write(text))
  file:close()
end

---@type table<string, string>, table<string, string>
local texts, interfaces = {}, {}
for index = 3, #arg do
  local text = "\n" .. read(arg[index])
  texts[arg[index]] = text
  interfaces[text:match("\nexport module ([%w_.:]+);") or ""] = arg[index]
end

---@param name string
---@return string
local function include(name)
  local path = assert(interfaces[name], "no file declares the module " .. name)
  return ('\n#include "%s/%s" // NOLINT'):format(folder, path)
end

---@type table<string, boolean>
local uses_modules = {}
for path, text in pairs(texts) do
  local module = text:match("\ne?x?p?o?r?t? ?module ([%w_.]+)") or ""
  local plain = text:gsub("\nexport module [%w_.:]+;", "\n#pragma once")
    :gsub("\nmodule;", "\n")
    :gsub("\nmodule ([%w_.]+);", include)
    :gsub("\nexport ", "\n")
    :gsub("\nimport :", "\nimport " .. module .. ":")
    :gsub("\nimport ([%w_.:]+);", include)
  -- These export the standard library's names, which their headers have declared already.
  if module:find("^cairn%.std") then plain = plain:gsub("\nusing [^\n]*", "\n") end
  uses_modules[path] = plain ~= text or text:find('#include "handles.hpp"') ~= nil
  write(folder .. "/" .. path, plain:sub(2))
end

---@type table<string, { directory: string, flags: string, includes: string[] }>
local units = {}
local entry = '"directory": "(.-)",%s*"command": "(.-)",\n%s*"file": "(.-)",%s*"output": "(.-)"'
for directory, command, file, output in read(commands_path):gmatch(entry) do
  local path, target = file:sub(#root + 2), output:match("([^/]+)%.dir/")
  if texts[path] and not target:find("@") then
    local name = uses_modules[path] and target .. ".cpp" or path
    local flags = command:match("^(.-) %-o "):gsub(" @%S+", ""):gsub(" %-MD.*", ""):gsub(" %-fno%-exceptions", "")
    units[name] = units[name] or { directory = directory, flags = flags, includes = {} }
    if uses_modules[path] then table.insert(units[name].includes, ('#include "%s" // NOLINT\n'):format(path)) end
  end
end

local database, names = {}, {}
for name in pairs(units) do names[#names + 1] = name end
-- The largest go first, so that no core is left alone with one at the end.
table.sort(names, function(a, b) return #units[a].includes > #units[b].includes end)
for index, name in ipairs(names) do
  local unit, path = units[name], folder .. "/" .. name
  if #unit.includes > 0 then write(path, table.concat(unit.includes)) end
  database[index] = ('{"directory": "%s", "file": "%s", "command": "%s -c %s"}'):format(unit.directory, path,
    unit.flags, path)
  print(path)
end
write(folder .. "/compile_commands.json", "[" .. table.concat(database, ",\n") .. "]\n")
