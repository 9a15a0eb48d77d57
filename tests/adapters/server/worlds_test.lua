-- Paths, listing, downloads and edits, on every kind of world.
local check = require "check"
local encode = require "json_text"
local json = require "json"
local openapi = require "openapi"
local server = require "server"
local tool = require "tool"
local test, equal, contains = server.test, check.equal, check.contains

local folder = server.folder("worlds", "graph-v1.json", "grid-v1.json", "scene-v1.json", "zone-v1.json", "yard.map",
  "yard.txt", "yard.map.scen", "yard-v1.cairn", "roads.gr", "roads.co", "depot.wkt", "elbow-v3.mesh", "house.obj")
tool.json(0, "scan", folder .. "/house.obj", "--spacing", 0.5, "-o", folder .. "/storeys.json")
tool.json(0, "bake", folder .. "/depot.wkt", "-o", folder .. "/baked depot.cairn")
tool.write("worlds/broken.map", "type octile\nheight 1\nwidth 2\nmap\n.?\n")

local function cost(cairn, world, from, to) return cairn:post(world, "/path", { from = from, to = to }).cost end

test("worlds are listed by name, and loaded on first use", function()
  local cairn = server.start(folder)
  cairn:get("yard")
  local names, loaded = {}, {}
  for index, world in ipairs(cairn:expect(200, "GET", "/v1/worlds").worlds) do
    names[index], loaded[#loaded + 1] = world.name, world.loaded and world.file or nil
  end
  equal(names, { "baked depot", "broken", "depot", "elbow-v3", "graph-v1", "grid-v1", "roads", "scene-v1", "storeys",
    "yard", "yard-v1", "yard.txt", "zone-v1" })
  equal(loaded, { "yard.map" })
  equal(cairn:expect(200, "GET", "/healthz"), { status = "ok" })
  cairn:refuses(404, "unknown_world", "GET", "/v1/worlds/house")
  for _ = 1, 2 do cairn:refuses(422, "bad_world: broken.map:5:", "GET", "/v1/worlds/broken") end
end)

test("a path is answered as the command line answers it", function()
  local cairn = server.start(folder)
  for _, case in ipairs({
    { "graph-v1.json", { -3, 0 }, { 7, 0 } }, { "yard.map", { 0, 0 }, { 5, 3 } }, { "depot.wkt", { 1, 1 }, { 29, 2 } },
    { "elbow-v3.mesh", { 0.5, 0.5 }, { 1, 1 } }, { "storeys.json", { 1, 6, 1 }, { 6, 7, 3.2 } },
    { "yard-v1.cairn", { 0, 0 }, { 5, 3 } }, { "yard.map", { 0, 0 }, { 5, 0 }, 1 },
  }) do
    local expected = tool.json(case[4] or 0, "path", folder .. "/" .. case[1], "--from=" .. table.concat(case[2], ","),
      "--to=" .. table.concat(case[3], ","))
    equal(cairn:post(case[1]:match("^[^.]+"), "/path", { from = case[2], to = case[3] }), expected)
  end
  equal(cairn:post("roads", "/path", { from_node = 1, to_node = 4 }).nodes, { 1, 2, 3, 4 })
end)

test("every option of a query changes its answer", function()
  local cairn = server.start(folder)
  local function ask(world, from, to, options)
    options.from, options.to = from, to
    return cairn:post(world, "/path", options)
  end
  local function upstairs(options) return ask("storeys", { 1, 6, 1 }, { 6, 7, 3.2 }, options) end
  local usual = upstairs({})
  equal(upstairs({ reach = 0.5 }).status, "ERROR_NO_PROJECTION")
  equal(upstairs({ budget = 5 }).status, "ERROR_BUDGET_SPENT")
  equal(upstairs({ time_limit = 0 }).status, "ERROR_TIME_SPENT")
  assert(#upstairs({ waypoint_spacing = 0.1 }).points > 4 * #usual.points)
  assert(upstairs({ simplify = false }).length > usual.length)
  equal(#upstairs({ smooth = "catmull-rom", smooth_options = { samples = 3 } }).points, 3 * #usual.points - 2)
  equal(ask("yard", { 0, 0 }, { 5, 0 }, { partial = true }).status, "PARTIAL_PATH")
  equal(ask("yard", { 0, 0 }, { 1, 1 }, { snap = true }).status, "SUCCESS_GOAL_FALLBACK")
  equal(#ask("yard", { 0, 3 }, { 5, 3 }, { any_angle = true }).points, 2)
end)

test("a curve with too many points is refused", function()
  local cairn = server.start(server.folder("long"))
  cairn:expect(200, "PUT", "/v1/worlds/lane/content",
    { format = "cairn-grid", version = 1, width = 2000, height = 1, rows = { ("0"):rep(2000) } })
  local function query(samples)
    return { from = { 0, 0 }, to = { 1999, 0 }, smooth = "catmull-rom", smooth_options = { samples = samples } }
  end
  local refused = cairn:post("lane", "/path", query(1000))
  equal({ refused.status, refused.points }, { "ERROR_PATH_TOO_LONG", {} })
  local results = cairn:post("lane", "/paths", { queries = { query(1000), query(2) } }).results
  equal({ results[1].status, results[2].status, #results[2].points }, { "ERROR_PATH_TOO_LONG", "SUCCESS", 3999 })
end)

test("edits count cells from the map's origin, as queries do", function()
  local cairn = server.start(server.folder("shifted"))
  cairn:expect(200, "PUT", "/v1/worlds/lane/content",
    { format = "cairn-grid", version = 1, width = 3, height = 1, origin = { -5, 2 }, rows = { "000" } })
  equal(cairn:edit("lane", { op = "set_cells", x = -3, y = 2, blocked = true }).origin_x, -5)
  equal(cairn:post("lane", "/path", { from = { -5, 2 }, to = { -3, 2 } }).status, "ERROR_GOAL_NOT_IN_CELL")
  cairn:refuses(400, "from -5 to -3", "POST", "/v1/worlds/lane/edits",
    { edits = { { op = "set_cells", x = 0, y = 2, blocked = true } } })
end)

test("cells are given tags, and lose them", function()
  local cairn = server.start(server.folder("tagged", "yard.map"))
  cairn:edit("yard", { op = "set_cells", x = 1, y = 0, width = 2, tags = { 2, 9 } })
  equal(cairn:get("yard", "/content").tags, { { 1, 0, 2, { 2, 9 } } })
  cairn:edit("yard", { op = "set_cells", x = 0, y = 0, width = 4, tags = {} })
  equal(#(cairn:get("yard", "/content").tags or {}), 0)
end)

test("a world keeps its answers once it is busy enough to be preprocessed", function()
  local cairn = server.start(folder)
  local before, expected = cairn:get("yard"), cost(cairn, "yard", { 0, 0 }, { 5, 3 })
  check.run(server.curl(cairn.url .. "/v1/worlds/yard?n=[1-70]"))
  server.wait_for("preprocessing", function() return cairn:get("yard").active_search ~= before.active_search end)
  equal({ cairn:get("yard").revision, cost(cairn, "yard", { 0, 0 }, { 5, 3 }) }, { before.revision, expected })
end)

test("a batch answers in order, and a bad query is named", function()
  local cairn = server.start(folder)
  local queries = { { from = { 0, 0 }, to = { 3, 0 } }, { from = { 0, 0 }, to = { 1, 1 } },
    { from_node = 0, to_node = 1 } }
  local results = cairn:post("yard", "/paths", { queries = queries }).results
  equal({ #results, results[1].cost, results[2].status, results[3].cost }, { 3, 3, "ERROR_GOAL_NOT_IN_CELL", 1 })
  queries[3].to_node = 99
  cairn:refuses(400, "query 2: there is no node 99", "POST", "/v1/worlds/yard/paths", { queries = queries })
  for index = 1, 1001 do queries[index] = queries[1] end
  cairn:refuses(413, "1000 queries", "POST", "/v1/worlds/yard/paths", { queries = queries })
end)

test("a bad query is refused with its cause", function()
  local cairn = server.start(folder)
  for body, cause in pairs({
    [""] = "'from' is missing", ["{"] = "request:1:", ["[]"] = "must be an object", [("["):rep(99)] = "nested",
    ['{"from":[0],"to":[1,1]}'] = "from must be [x, y]", ['{"from":[0,1e999],"to":[1,1]}'] = "too large",
    ['{"from":[0,0],\n"to":[1,1],"snapp":true}'] = "request:2: a query has no key 'snapp'",
    ['{"from":[0,0],"from_node":1,"to":[1,1]}'] = "either", ['{"from":[0,0],"to":[1,1],"smooth":"x"}'] = "catmull-rom",
    ['{"from":[0,0],"to":[1,1],"time_limit":31}'] = "from 0 to 30", ["\"\255\""] = "UTF-8",
    ['{"from":[0,0],"to":[1,1],"reach":-1}'] = "cannot be -1",
    ['{"from":[0,0],"to":[1,1],"simplify":false}'] = "only a zone",
  }) do
    cairn:refuses(400, cause, "POST", "/v1/worlds/yard/path", body)
  end
end)

test("each stored format is downloaded as it was written", function()
  local cairn = server.start(folder)
  for _, name in ipairs({ "grid-v1", "scene-v1", "zone-v1" }) do
    local _, text, head = cairn:get(name, "/content")
    equal(text, check.read(tool.sample(name .. ".json")))
    contains(head, ("Cairn-Revision: %.0f"):format(cairn:get(name).revision))
  end
end)

test("any world can be downloaded, sent back and saved, and stays the same", function()
  local cairn, copies = server.start(folder), server.start(server.folder("copies"))
  for _, name in ipairs({ "baked%20depot", "depot", "elbow-v3", "graph-v1", "roads", "storeys", "yard-v1",
    "yard.txt" }) do
    local original, _, text = cairn:get(name), cairn:get(name, "/content")
    copies:expect(200, "PUT", "/v1/worlds/" .. name .. "/content", text)
    copies:post(name, "/save")
    local copy = copies:post(name, "/load")
    for _, key in ipairs({ "kind", "zone", "dimensions", "components", "nodes", "arcs", "free_cells", "area" }) do
      equal({ name, key, copy[key] }, { name, key, original[key] })
    end
    equal(select(2, copies:get(name, "/content")), text)
  end
  equal(cost(copies, "baked%20depot", { 23, 8 }, { 29, 8 }), cost(cairn, "depot", { 23, 8 }, { 29, 8 }))
end)

test("a file of any format can be sent, and unloading forgets it", function()
  local cairn = server.start(server.folder("sent"))
  for sample, kind in pairs({ ["yard.map"] = "grid", ["depot.wkt"] = "mesh", ["graph-v1.cairn"] = "graph" }) do
    local world = cairn:expect(200, "PUT", "/v1/worlds/x/content?format=" .. sample:match("%w+$"),
      check.read(tool.sample(sample)))
    equal({ world.kind, world.unsaved }, { kind, true })
    equal(cairn:expect(200, "GET", "/v1/worlds").worlds[1].kind, kind)
    cairn:refuses(400, "x.map:1:", "PUT", "/v1/worlds/x/content?format=map", "nonsense")
    equal(cairn:get("x").revision, world.revision)
  end
  cairn:refuses(400, "must be one of", "PUT", "/v1/worlds/x/content?format=scen", "version 1")
  cairn:refuses(400, "999999", "PUT", "/v1/worlds/x/content", '{"nodes":[{"id":40000000,"x":0,"y":0}]}')
  cairn:post("x", "/unload")
  cairn:refuses(404, "unknown_world", "GET", "/v1/worlds/x")
end)

test("a zone's level and a mesh's polygons can be fetched", function()
  local cairn = server.start(folder)
  equal(cairn:get("storeys").level, { file = "house.obj", up = "y" })
  equal(cairn:get("storeys", "/level"), check.read(tool.sample("house.obj")))
  cairn:refuses(404, "no_level", "GET", "/v1/worlds/yard/level")
  equal(#cairn:get("depot", "/polygons").polygons, cairn:get("depot").polygons)
  cairn:refuses(400, "only a mesh", "GET", "/v1/worlds/yard/polygons")
end)

test("nodes and links are edited, and what else the file held is kept", function()
  local cairn = server.start(folder, "--wall-penalty", 1)
  local function across() return cairn:post("zone-v1", "/path", { from_node = 0, to_node = 3 }) end
  equal(across().cost, 2.25)
  equal(cairn:edit("zone-v1", { op = "remove_edge", from = 1, to = 3 }, { op = "add_node", position = { 0.5, 1.5, 0 } },
    { op = "add_edge", from = 0, to = 4 }, { op = "add_edge", from = 4, to = 3, two_way = false }).ids, { 4 })
  equal(across().nodes, { 0, 4, 3 })
  equal(cairn:post("zone-v1", "/path", { from_node = 3, to_node = 0 }).status, "ERROR_NO_PATH")
  cairn:edit("zone-v1", { op = "move_node", id = 4, position = { 0.5, 1.5, 0.75 } }, { op = "remove_node", id = 0 })
  local zone = cairn:get("zone-v1", "/content")
  equal({ zone.notes, zone.nodes[1].Door, zone.nodes[1].Connections }, { { Author = "Mia" }, true, {} })
  equal(zone.nodes[3], { Id = 4, Position = { X = 0.5, Y = 1.5, Z = 0.75 }, Connections = { 3 } })
  equal(cairn:edit("zone-v1", { op = "clear" }).nodes, 0)
  equal(cairn:post("zone-v1", "/load").nodes, 3)

  cairn:expect(200, "PUT", "/v1/worlds/named/content", [[{"name": "town", "nodes": [{"x": 0, "y": 0, "name": "gate"},
    {"x": 1, "y": 0}, {"x": 2, "y": 0}], "edges": [{"from": 0, "to": 1},
    {"from": 1, "to": 2, "name": "lane", "tags": [2]}]}]])
  cairn:edit("named", { op = "add_edge", from = 0, to = 1, cost = 5 },
    { op = "remove_edge", from = 1, to = 2, two_way = false })
  local graph = cairn:get("named", "/content")
  equal({ graph.name, graph.nodes[1].name }, { "town", "gate" })
  equal(graph.edges,
    { { from = 2, to = 1, two_way = false, name = "lane", tags = { 2 } }, { from = 0, to = 1, cost = 5 } })
end)

test("cells and obstacles are edited", function()
  local cairn = server.start(folder)
  for _, name in ipairs({ "yard", "yard-v1" }) do
    cairn:edit(name, { op = "clear" }, { op = "set_cells", x = 1, y = 0, height = 4, cost = 3 })
    equal(cost(cairn, name, { 0, 0 }, { 3, 0 }), 5)
    equal(cairn:edit(name, { op = "set_cells", x = 2, y = 0, width = 2, height = 4, blocked = true }).components, 2)
  end
  equal(cairn:edit("scene-v1", { op = "add_obstacle", polygon = { { { 0, 8 }, { 2, 8 }, { 2, 9 }, { 0, 9 } } } }).area,
    94)
  equal(cairn:edit("scene-v1", { op = "move_obstacle", id = 8, by = { -1, 0 } },
    { op = "remove_obstacle", id = 0 }).area, 99)
  equal(cairn:edit("scene-v1", { op = "clear" }, { op = "add_obstacle", line = { { 5, 0 }, { 5, 10 } } }).components, 2)
  local area = cairn:get("elbow-v3").area
  equal(cairn:edit("elbow-v3", { op = "add_obstacle", polygon = { { { 0, 0 }, { 1, 0 }, { 0, 1 } } } }).area,
    area - 0.5)
  cairn:refuses(409, "baked mesh", "POST", "/v1/worlds/baked%20depot/edits", { edits = {} })
end)

test("a list of edits is applied whole or not at all", function()
  local cairn = server.start(folder)
  for _, case in ipairs({
    { "zone-v1", { op = "remove_node", id = 2 }, "no node 2 (edit 1)" },
    { "zone-v1", { op = "add_edge", from = 9, to = 9 }, "no node 9" },
    { "graph-v1", { op = "set_cells", x = 0, y = 0, blocked = true }, "has no edit 'set_cells'" },
    { "yard", { op = "set_cells", x = 5, y = 0, width = 2, blocked = true }, "width must be" },
    { "yard", { op = "set_cells", x = 0, y = 0, cost = -1 }, "cost" },
    { "depot", { op = "add_obstacle", polygon = { { { 0, 0 }, { 1e30, 0 }, { 0, 1 } } } }, "shape 0" },
  }) do
    local before = cairn:get(case[1])
    cairn:refuses(400, case[3], "POST", "/v1/worlds/" .. case[1] .. "/edits", { edits = { { op = "clear" }, case[2] } })
    equal(cairn:get(case[1]), before)
  end
  cairn:refuses(400, "shape 50", "POST", "/v1/worlds/depot/edits", { edits = {
    { op = "add_obstacle", id = 50, line = { { 1, 1 }, { 2, 1 } } }, { op = "move_obstacle", id = 50, by = { 1e30, 0 } }
  } })
  local revision = cairn:get("yard").revision
  cairn:post("yard", "/edits", { edits = {}, revision = revision })
  cairn:refuses(409, "conflict", "POST", "/v1/worlds/yard/edits", { edits = {}, revision = revision })
end)

test("metrics count by route, and the routes are those of the OpenAPI files", function()
  local cairn = server.start(folder)
  cairn:get("yard")
  cairn:expect(404, "GET", "/v1/worlds/%22%0Aintruder")
  local metrics = cairn:expect(200, "GET", "/metrics")
  for _, code in ipairs({ 200, 404 }) do
    contains(metrics, 'cairn_requests_total{method="GET",route="/v1/worlds/{name}",code="' .. code .. '"} 1\n')
  end
  contains(metrics, 'cairn_request_duration_seconds_bucket{method="GET",route="/v1/worlds/{name}",le="+Inf"} 2\n')
  contains(metrics, "\ncairn_worlds_loaded 1\n")
  assert(not metrics:find("intruder"))
  local served, described = {}, {}
  for method, route in metrics:gmatch('_count{method="(%u+)",route="(.-)"}') do
    served[method:lower() .. route] = true
  end
  local of_viewer = json.decode((select(2, server.fetch("GET", cairn.url .. "/viewer/openapi.json"))))
  for _, document in ipairs({ openapi.document, of_viewer }) do
    for route, operations in pairs(document.paths) do
      for method in pairs(operations) do described[method .. route] = method ~= "parameters" or nil end
    end
  end
  if not served["get/viewer/page.js"] then -- It was built without Node.js.
    for _, file in ipairs({ "page.js", "page.css", "icon.svg", "licences.txt" }) do
      described["get/viewer/" .. file] = nil
    end
  end
  equal(served, described)
  equal(json.decode((select(2, cairn:expect(200, "GET", "/openapi.json")))), openapi.document)
end)

server.test("a query may filter tagged ground, leave a wall and limit its length", function()
  local served = server.start(server.folder("filters"))
  served:expect(200, "PUT", "/v1/worlds/a/content",
    [[{"format": "cairn-grid", "width": 3, "height": 2, "rows": ["000", "001"], "diagonal": "Never",
    "tags": [ [1, 0, 1, [2] ], [1, 1, 1, [5] ] ]}]])
  local query = { from = { 2, 1 }, to = { 0, 0 }, from_blocked = true,
    filter = { exclude = { 2 }, weigh = { ["5"] = 3 } } }
  check.equal(served:post("a", "/path", query).cost, 5)
  query.max_path_length = 3
  check.equal(served:post("a", "/path", query).status, "ERROR_PATH_TOO_LONG")
  for cause, weigh in pairs({ ["a tag must be from 1 to 16"] = { ["17"] = 2 }, ["factor must be"] = { ["1"] = 0 } }) do
    query.filter = { weigh = weigh }
    served:refuses(400, cause, "POST", "/v1/worlds/a/path", query)
  end
end)

test("a move without z keeps the height, and an option without effect is told", function()
  local cairn = server.start(server.folder("heights"))
  cairn:expect(200, "PUT", "/v1/worlds/chain/content", encode(server.chain(2)))
  cairn:edit("chain", { op = "move_node", id = 1, position = { 3, 0 } })
  local path = cairn:post("chain", "/path", { from_node = 0, to_node = 1, any_angle = true })
  equal(path.points[#path.points], { 3, 0, 1 })
  contains(path.notices[1], "any_angle has no effect on a graph")
end)

check.finish()
