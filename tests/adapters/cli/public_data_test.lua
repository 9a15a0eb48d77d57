-- Published costs on public maps, from the folder that CAIRN_DATA names.
local data = os.getenv("CAIRN_DATA") or ""
if data == "" then return print("SKIPPED: CAIRN_DATA is not set") end

local check = require "check"
local tool = require "tool"

for _, storage in ipairs({ "adjacency", "flat" }) do
  check.test("brc202d as a graph in " .. storage, function()
    local map = data .. "/grids/brc202d.map"
    local run = tool.json(0, "scen", map, map .. ".scen", "--as", "graph", "--graph", storage)
    check.equal({ #run.results, run.wrong }, { 2519, 0 })
  end)
end

check.test("road networks open whole", function()
  local rome = tool.json(0, "info", data .. "/roads/rome99.gr")
  check.equal({ rome.nodes, rome.arcs }, { 3353, 8870 })
  local bremen = data .. "/roads/bremen_dist.gr"
  check.equal(tool.json(0, "info", bremen).arcs, select(2, check.read(bremen):gsub("a %d", "")))
end)

check.finish()
