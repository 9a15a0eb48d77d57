-- Published costs on public maps, from the folder that CAIRN_DATA names.
local data = os.getenv("CAIRN_DATA") or ""
if data == "" then return print("SKIPPED: CAIRN_DATA is not set") end

local check = require "check"
local tool = require "tool"

for _, storage in ipairs({ "adjacency", "flat" }) do
  check.test("brc202d as a graph in " .. storage, function()
    local map = data .. "/grids/brc202d.map"
    local run = tool.json(0, "scen", map, map .. ".scen", "--as", "graph", "--graph", storage, "--search", "astar")
    check.equal({ #run.results, run.wrong }, { 2519, 0 })
  end)
end

for _, search in ipairs({ "auto", "jps", "jps-plus" }) do
  check.test("every grid scenario under " .. search, function()
    local still = tool.json(0, "scen", data .. "/grids", "--search", search)
    local changing = tool.json(0, "scen", data .. "/grids-dynamic", "--search", search)
    check.equal({ #still.scenarios, still.wrong, #changing.results, changing.wrong }, { 9, 0, 2000, 0 })
  end)
end

check.test("every search on the small maps", function()
  for _, name in ipairs({ "arena", "rmtst01" }) do
    local rows = tool.json(0, "compare", data .. "/grids/" .. name .. ".map.scen", "--time-limit", 90).rows
    assert(#rows >= 10)
    for _, row in ipairs(rows) do
      check.equal({ row.name, row.wrong, row.cut_short }, { row.name, 0, false })
    end
  end
end)

check.test("text grids have their stated costs under both sets of rules", function()
  check.tolerance = 1e-5
  for _, case in ipairs({ { "small", "0,0", "3,3", 5, 6 }, { "medium", "2,2", "30,17", 45, 45.82843 },
    { "big", "48,22", "6,3", 74, 83.52691 }, { "giant", "1,68", "17,22", 158.5, 161.59798 },
    { "giant", "42,29", "97,68", 95.5, 96.42641 }, { "giant", "1,1", "97,1", 155.5, 156.18377 } }) do
    local function cost(...)
      local file = data .. "/grids-text/" .. case[1] .. "Grid.txt"
      return tool.json(0, "path", file, "--from", case[2], "--to", case[3], ...).cost
    end
    check.equal({ cost("--diagonal", "always", "--diagonal-cost", 1.5), cost() }, { case[4], case[5] })
  end
end)

check.test("road networks open whole", function()
  local rome = tool.json(0, "info", data .. "/roads/rome99.gr")
  check.equal({ rome.nodes, rome.arcs }, { 3353, 8870 })
  local bremen = data .. "/roads/bremen_dist.gr"
  check.equal(tool.json(0, "info", bremen).arcs, select(2, check.read(bremen):gsub("a %d", "")))
end)

for _, road in ipairs({ { "rome99", 3353 }, { "bremen_dist", 40461 } }) do
  check.test("the accelerators agree with Dijkstra's algorithm on " .. road[1], function()
    local lines, file = {}, data .. "/roads/" .. road[1] .. ".gr"
    math.randomseed(1)
    for line = 1, 400 do lines[line] = ("q %d %d\n"):format(math.random(road[2]), math.random(road[2])) end
    local queries = tool.write("trips.p2p", table.concat(lines))
    local function run(world, ...) return select(2, check.run(tool.program, "scen", world, queries, "--json", ...)) end
    local expected = require("json").decode((run(file, "--search", "dijkstra"))).results
    check.equal(#expected, #lines)
    for _, search in ipairs({ "landmarks", "hierarchy" }) do
      local baked = tool.folder .. "/roads.cairn"
      check.equal(tool.json(0, "bake", file, "--search", search, "-o", baked).active_search, search)
      check.equal(tool.json(0, "info", baked).active_search, search)
      check.equal(require("json").decode((run(baked))).results, expected)
    end
  end)
end

check.test("brc202d as a graph under the accelerators", function()
  local map = data .. "/grids/brc202d.map"
  for _, search in ipairs({ "landmarks", "auto" }) do
    local run = tool.json(0, "scen", map, map .. ".scen", "--as", "graph", "--search", search)
    check.equal({ #run.results, run.wrong, run.active_search }, { 2519, 0, search == "auto" and "hierarchy" or search })
  end
end)

check.test("Detour's dungeon, with references of either width", function()
  local stem = data .. "/detour/dungeon_all_tiles_"
  local wide, narrow = tool.json(0, "info", stem .. "navmesh.bin"), tool.json(0, "info", stem .. "navmesh_32bit.bin")
  check.equal({ wide.polygons, wide.area, wide.components }, { narrow.polygons, narrow.area, narrow.components })
  assert(wide.polygons >= 143 and wide.components < 10)
  tool.refuses("tile cache", "info", stem .. "tilecache.bin")
end)

check.finish()
