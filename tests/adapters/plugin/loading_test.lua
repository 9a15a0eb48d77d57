-- Outside plugins in the tool: loading_test.lua PLUGIN TOOL_WITH_IT_LINKED COMPILER INCLUDE_FOLDER
local check = require "check"
local json = require "json"
local tool = require "tool"
local test, equal = check.test, check.equal

local plugin, linked_tool, compiler, include_folder = unpack(arg)
local town = tool.root .. "/adapters/cli/example/town"

---@param list { name: string }[]
---@return table? entry
local function wavefront_in(list)
  for _, entry in ipairs(list) do
    if entry.name == "wavefront" then return entry end
  end
end

---Builds a library that has a stamp, and crashes if it is asked for its plugins.
---@param name string
---@param stamp? string
---@param ... string More flags.
---@return string path
local function build_library(name, stamp, ...)
  local source = tool.write(name .. ".cpp", "#include <cairn/loadable.hpp>\n"
    .. (stamp and 'extern "C" const cairn_stamp cairn_loadable_stamp{' .. stamp .. "};\n" or "")
    .. 'extern "C" void cairn_loadable_register() { __builtin_trap(); }\n')
  local path = tool.folder .. "/" .. name .. ".so"
  local status, _, errors = check.run(compiler, "-shared", "-fPIC", "-I", include_folder, source, "-o", path, ...)
  assert(status == 0, errors)
  return path
end

test("a loaded plugin is listed, compared and used", function()
  equal(wavefront_in(tool.json(0, "plugins").search), nil)
  equal(wavefront_in(tool.json(0, "plugins", "--plugin", plugin).search).worlds, { "graph" })
  local row = wavefront_in(tool.json(0, "compare", "--plugin", plugin, town .. ".json", town .. ".p2p").rows)
  equal({ row.wrong, row.cut_short, row.expanded > 0 }, { 0, false, true })
  local query = { town .. ".json", "--from", "95,330", "--to", "900,400" }
  equal(tool.json(0, "path", "--plugin", plugin, "--search", "wavefront", unpack(query)).cost,
        tool.json(0, "path", unpack(query)).cost)
end)

test("the option may come before the command, and a bare name means a file in this folder", function()
  local folder, name = plugin:match("(.*)/(.*)")
  local status, output = check.run("sh", "-c", 'cd "$1" && "$0" --plugin "$2" plugins', tool.program, folder, name)
  equal(status, 0)
  check.contains(output, "wavefront")
end)

test("a linked plugin needs no option", function()
  local _, listing = check.run(linked_tool, "plugins", "--json")
  assert(wavefront_in(json.decode(listing).search), "it is not listed")
  local _, comparison = check.run(linked_tool, "compare", town .. ".json", town .. ".p2p", "--json")
  equal(wavefront_in(json.decode(comparison).rows).wrong, 0)
end)

test("a plugin for another interface version or compiler is refused", function()
  tool.refuses("old.so: the plugin was built for interface version '0.0.1'", "plugins", "--plugin",
               build_library("old", '"0.0.1", CAIRN_COMPILER'))
  tool.refuses("was built for the compiler 'gcc 4 with", "plugins", "--plugin",
               build_library("gcc", 'CAIRN_INTERFACE_VERSION, "gcc 4 with " CAIRN_LIBRARY_NAME'))
  tool.refuses("libstdc++ in debug mode", "plugins", "--plugin",
               build_library("debug", "CAIRN_INTERFACE_VERSION, CAIRN_COMPILER", "-D_GLIBCXX_DEBUG"))
end)

test("other files, and names that are taken, are refused", function()
  tool.refuses("missing.so: it cannot be loaded", "plugins", "--plugin", "missing.so")
  tool.refuses("town.json: it cannot be loaded", "plugins", "--plugin", town .. ".json")
  tool.refuses("it is not a Cairn plugin", "plugins", "--plugin", build_library("plain"))
  tool.refuses("already a search plugin 'wavefront'", "plugins", "--plugin", plugin, "--plugin", plugin)
end)

check.finish()
