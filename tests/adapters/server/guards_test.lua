-- Who may use the server, its limits, and how it stops.
local check = require "check"
local server = require "server"
local tool = require "tool"
local test, equal, contains = server.test, check.equal, check.contains
server.need("bash")

local folder = server.folder("served", "yard.map")
local token = "correct-horse-battery"
local query = '{"from":[0,0],"to":[3,0]}'
local path_head = "POST /v1/worlds/yard/path HTTP/1.1\r\nContent-Length: " .. #query .. "\r\n"

local function exchange(cairn, text)
  local client = cairn:connect('printf %s "$1" >&3; cat <&3', text)
  client:wait()
  return client:read("out")
end

test("it listens on loopback, and will not listen elsewhere without a token", function()
  local cairn = server.start(folder)
  contains(cairn.url, "http://127.0.0.1:")
  tool.refuses("needs a token", "serve", folder, "--host", "0.0.0.0", "--port", 0)
  tool.refuses("at least 16", "serve", folder, "--token-file", tool.write("short", "abc\n"))
  tool.refuses("nowhere: cannot be read", "serve", folder, "--token-file", "nowhere")
  tool.refuses("cannot listen on " .. cairn.url, "serve", folder, "--port", cairn.port)
  tool.refuses("not a folder", "serve", folder .. "/yard.map")
  tool.refuses("wall penalty", "serve", folder, "--wall-penalty", 0)
end)

test("with a token, only health and the description are open", function()
  local cairn = server.start(folder, "--token-file", tool.write("token", token .. "\r\n"))
  cairn:expect(200, "GET", "/healthz")
  for _,
    given in ipairs({ "", "Bearer", "Bearer " .. token:sub(2), "Bearer " .. token .. token, "Basic  " .. token }) do
    cairn:refuses(401, "unauthorized", "GET", "/v1/worlds", nil, { Authorization = given })
  end
  cairn:refuses(401, "unauthorized", "GET", "/metrics")
  cairn:expect(200, "POST", "/v1/worlds/yard/path", query, { Authorization = "Bearer " .. token, Host = "paths.test" })
end)

test("a page from another origin cannot use it", function()
  local cairn = server.start(folder)
  for _, headers in ipairs({
    { Origin = "http://pages.test" }, { Origin = "null" }, { Origin = "http://127.0.0.1:1" },
    { Origin = cairn.url .. ".pages.test" }, { ["Sec-Fetch-Site"] = "cross-site" },
      { ["Sec-Fetch-Site"] = "same-site" },
    { Host = "pages.test", Origin = "http://pages.test" }, { Host = "127.0.0.1.pages.test" },
  }) do
    cairn:refuses(403, "foreign_", "POST", "/v1/worlds/yard/save", "", headers)
  end
  equal(cairn:get("yard").saves, {})
  local _, _,
    head = cairn:expect(200, "GET", "/v1/worlds", nil, { Origin = cairn.url, ["Sec-Fetch-Site"] = "same-origin" })
  contains(head, "X-Content-Type-Options: nosniff")
  assert(not head:find("Access%-Control"))
  cairn:expect(200, "GET", "/v1/worlds", nil, { Host = "localhost:" .. cairn.port })
  cairn:expect(405, "OPTIONS", "/v1/worlds", nil, { Origin = "http://pages.test" })
end)

test("a name cannot reach outside the folder", function()
  local outside = server.folder("outside", "grid-v1.json", "house.obj", "roads.co")
  check.run("ln", "-s", "../outside/grid-v1.json", folder .. "/linked.json")
  check.run("ln", "-s", "yard.map", folder .. "/alias.map")
  local cairn = server.start(folder)
  equal(cairn:get("alias").width, 6)
  cairn:refuses(404, "unknown_world", "GET", "/v1/worlds/linked")
  for _, name in ipairs({ "..%2Foutside%2Fgrid-v1", "..%5Coutside", "..", ".hidden", "yard%00", "a%0Ab", "%ff",
    ("n"):rep(300) }) do
    cairn:refuses(404, "unknown_world", "GET", "/v1/worlds/" .. name)
    cairn:refuses(400, "bad_name", "PUT", "/v1/worlds/" .. name .. "/content", "[]")
    cairn:refuses(400, "bad_name", "POST", "/v1/worlds/" .. name .. "/uploads", { nodes = 0 })
  end
  cairn:refuses(404, "unknown_route", "GET", "/v1/worlds/../outside/grid-v1")
  cairn:refuses(400, "hexadecimal", "GET", "/v1/worlds/a%2")
  cairn:expect(200, "PUT", "/v1/worlds/z/content",
    { format = "cairn-zone", version = 1, level = { file = "../outside/house.obj", up = "y" }, nodes = {} })
  cairn:refuses(404, "no_level", "GET", "/v1/worlds/z/level")
  equal(select(2, check.run("ls", outside)), "grid-v1.json\nhouse.obj\nroads.co\n")
end)

