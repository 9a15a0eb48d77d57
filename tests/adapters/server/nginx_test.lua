-- The shipped configuration, with only its ports changed: a writer and two replicas behind real nginx.
local check = require "check"
local server = require "server"
local tool = require "tool"
local equal = check.equal
local nginx = server.need("nginx")
server.need("bash")

local query = '{"from":[0,0],"to":[3,0]}'

local function start_nginx(worlds, writer, first, second)
  local spare = server.start(worlds)
  spare:stop()
  local ports = { ["7350"] = writer.port, ["7351"] = first.port, ["7352"] = second.port, ["7380"] = spare.port }
  local folder = select(2, check.run("realpath", server.folder("nginx"))):gsub("\n$", "")
  local shipped = check.read(tool.root .. "/adapters/server/nginx.conf")
  tool.write("nginx/cairn.conf",
    (shipped:gsub("127%.0%.0%.1:(%d+)", function(port) return "127.0.0.1:" .. ports[port] end)))
  tool.write("nginx/nginx.conf", [[
    daemon off; master_process off; pid nginx.pid; error_log stderr;
    events {}
    http {
      access_log off;
      client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
      include cairn.conf;
    }]])
  local proxy = server.spawn(nginx, "-e", "stderr", "-p", folder, "-c", "nginx.conf")
  proxy.url = spare.url
  server.wait_for("nginx", function()
    assert(not proxy:ended(), proxy:read("errors"))
    return server.fetch("GET", proxy.url .. "/openapi.json") == 200
  end)
  return proxy
end

server.test("paths go on being answered when a replica is killed under load, and saves reach the other", function()
  local folder, token = server.folder("worlds", "yard.map"), "a-token-for-this-test"
  local headers = { Authorization = "Bearer " .. token }
  local function start(...)
    local cairn = server.start(folder, "--token-file", tool.write("token", token), ...)
    cairn.headers = headers
    return cairn
  end
  local writer, first, second = start(), start("--read-only"), start("--read-only")
  local proxy = start_nginx(folder, writer, first, second)
  proxy.headers = headers
  local function paths_served(cairn)
    return tonumber(cairn:expect(200, "GET", "/metrics"):match('/path",code="200"} (%d+)')) or 0
  end

  local enough = tool.folder .. "/enough"
  local load = server.spawn("sh", "-c", 'for _ in $(seq 300); do "$@" || exit; [ -e "$0" ] && exit 0; done; exit 1',
    enough,
    server.curl("--parallel", "--parallel-max", 16, "-H", "Authorization: " .. headers.Authorization, "-d", query,
      proxy.url .. "/v1/worlds/yard/path?n=[1-500]"))
  server.wait_for("both replicas to work",
    function() return paths_served(first) > 100 and paths_served(second) > 100 end)
  equal(first:stop("KILL"), 137)
  local before = paths_served(second)
  server.wait_for("the other to take over", function() return paths_served(second) > before + 1000 end)
  tool.write("enough", "")
  equal(load:wait(), 0)
  local rest, answered = load:read("out"):gsub('{"status":"SUCCESS","cost":3,[^\n]*\n', "")
  equal({ rest, answered % 500, paths_served(writer) }, { "", 0, 0 })

  proxy:edit("yard", { op = "set_cells", x = 1, y = 0, cost = 2 })
  equal(proxy:post("yard", "/path", query).cost, 3)
  proxy:post("yard", "/save")
  server.wait_for("the save", function() return proxy:post("yard", "/path", query).cost == 4 end)
  proxy:refuses(401, "unauthorized", "POST", "/v1/worlds/yard/path", query, {})
  headers.Origin = proxy.url
  proxy:get("yard")
  headers.Origin = "http://pages.test"
  proxy:refuses(403, "foreign_origin", "POST", "/v1/worlds/yard/path", query)
end)

server.test("busy replicas are not taken offline, and one that has room answers for the other", function()
  local folder = server.folder("busy", "yard.map")
  local replicas, holders = {}, {}
  for index = 1, 2 do
    replicas[index] = server.start(folder, "--read-only", "--max-connections", 1)
    holders[index] = replicas[index]:connect('printf %s "$1" >&3; exec cat <&3', "GET /healthz HTTP/1.1\r\n\r\n")
    server.wait_for("an answer", function() return holders[index]:read("out"):find("ok") end)
  end
  local proxy = start_nginx(folder, server.start(folder), replicas[1], replicas[2])
  for _ = 1, 6 do proxy:refuses(503, "busy", "POST", "/v1/worlds/yard/path", query) end
  proxy:stop()

  proxy = start_nginx(folder, server.start(folder), replicas[1], server.start(folder, "--read-only"))
  for _ = 1, 6 do equal(proxy:post("yard", "/path", query).cost, 3) end
end)

check.finish()
