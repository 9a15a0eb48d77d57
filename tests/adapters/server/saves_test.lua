-- Uploads, saves, crashes and replicas.
local check = require "check"
local encode = require "json_text"
local server = require "server"
local tool = require "tool"
local test, equal, contains = server.test, check.equal, check.contains

local function chunk(records, index)
  local part = {}
  for place = 1, 500 do part[place] = records[index * 500 + place] end
  return part
end

local function begin_upload(cairn, count)
  return "/v1/worlds/town/uploads/" .. cairn:expect(201, "POST", "/v1/worlds/town/uploads", { nodes = count }).id
end

local function files_in(folder) return (select(2, check.run("ls", folder)):gsub("%d%d%d%d+", "TIME")) end

test("an upload appears whole, and saved, or not at all", function()
  local folder = server.folder("upload")
  tool.write("upload/town.json", encode(server.chain(3)))
  local cairn, records = server.start(folder), server.chain(1200)
  local upload = begin_upload(cairn, 1200)
  equal(cairn:expect(200, "PUT", upload .. "/chunks/2", chunk(records, 2)).missing, 2)
  equal(cairn:expect(200, "PUT", upload .. "/chunks/0", chunk(records, 0)).missing, 1)
  cairn:refuses(409, "chunk 1 has not arrived", "POST", upload .. "/end")
  cairn:refuses(400, "must have 500 nodes, not 200", "PUT", upload .. "/chunks/1", chunk(records, 2))
  cairn:refuses(400, "no chunk '3'", "PUT", upload .. "/chunks/3", {})
  cairn:expect(200, "PUT", upload .. "/chunks/1", chunk(records, 0))
  cairn:refuses(400, "chunk 1:1: there is already a node 0", "POST", upload .. "/end")
  local dangling = chunk(server.chain(1200), 1)
  dangling[7].Connections = { 5000 }
  cairn:expect(200, "PUT", upload .. "/chunks/1", dangling)
  cairn:refuses(400, "node 506 is connected to node 5000", "POST", upload .. "/end")
  equal({ cairn:get("town").nodes, files_in(folder) }, { 3, "town.json\n" })

  cairn:expect(200, "PUT", upload .. "/chunks/1", chunk(records, 1))
  local town = cairn:expect(200, "POST", upload .. "/end")
  equal({ town.nodes, town.unsaved, tool.json(0, "info", folder .. "/" .. town.file).nodes }, { 1200, false, 1200 })
  equal(cairn:post("town", "/path", { from = { 0, 0, 1 }, to = { 1199, 0, 1 } }).length, 1199)
  cairn:refuses(404, "unknown_session", "POST", upload .. "/end")
end)

test("only so many uploads are open at once, and one can be cancelled", function()
  local cairn, upload = server.start(server.folder("many")), nil
  for _ = 1, 8 do upload = begin_upload(cairn, 1) end
  cairn:refuses(429, "8 uploads are open", "POST", "/v1/worlds/town/uploads", { nodes = 1 })
  cairn:expect(200, "DELETE", upload)
  cairn:refuses(404, "unknown_session", "PUT", upload .. "/chunks/0", server.chain(1))
  begin_upload(cairn, 1)
  cairn:refuses(404, "unknown_world", "GET", "/v1/worlds/town")
end)

test("a save is a new file, later than any other, and the source stays", function()
  local folder = server.folder("saves", "yard.map", "yard-v1.cairn")
  local cairn = server.start(folder)
  local saves = {}
  for x = 0, 2 do
    cairn:edit("yard", { op = "set_cells", x = x, y = 0, blocked = true })
    saves[x + 1] = cairn:post("yard", "/save").file:match("^(yard_%d+)%.json$")
  end
  equal(cairn:get("yard").saves, saves)
  equal({ cairn:get(saves[1]).free_cells, cairn:get("yard.map").free_cells }, { 17, 18 })
  equal(check.read(folder .. "/yard.map"), check.read(tool.sample("yard.map")))
  equal(tool.json(0, "info", folder .. "/yard").free_cells, 15)
  equal(check.read(folder .. "/" .. cairn:post("yard-v1", "/save").file), check.read(tool.sample("yard-v1.cairn")))

  check.run("cp", tool.sample("grid-v1.json"), folder .. "/yard_29991231235959.json")
  equal(cairn:post("yard", "/load").width, 4)
  equal(cairn:post("yard", "/save").file, "yard_30000101000000.json")
end)

test("a save that cannot be written is refused, and the edits stay", function()
  local folder = server.folder("gone", "yard.map")
  local cairn = server.start(folder)
  cairn:edit("yard", { op = "clear" })
  check.run("mv", folder, folder .. " away")
  cairn:refuses(507, "cannot be written", "POST", "/v1/worlds/yard/save")
  check.run("mv", folder .. " away", folder)
  equal(cairn:post("yard", "/save").free_cells, 24)
end)

