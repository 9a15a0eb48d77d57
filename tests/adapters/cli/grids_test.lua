local check = require "check"
local tool = require "tool"
local test, equal, contains = check.test, check.equal, check.contains
local yard = tool.sample("yard.map")

test("info describes a grid", function()
  local expected = { kind = "grid", width = 6, height = 4, free_cells = 18, components = 2 }
  equal({ tool.json(0, "info", yard), (tool.json(0, "info", tool.sample("yard.txt"))) }, { expected, expected })
end)

test("a path lists every cell, and the last line of a text grid is y = 0", function()
  for _, file in ipairs({ yard, tool.sample("yard.txt") }) do
    equal(tool.json(0, "path", file, "--from", "3,0", "--to", "5,3").points,
      { { 3, 0 }, { 3, 1 }, { 3, 2 }, { 3, 3 }, { 4, 3 }, { 5, 3 } })
  end
end)

test("each option changes the path", function()
  local function path(status, to, ...) return (tool.json(status, "path", yard, "--from", "0,0", "--to", to, ...)) end
  equal(path(0, "5,3", "--diagonal", "never").cost, 8)
  equal(path(0, "5,3", "--diagonal", "never", "--as", "graph").cost, 8)
  equal(path(0, "5,3", "--diagonal", "one-free", "--diagonal-cost", 1.25).cost, 6.5)
  equal(path(0, "3,2", "--any-angle").length, math.sqrt(2.5) + math.sqrt(6.5))
  equal({ path(1, "4,1").status, path(0, "4,1", "--snap").status },
    { "ERROR_GOAL_NOT_IN_CELL", "SUCCESS_GOAL_FALLBACK" })
  local partial = path(1, "5,0", "--partial")
  equal({ partial.status, partial.points[#partial.points] }, { "PARTIAL_PATH", { 3, 0 } })
  tool.refuses("jumping needs the diagonal rule", "info", yard, "--search", "jps", "--diagonal", "never")
  tool.refuses("diagonal cost must be", "info", yard, "--diagonal-cost", 0)
end)

test("a scenario of version 2 changes its own world", function()
  local run = tool.json(0, "scen", tool.sample("doors.scen"))
  equal({ run.results[1].cost, run.results[2].status, run.results[3].cost }, { 3, "ERROR_NO_PATH", 5 + math.sqrt(2) })
  assert(run.edit_seconds > 0 and #tool.json(0, "compare", tool.sample("doors.scen")).rows == 13)
end)

test("the A* variants expand alike, and follow --heuristic and --ties", function()
  local field = tool.write("field.txt", (("0"):rep(20) .. "\n"):rep(12))
  local function expansions(...)
    local by_name = {}
    for _, row in ipairs(tool.json(0, "compare", field, "--from", "0,0", "--to", "19,7", ...).rows) do
      by_name[row.name] = row.expanded
    end
    equal({ by_name["astar-list"], by_name["astar-hash"], by_name["astar-heap"] },
      { by_name.astar, by_name.astar, by_name.astar })
    assert(by_name["goal-bounds"] <= by_name.astar and by_name.astar < by_name.dijkstra)
    return by_name.astar
  end
  equal(expansions(), 20)
  assert(expansions("--heuristic", "euclidean") > 20 and expansions("--ties", "id") > 20)
end)

test("a baked file is a world, with its tables", function()
  local baked = tool.folder .. "/yard.cairn"
  equal(tool.json(0, "bake", yard, "-o", baked).active_search, "jps-plus-bounds")
  equal(tool.json(0, "info", baked).active_search, "jps-plus-bounds")
  equal(tool.json(0, "info", baked, "--search", "jps-plus").active_search, "jps-plus")
  equal(tool.json(0, "scen", baked, yard .. ".scen").wrong, 0)
  tool.refuses("cut short", "info", tool.write("cut.cairn", check.read(baked):sub(1, -9)))
  tool.refuses("cannot be written", "bake", yard, "-o", tool.folder .. "/missing/yard.cairn")
  tool.refuses("must end in .cairn", "bake", yard, "-o", tool.write("keep.map", "mine"))
  equal(check.read(tool.folder .. "/keep.map"), "mine")
end)

test("files of version 1 open with their tables", function()
  local grid, graph = tool.sample("yard-v1.cairn"), tool.sample("graph-v1.cairn")
  equal({ tool.json(0, "info", grid).active_search, tool.json(0, "scen", grid, yard .. ".scen").wrong },
    { "jps-plus-bounds", 0 })
  equal({ tool.json(0, "info", graph).active_search, tool.json(0, "path", graph, "--from=-3,0", "--to", "7,0").cost },
    { "goal-bounds", 21.5 })
end)

test("a folder is baked only where it is missing or out of date", function()
  check.run("mkdir", tool.folder .. "/maps")
  local function baked(...)
    local flags = {}
    local run = tool.json(0, "scen", tool.folder .. "/maps", "--cache", tool.folder .. "/cache", ...)
    for index, scenario in ipairs(run.scenarios) do flags[index] = scenario.baked end
    equal(#run.results, 8)
    return flags
  end
  for _, name in ipairs({ "a", "b" }) do
    tool.write("maps/" .. name .. ".map", check.read(yard))
    tool.write("maps/" .. name .. ".map.scen", check.read(yard .. ".scen"))
  end
  equal(baked("--search", "jps-plus"), { true, true })
  equal({ baked(), baked() }, { { true, true }, { false, false } })
  tool.write("maps/b.map", (check.read(yard):gsub("%.TT%.@%.", ".TT.@@")))
  equal(baked(), { false, true })
  tool.write("cache/a.map.cairn", "spoilt")
  equal(baked(), { true, false })
end)

test("a fallback says why", function()
  local run, errors = tool.json(0, "scen", yard .. ".scen", "--search", "jps-plus-bounds:max_work=1")
  equal(run.active_search, "jps-plus")
  contains(errors, "more than its max_work")
end)

check.test("a query may filter tagged ground, leave a wall and limit its length", function()
  local grid = tool.write("tagged.json", [[{"format": "cairn-grid", "width": 3, "height": 2, "rows": ["000", "001"],
    "diagonal": "Never",
    "tags": [ [1, 0, 1, [2] ], [1, 1, 1, [5] ] ]}]])
  local function answer(status, ...) return tool.json(status, "path", grid, "--to", "0,0", ...) end
  check.equal(answer(0, "--from", "2,0", "--weigh", "2=7").cost, 8)
  check.equal(answer(1, "--from", "2,0", "--exclude", 2).status, "ERROR_NO_PATH")
  check.equal(answer(0, "--from", "2,1", "--from-blocked", "--exclude", 2, "--weigh", "5=3").cost, 5)
  check.equal(answer(1, "--from", "2,0", "--max-path-length", 2).status, "ERROR_PATH_TOO_LONG")
  for cause, option in pairs({ ["from 1 to 16"] = "--exclude=17", ["TAG=FACTOR"] = "--weigh=2",
    factor = "--weigh=2=0" }) do
    tool.refuses(cause, "path", grid, "--from", "2,0", "--to", "0,0", option)
  end
end)

check.finish()
