-- Imports run only from adapters to plugins to modules, and the engine keeps clear of the file formats.
local check = require "check"
local root = assert(os.getenv("CAIRN_SOURCE"))
local heights = { modules = 1, plugins = 2, adapters = 3 }

local function is_format(path) return path:find("^%a+/formats/") ~= nil end

-- Why one file may not use another, or nil.
local function fault_between(user, used)
  local user_height, used_height = heights[user:match("^%a+")], heights[used:match("^%a+")]
  if not used_height or used_height > user_height then return user .. " reaches up to " .. used end
  if user_height < heights.adapters and is_format(used) and not is_format(user) then
    return user .. " would bring " .. used .. " into the engine"
  end
end

local function resolve(path, name)
  local whole, steps = path:match("^.*/") .. name
  repeat whole, steps = whole:gsub("[^/.]+/%.%./", "", 1) until steps == 0
  return whole
end

local function faults_in(sources)
  local homes, faults = {}, {}
  for path, text in pairs(sources) do homes[("\n" .. text):match("\nexport module ([%w_.]+);") or ""] = path end
  for path, text in pairs(sources) do
    local lines = "\n" .. text
    for name in lines:gmatch("\n%a* ?import ([%w_.]+);") do
      faults[#faults + 1] = fault_between(path, homes[name] or "the unknown module " .. name)
    end
    for name in lines:gmatch('\n#include "(.-)"') do faults[#faults + 1] = fault_between(path, resolve(path, name)) end
    if path:find("^modules/") and lines:find("%w_plugin%(%);") then faults[#faults + 1] = path .. " names a plugin" end
    if path:find("^modules/.*%.cppm$") and lines:find("\n#include <boost/") then
      faults[#faults + 1] = path .. " has Boost in an interface"
    end
  end
  return faults
end

check.test("each kind of fault is seen", function()
  for _, case in ipairs({
    { "modules/a/a.cpp", "import search;", "modules/a/a.cpp reaches up to plugins/search/b.cppm" },
    { "modules/a/a.cppm", "export import search;", "modules/a/a.cppm reaches up to plugins/search/b.cppm" },
    { "plugins/a/a.cpp", "import testing;", "plugins/a/a.cpp reaches up to the unknown module testing" },
    { "plugins/a/a.cpp", '#include "../../adapters/c.h"', "plugins/a/a.cpp reaches up to adapters/c.h" },
    { "plugins/a/a.cpp", "import text;", "plugins/a/a.cpp would bring modules/formats/t.cppm into the engine" },
    { "modules/a/a.cpp", "Plugin search_astar_plugin();", "modules/a/a.cpp names a plugin" },
    { "modules/a/a.cppm", "#include <boost/crc.hpp>", "modules/a/a.cppm has Boost in an interface" },
    { "adapters/a/a.cpp", "import search;\nimport text;" },
  }) do
    check.equal(faults_in({ [case[1]] = case[2], ["plugins/search/b.cppm"] = "export module search;",
      ["modules/formats/t.cppm"] = "export module text;" }), { case[3] })
  end
end)

check.test("the tree has none", function()
  local _, listing = check.run("sh", "-c", [[cd "$0" && find modules plugins adapters -name node_modules -prune -o \
    \( -name '*.c' -o -name '*.h' -o -name '*.[ch]pp' -o -name '*.cppm' \) -print]], root)
  local sources = {}
  for path in listing:gmatch("[^\n]+") do sources[path] = check.read(root .. "/" .. path) end
  assert(sources["modules/core/core.cppm"])
  check.equal(faults_in(sources), {})
end)

check.finish()
