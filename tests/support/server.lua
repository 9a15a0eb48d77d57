-- Runs `cairn serve` on loopback, and talks to it through curl.
local check = require "check"
local encode = require "json_text"
local json = require "json"
local openapi = require "openapi"
local tool = require "tool"

local server = {}
local running, started = {}, 0

-- Ends the test as skipped unless the program is installed.
function server.need(program)
  local status, path = check.run("sh", "-c", 'PATH=$PATH:/usr/sbin command -v "$0"', program)
  if status == 0 then return (path:gsub("\n$", "")) end
  print("SKIPPED: " .. program .. " is not installed")
  os.exit(0)
end
server.need("curl")

function server.wait_for(what, probe)
  for _ = 1, 1500 do
    local found = probe()
    if found then return found end
    check.run("sleep", "0.02")
  end
  error("waited in vain for " .. what, 2)
end

local Process = {}
Process.__index = Process

-- The program runs in the background, for ten minutes at most.
function server.spawn(...)
  started = started + 1
  local process = setmetatable({ files = tool.folder .. "/.process" .. started }, Process)
  local script = [[f=$0; (timeout 600 sh -c 'echo $$ >"$0.id"; exec "$@"' "$f" "$@"; echo $? >"$f.status") ]]
    .. [[>"$f.out" 2>"$f.errors" </dev/null &]]
  check.run("sh", "-c", script, process.files, ...)
  process.id = server.wait_for("a process", function() return process:read("id"):match("(%d+)\n") end)
  running[process] = true
  return process
end

-- Empty until the file is there.
function Process:read(ending)
  local exists, text = pcall(check.read, self.files .. "." .. ending)
  return exists and text or ""
end

function Process:ended() return tonumber(self:read("status"):match("^(%d+)\n")) end

function Process:signal(name)
  if not self:ended() then check.run("sh", "-c", 'kill -s "$0" "$1"', name, self.id) end
end

-- Returns the exit status.
function Process:wait()
  running[self] = nil
  return server.wait_for("a process to end", function() return self:ended() end)
end

function Process:stop(signal)
  self:signal(signal or "TERM")
  return self:wait()
end

-- The words that run curl with no proxy and no settings of the user's, and then these.
function server.curl(...) return "curl", "-q", "-s", "--noproxy", "*", "--max-time", 60, ... end

-- Returns the status, the body and the header. `body` is text.
function server.fetch(method, url, body, headers)
  local words = { server.curl("-i", "--path-as-is", "-X", method, url, "-H", "Expect:") }
  local function add(option, value) words[#words + 1], words[#words + 2] = option, value end
  if body then add("--data-binary", "@" .. tool.write(".body", body)) end
  for name, value in pairs(headers or {}) do add("-H", name .. ": " .. value) end
  local head, text = select(2, check.run(check.unpack(words))):match("^(.-\r\n)\r\n(.*)$")
  return tonumber(head and head:match("^%S+ (%d+)")) or 0, text, head
end

-- Returns the answer, decoded if it is JSON, after checking its status and that the OpenAPI file describes it.
function Process:expect(status, method, target, body, headers)
  local sent = type(body) == "table" and body or nil
  local got, text,
    head = server.fetch(method, self.url .. target, sent and encode(sent) or body, headers or self.headers)
  if got ~= status then error(("%s %s gave %d, not %d: %s"):format(method, target, got, status, tostring(text)), 2) end
  local answer = head:find("application/json", 1, true) and json.decode(text) or text
  openapi.check(method, target, sent, status, answer)
  return answer, text, head
end

function Process:get(world, route) return self:expect(200, "GET", "/v1/worlds/" .. world .. (route or "")) end
function Process:post(world, route, body) return self:expect(200, "POST", "/v1/worlds/" .. world .. route, body) end
function Process:edit(world, ...) return self:post(world, "/edits", { edits = { ... } }) end

---@param name string With its labels, if it has any.
---@return number?
function Process:metric(name)
  return tonumber(self:expect(200, "GET", "/metrics"):match("\n" .. name:gsub("%p", "%%%0") .. " (%d+)"))
end

-- Runs a bash script with a connection to the server as file 3, and the texts as $1 and on.
function Process:connect(script, ...)
  return server.spawn("bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/$0; " .. script, self.port, ...)
end

function Process:refuses(status, cause, method, target, body, headers)
  local refusal = self:expect(status, method, target, body, headers)
  check.contains(refusal.error .. ": " .. refusal.message, cause)
end

function server.start(folder, ...)
  local process = server.spawn(tool.program, "serve", folder, "--json", "--port", 0, ...)
  process.url = server.wait_for("the server", function()
    assert(not process:ended(), process:read("errors"))
    return process:read("out"):match('"url":"(.-)"}\n')
  end)
  process.port = process.url:match("%d+$")
  return process
end

-- A new folder, with copies of these samples.
function server.folder(name, ...)
  local folder = tool.folder .. "/" .. name
  check.run("mkdir", folder)
  for _, sample in ipairs({ ... }) do check.run("cp", tool.sample(sample), folder) end
  return folder
end

-- Nodes a unit apart along x, each linked to the next.
function server.chain(count)
  local records = {}
  for id = 0, count - 1 do
    local links = {}
    for _, other in ipairs({ id - 1, id + 1 }) do links[#links + 1] = other >= 0 and other < count and other or nil end
    records[id + 1] = { Id = id, Position = { X = id, Y = 0, Z = 1 }, Connections = links }
  end
  return records
end

-- As check.test. Afterwards it stops what the test started, and a server must then end well.
function server.test(name, body)
  check.test(name, function()
    local ran, failure = pcall(body)
    for process in pairs(running) do
      if not process.url then process:stop() end
    end
    for process in pairs(running) do
      local status = process:stop()
      if status ~= 0 then ran, failure = false, "the server ended badly: " .. process:read("errors") end
    end
    if not ran then error(failure, 0) end
  end)
end

return server
