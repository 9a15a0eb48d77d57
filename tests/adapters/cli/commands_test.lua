local check = require "check"
local tool = require "tool"
local test, equal, contains = check.test, check.equal, check.contains
local graph, roads, yard = tool.sample("graph-v1.json"), tool.sample("roads.gr"), tool.sample("yard.map")

local function column(rows, key)
  local values = {}
  for index, row in ipairs(rows) do values[index] = row[key] == nil and "none" or row[key] end
  return values
end

test("plugins are listed by interface", function()
  local plugins = tool.json(0, "plugins")
  equal(column(plugins.spatial, "name"), { "grid", "scan", "rtree" })
  equal(plugins.search[1].name, "auto")
  contains(select(2, check.run(tool.program, "plugins")), "capacity=1024")
end)

test("info counts nodes, arcs and components", function()
  equal(tool.json(0, "info", graph), { kind = "graph", nodes = 5, arcs = 5, components = 2 })
  equal(tool.json(0, "info", roads), { kind = "graph", nodes = 4, arcs = 5, components = 1 })
  equal(tool.json(0, "info", yard, "--as", "graph"), { kind = "graph", nodes = 18, arcs = 52, components = 2 })
end)

test("a path runs between nodes or positions", function()
  local path = tool.json(0, "path", graph, "--from=-3,0", "--to", "7,0")
  equal({ path.status, path.cost, path.nodes }, { "SUCCESS", 21.5, { 0, 1, 2 } })
  equal(path.points, { { -3, 0 }, { 0, 4 }, { 6, 4 }, { 6, 0 } })
  equal(tool.json(0, "path", roads, "--from-node", 1, "--to-node", 4).nodes, { 1, 2, 3, 4 })
  equal(#tool.json(0, "path", graph, "--from-node", 0, "--to-node", 2, "--smooth", "catmull-rom:samples=3").points, 7)
end)

test("points have three coordinates in a 3D world", function()
  local file = tool.write("ramp.json",
    '{"nodes": [{"x": 0, "y": 0}, {"x": 0, "y": 3, "z": 4}], "edges": [{"from": 0, "to": 1}]}')
  local path = tool.json(0, "path", file, "--from", "0,0", "--to", "0,3,4")
  equal({ path.cost, path.points }, { 5, { { 0, 0, 0 }, { 0, 3, 4 } } })
end)

test("no path is exit status 1, still with JSON", function()
  local path = tool.json(1, "path", graph, "--from-node", 5, "--to-node", 0)
  equal({ path.status, path.points }, { "ERROR_NO_PATH", {} })
end)

test("a picture shows the path", function()
  local picture = tool.folder .. "/path.svg"
  tool.json(0, "path", graph, "--from-node", 0, "--to-node", 2, "--svg", picture)
  contains(check.read(picture), 'stroke="#d55e00" stroke-width="4.00" d="M24.0 857.3L149.0 690.7L399.0 690.7"')
  tool.refuses("cannot be written", "info", graph, "--svg", tool.folder .. "/missing/x.svg")
end)

test("scen checks each row", function()
  local run = tool.json(0, "scen", yard, yard .. ".scen", "--as", "graph")
  equal(column(run.results, "status"), { "SUCCESS", "SUCCESS", "ERROR_NO_PATH", "SUCCESS" })
  equal(column(run.results, "cost"), { 6 + math.sqrt(2), 5, "none", 0 })
  equal(#tool.json(0, "scen", yard .. ".scen").results, 4)
  equal(column(tool.json(0, "scen", roads, tool.sample("roads.p2p")).results, "cost"), { 8.5, 10.5, 0 })

  local wrong = tool.write("wrong.scen", (check.read(yard .. ".scen"):gsub("7.41421", "7.41521")))
  contains(select(2, tool.json(1, "scen", yard, wrong)), "wrong.scen:2: the cost is 7.414")
  equal(tool.json(1, "compare", yard, wrong).rows[1].wrong, 1)
end)

test("compare has a row for each plugin", function()
  for interface, names in pairs({ graph = { "adjacency", "flat" }, cache = { "lru", "none" },
    spatial = { "grid", "scan", "rtree" } }) do
    local rows = tool.json(0, "compare", yard, yard .. ".scen", "--as", "graph", "--vary", interface).rows
    equal(column(rows, "name"), names)
    for _, row in ipairs(rows) do assert(row.wrong == 0 and row.memory_bytes > 0 and row.speed_up >= 1) end
  end
  local rows = tool.json(0, "compare", yard, yard .. ".scen", "--as", "graph").rows
  equal({ rows[2].name, rows[3].name }, { "astar", "dijkstra" })
  assert(rows[2].expanded < rows[3].expanded and rows[2].peak_closed < rows[3].peak_closed and rows[2].peak_open > 1)
  equal(tool.json(0, "compare", yard, yard .. ".scen", "--time-limit", "1e-12").rows[2].cut_short, true)
end)

test("bad arguments are exit status 2", function()
  tool.refuses("--help")
  tool.refuses("give --to", "path", graph, "--from", "1,1")
  tool.refuses("--from must be X,Y", "path", graph, "--from", "1;1", "--to", "1,1")
  tool.refuses("--to must be X,Y", "path", graph, "--from", "1,1", "--to", "nan,1")
  tool.refuses("no node 3", "path", graph, "--from-node", 3, "--to-node", 0)
  tool.refuses("choose from", "info", graph, "--search", "best")
  tool.refuses("no option 'size'", "info", graph, "--spatial", "grid:size=3")
  tool.refuses("holds queries", "info", yard .. ".scen")
  tool.refuses("holds a world", "scen", yard)
  tool.refuses("no coordinates", "path", tool.write("bare.gr", "a 0 1 1"), "--from", "0,0", "--to", "0,0")
  tool.refuses("6 by 4", "scen", tool.write("dot.map", "type octile\nheight 1\nwidth 1\nmap\n."), yard .. ".scen")
end)

check.finish()