test("a name that is odd but fit stays text", function()
  local cairn = server.start(server.folder("odd"))
  local name = "%3Cb%3E%22caf%C3%A9%22%20%24(x)"
  cairn:expect(200, "PUT", "/v1/worlds/" .. name .. "/content", "[]")
  contains(cairn:post(name, "/save").file, '<b>"café" $(x)_')
  equal(cairn:expect(200, "GET", "/v1/worlds").worlds[1].name, '<b>"café" $(x)')
end)

test("control characters reach no answer, header, metric or log", function()
  local cairn = server.start(server.folder("controls"))
  local refusal, _, head = cairn:expect(404, "GET", "/v1/worlds/a%0D%0AX-Added:%20b%1B")
  contains(refusal.message, [[a\x0d\x0aX-Added: b\x1b]])
  assert(not head:find("X%-Added"), head)
  tool.write("controls/odd.json", [[{"format": "cairn-grid", "version": 1, "a\u001b[2J\nb": 1}]])
  contains(cairn:expect(422, "GET", "/v1/worlds/odd").message, [[a\x1b[2J\x0ab]])
  contains(cairn:read("errors"), [[a\x1b[2J\x0ab]])
  local metrics = cairn:expect(200, "GET", "/metrics")
  assert(not metrics:find("Added") and not metrics:find("odd"), metrics)
end)

test("what is too large or malformed is refused before it is read", function()
  local cairn = server.start(folder)
  contains(exchange(cairn, "POST /v1/worlds/yard/path HTTP/1.1\r\nContent-Length: 1048577\r\n\r\n"), "HTTP/1.1 413")
  contains(exchange(cairn, "PUT /v1/worlds/x/content HTTP/1.1\r\nContent-Length: 33554433\r\n\r\n"), "HTTP/1.1 413")
  contains(exchange(cairn, "GET /healthz HTTP/1.1\r\nX: " .. ("x"):rep(17000) .. "\r\n\r\n"), "HTTP/1.1 431")
  contains(exchange(cairn, "hello there\r\n\r\n"), "HTTP/1.1 400")
  local large = (" "):rep(1048576) .. query
  cairn:refuses(413, "1048576 bytes", "POST", "/v1/worlds/yard/path", large)
  cairn:refuses(413, "1048576 bytes", "POST", "/v1/worlds/yard/path", large, { ["Transfer-Encoding"] = "chunked" })
  cairn:expect(200, "PUT", "/v1/worlds/x/content", (" "):rep(2000000) .. "[]")
  contains(select(3, cairn:expect(405, "DELETE", "/v1/worlds/yard/content")), "Allow: GET, PUT")

  for _ = 1, 4 do
    local sender = cairn:connect('printf %s "$1" >&3; exec cat <&3',
      "PUT /v1/worlds/x/content HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2000000\r\n\r\n")
    server.wait_for("leave to go on", function() return sender:read("out"):find("100 Continue") end)
  end
  cairn:refuses(503, "too many files", "PUT", "/v1/worlds/x/content", large)
end)

test("only so many large answers wait for their readers", function()
  local cairn = server.start(server.folder("large", "zone-v1.json"), "--timeout", 300)
  -- More than the sockets' buffers hold.
  tool.write("large/house.obj", ("#"):rep(8000000))
  for _ = 1, 16 do
    local reader = cairn:connect('printf %s "$1" >&3; head -n 1 <&3; exec sleep 300',
      "GET /v1/worlds/zone-v1/level HTTP/1.1\r\n\r\n")
    server.wait_for("an answer", function() return reader:read("out"):find("200 OK") end)
  end
  cairn:refuses(503, "too many large answers", "GET", "/v1/worlds/zone-v1/level")
  equal(cairn:post("zone-v1", "/path", { from_node = 0, to_node = 3 }).length, 2.25)
end)

test("requests may follow each other on one connection", function()
  local answers = exchange(server.start(folder), "HEAD /healthz HTTP/1.1\r\n\r\n" .. path_head .. "\r\n" .. query
    .. "GET /nothing HTTP/1.1\r\n\r\nGET /healthz HTTP/1.0\r\n\r\n")
  assert(answers:find('^HTTP/1.1 200.-\r\n\r\nHTTP/1.1 200.-"cost":3,.-HTTP/1.1 404.-HTTP/1.0 200.-"ok"}\n$'), answers)
end)

test("slow clients are cut off, and hold nobody up", function()
  local cairn = server.start(folder, "--timeout", 0.5, "--threads", 1)
  local drip = 'printf %s "$1" >&3; while printf x >&3; do sleep 0.1; done'
  local clients = { cairn:connect("cat <&3"), cairn:connect(drip, "GET /healthz HTTP/1.1\r\nX: "),
    cairn:connect(drip, "POST /v1/worlds/yard/path HTTP/1.1\r\nContent-Length: 9999\r\n\r\n") }
  equal(cairn:post("yard", "/path", query).cost, 3)
  for _, client in ipairs(clients) do client:wait() end
  equal(cairn:metric("cairn_timeouts_total"), 2)
end)

test("a connection beyond the limit is told so at once", function()
  local cairn = server.start(folder, "--max-connections", 2)
  local holders = {}
  for index = 1, 2 do
    holders[index] = cairn:connect('printf %s "$1" >&3; exec cat <&3', "GET /healthz HTTP/1.1\r\n\r\n")
    server.wait_for("an answer", function() return holders[index]:read("out"):find("ok") end)
  end
  contains(select(3, cairn:expect(503, "GET", "/healthz")), "Retry-After: 1")
  for _, holder in ipairs(holders) do holder:stop() end
  server.wait_for("room", function() return server.fetch("GET", cairn.url .. "/healthz") == 200 end)
  assert(cairn:metric("cairn_connections_refused_total") >= 1)
end)

test("more requests than workers wait their turn", function()
  local cairn = server.start(folder, "--threads", 2)
  local _, answers = check.run(server.curl("--parallel", "--parallel-immediate", "--parallel-max", 32, "-d", query,
    cairn.url .. "/v1/worlds/yard/path?n=[1-1000]"))
  equal(select(2, answers:gsub('"SUCCESS","cost":3,', "")), 1000)
end)

test("SIGTERM closes idle connections, finishes a request, and names what is unsaved", function()
  local cairn = server.start(folder)
  cairn:edit("yard", { op = "clear" })
  local idle = cairn:connect("cat <&3")
  local go_on = tool.folder .. "/go on"
  local busy = cairn:connect('printf %s "$1" >&3; head -n 1 <&3; until [ -e "$3" ]; do sleep 0.02; done; '
    .. 'printf %s "$2" >&3; cat <&3', path_head .. "Expect: 100-continue\r\n\r\n", query, go_on)
  server.wait_for("both",
    function() return busy:read("out"):find("100") and cairn:metric("cairn_connections") >= 3 end)
  cairn:signal("TERM")
  idle:wait()
  equal({ server.fetch("GET", cairn.url .. "/healthz"), cairn:ended() }, { 0 })
  tool.write("go on", "")
  equal(cairn:wait(), 0)
  busy:wait()
  assert(busy:read("out"):find('Connection: close.*"cost":3,'), busy:read("out"))
  contains(cairn:read("errors"), "yard: its unsaved changes are dropped")
end)

test("a stalled upload does not hold up a stop for long", function()
  local cairn = server.start(folder, "--timeout", 1)
  local sender = cairn:connect('printf %s "$1" >&3; exec cat <&3',
    "PUT /v1/worlds/x/content HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2000000\r\n\r\n")
  server.wait_for("leave to go on", function() return sender:read("out"):find("100 Continue") end)
  equal(cairn:stop(), 0)
  contains(cairn:read("errors"), "1 connections were cut off")
end)

check.finish()