test("queries during edits see one world or the other", function()
  local folder = server.folder("consistent")
  tool.write("consistent/town.json", encode(server.chain(300)))
  local cairn = server.start(folder, "--wall-penalty", 1)
  cairn:edit("town", { op = "add_node", id = 300, position = { 150, 1, 1 } })
  local function switch(name, old, new)
    return "@" .. tool.write(name, encode({ edits = {
      { op = "remove_edge", from = 149, to = old }, { op = "remove_edge", from = old, to = 151 },
      { op = "add_edge", from = 149, to = new }, { op = "add_edge", from = new, to = 151 } } }))
  end
  local queries = {}
  for index = 1, 40 do queries[index] = { from_node = 140, to_node = 160, waypoint_spacing = 0 } end
  local editor = server.spawn("sh", "-c", 'a=$0; b=$1; shift; while "$@" -d "$a" && "$@" -d "$b"; do :; done',
    switch("detour", 150, 300), switch("direct", 300, 150), server.curl("-f", cairn.url .. "/v1/worlds/town/edits"))
  local seen, batch = {}, "@" .. tool.write("batch", encode({ queries = queries }))
  server.wait_for("both worlds", function()
    local _, answers = check.run(server.curl("-d", batch, cairn.url .. "/v1/worlds/town/paths?n=[1-100]"))
    for answer in answers:gmatch("[^\n]+") do
      local cost = assert(answer:match('^{"results":%[{"status":"SUCCESS"(,"cost":[%d.]+,)'), answer:sub(1, 200))
      equal(select(2, answer:gsub(cost, "")), 40)
      seen[cost:sub(9, 12)] = true
    end
    return seen["20,"] and seen["20.8"]
  end)
  equal({ seen, editor:ended() }, { { ["20,"] = true, ["20.8"] = true } })
end)

test("kill -9 loses no acknowledged save, and leaves no broken one", function()
  local folder = server.folder("crashes")
  tool.write("crashes/town.json", encode(server.chain(3000)))
  local acknowledged = 0
  for round = 0, 6 do
    local cairn = server.start(folder)
    local nodes = cairn:get("town").nodes
    assert(nodes >= acknowledged, nodes .. " nodes are left of " .. acknowledged)
    if round == 6 then
      local saves = cairn:get("town").saves
      assert(#saves > 0)
      for _, save in ipairs(saves) do equal(cairn:get(save).zone, true) end
      break
    end
    local saver = server.spawn("sh", "-c", 'while "$@" "$0/edits" -o /dev/null -d \'{"edits":[{"op":"add_node",'
      .. '"position":[0,0,9]}]}\' && "$@" "$0/save?n=[1-3]" -X POST; do :; done', cairn.url .. "/v1/worlds/town",
      server.curl("-f"))
    server.wait_for("a save", function() return saver:read("out"):find("\n") end)
    check.run("sleep", 0.013 * round)
    equal(cairn:stop("KILL"), 137)
    saver:wait()
    acknowledged = tonumber(saver:read("out"):match('.*"nodes":(%d+),'))
    assert(acknowledged > nodes)
  end
end)

test("a replica refuses changes, and picks up saves but not unsaved edits or broken files", function()
  local folder = server.folder("replicas", "yard.map")
  local writer, replica = server.start(folder), server.start(folder, "--read-only")
  for _, route in ipairs({ "edits", "save", "load", "unload", "uploads", "scans" }) do
    replica:refuses(403, "read_only", "POST", "/v1/worlds/yard/" .. route)
  end
  replica:refuses(403, "read_only", "PUT", "/v1/worlds/new/content", "[]")
  writer:edit("yard", { op = "clear" })
  equal(replica:get("yard").free_cells, 18)
  writer:post("yard", "/save")
  server.wait_for("the save", function() return replica:get("yard").free_cells == 24 end)

  tool.write("replicas/yard_29990101000000.json", '{"format": "cairn-grid", "wid')
  server.wait_for("the complaint", function()
    equal(replica:get("yard").free_cells, 24)
    return replica:read("errors"):find("yard_29990101000000.json:1:", 1, true)
  end)
  tool.write("replicas/yard_29990101000000.json", check.read(tool.sample("grid-v1.json")))
  server.wait_for("the whole file", function() return replica:get("yard").width == 4 end)
end)

test("a scan is answered batch by batch, and a lost answer can be fetched again", function()
  local cairn = server.start(server.folder("scans"))
  local function run(floor)
    local state = cairn:expect(201, "POST", "/v1/worlds/town/scans",
      { origin = { 10, 10, 0 }, width = 6, length = 4, two_sided = true, batch_rays = 100 })
    local scan = "/v1/worlds/town/scans/" .. state.id
    cairn:refuses(409, "batch 0", "POST", scan .. "/hits", { batch = 1, hits = {} })
    cairn:refuses(400, "does not lie on its ray", "POST", scan .. "/hits",
      { batch = 0, hits = { { 0, 0, 0, 0, 0, 0, 1 } } })
    repeat
      equal(cairn:expect(200, "GET", scan).rays, state.rays)
      local hits = {}
      for index, ray in ipairs(state.rays) do
        if ray[3] > floor and ray[6] < floor then hits[#hits + 1] = { index - 1, ray[1], ray[2], floor, 0, 0, 1 } end
      end
      -- Without ground, the columns and the samples between them are all the batches that there are.
      local status = floor > 10 and state.batch == 1 and 422 or 200
      state = cairn:expect(status, "POST", scan .. "/hits", { batch = state.batch, hits = hits })
    until state.done ~= false
    cairn:refuses(404, "unknown_session", "DELETE", scan)
    return state
  end
  local world = run(2).world
  equal({ world.nodes, world.arcs, world.unsaved }, { 24, 2 * (5 * 4 + 6 * 3 + 2 * 5 * 3), true })
  contains(run(50).message, "no ground")
  equal(cairn:get("town").revision, world.revision)
  cairn:refuses(413, "columns", "POST", "/v1/worlds/town/scans", { origin = { 0, 0, 0 }, spacing = 0.02 })
end)

server.test("a world is not saved if that would not open", function()
  local served = server.start(server.folder("sparse"))
  tool.write("sparse/a.json", '{"nodes": [{"id": 1050000, "x": 0, "y": 0}]}' .. (" "):rep(2000))
  served:refuses(409, "its ids are too high", "POST", "/v1/worlds/a/save")
  check.equal(served:get("a").saves, {})
end)

check.finish()
