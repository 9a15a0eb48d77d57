-- `cairn serve` under a bounded load on loopback: serving.lua CAIRN [edits]
local cairn, script = arg[1], arg[0]:gsub("serving.lua$", "load.lua")
local SIDE, CONNECTIONS, SECONDS, ROUNDS, QUERIES = 104, 64, 2, 5, 2000

---@param format string A shell command, with %s for each word to quote.
---@return string output
local function shell(format, ...)
  local words = { ... }
  for index, word in ipairs(words) do words[index] = "'" .. tostring(word):gsub("'", "'\\''") .. "'" end
  local pipe = assert(io.popen(format:format(unpack(words))))
  local output = pipe:read("*a")
  pipe:close()
  return (output:gsub("\n$", ""))
end

if shell("command -v wrk") == "" or shell("command -v curl") == "" then
  return print("SKIPPED: the server benchmark needs wrk and curl")
end
local folder = shell("mktemp -d")

---@param name string
---@param lines string[]
---@return string path
local function write(name, lines)
  local file = assert(io.open(folder .. "/" .. name, "w"))
  assert(file:write(table.concat(lines, "\n"), "\n"))
  file:close()
  return folder .. "/" .. name
end

local function height(x, y) return math.sin(x / 9) + math.cos(y / 7) end

--- Rolling ground with square holes, which are walls to a zone.
local function write_level()
  local lines = {}
  for x = 0, SIDE - 1 do
    for y = 0, SIDE - 1 do
      if x % 11 < 4 or x % 11 > 6 or y % 11 < 4 or y % 11 > 6 then
        for _, corner in ipairs({ { x, y }, { x + 1, y }, { x + 1, y + 1 }, { x, y + 1 } }) do
          lines[#lines + 1] = ("v %d %d %.4f"):format(corner[1], corner[2], height(corner[1], corner[2]))
        end
        lines[#lines + 1] = "f -4 -3 -2 -1"
      end
    end
  end
  return write("level.obj", lines)
end

---@param reach number The ends are at most this far apart along each axis.
---@return string[]
local function queries(reach)
  local bodies = {}
  while #bodies < QUERIES do
    local x1, y1 = math.random() * SIDE, math.random() * SIDE
    local x2, y2 = x1 + (2 * math.random() - 1) * reach, y1 + (2 * math.random() - 1) * reach
    if math.min(x2, y2) > 0 and math.max(x2, y2) < SIDE then
      bodies[#bodies + 1] = ('{"from":[%.2f,%.2f,%.2f],"to":[%.2f,%.2f,%.2f]}'):format(x1, y1, height(x1, y1) + 1,
        x2, y2, height(x2, y2) + 1)
    end
  end
  return bodies
end

---@param values number[]
---@return number
local function median(values)
  table.sort(values)
  return values[math.ceil(#values / 2)]
end

---@param url string
local function measure(url)
  local function resident()
    return shell("curl -s %s/metrics", url):match("\nprocess_resident_memory_bytes (%d+)") / 1e6
  end
  local loads = { { name = "/healthz" }, { name = "short paths", reach = 10 }, { name = "any paths", reach = SIDE } }
  for _, load in ipairs(loads) do
    load.figures, load.errors, load.length = { {}, {}, {} }, 0, 0
    local bodies = load.reach and queries(load.reach) or {}
    load.file = write(load.name:gsub("%W", "") .. ".queries", bodies)
    for first = 1, #bodies, 1000 do
      local batch = write("batch.queries", { '{"queries":[', table.concat(bodies, ",", first, first + 999), "]}" })
      local answer = shell("curl -s --data-binary @%s %s/v1/worlds/zone/paths", batch, url)
      assert(select(2, answer:gsub('"SUCCESS"', "")) == 1000, "a query has no path")
      for length in answer:gmatch('"length":([%d.]+)') do load.length = load.length + length / QUERIES end
    end
  end
  local memory = {}
  for round = 1, ROUNDS do
    for _, load in ipairs(loads) do
      local command = "wrk -t1 -c%s -d%s -s %s %s"
      local output = load.reach
        and shell("CAIRN_POSTS=1 " .. command .. "/v1/worlds/zone/path -- %s", CONNECTIONS, SECONDS, script, url,
          load.file)
        or shell(command .. "/healthz", CONNECTIONS, SECONDS, script, url)
      local figures = { output:match("figures (%S+) (%S+) (%S+) (%d+)") }
      for index = 1, 3 do load.figures[index][round] = assert(tonumber(figures[index]), output) end
      load.errors = load.errors + figures[4]
    end
    memory[round] = ("%.1f"):format(resident())
  end
  print(("%16s"):rep(7):format("", "mean length", "requests/s", "of /healthz", "median, ms", "99th, ms", "errors"))
  for _, load in ipairs(loads) do
    local rate = median(load.figures[1])
    print(("%16s%16.1f%16.0f%16.2f%16.2f%16.2f%16d"):format(load.name, load.length, rate,
      rate / median(loads[1].figures[1]), median(load.figures[2]), median(load.figures[3]), load.errors))
    assert(load.errors == 0, "some requests failed")
  end
  print("Resident MB after each round: " .. table.concat(memory, ", "))
end

--- Prints the median time of a request that moves a node and takes an edge out or puts it back.
---@param url string
---@param side integer Of a lattice.
local function time_edits(url, side)
  local lines = { ("p sp %d %d"):format(side * side, 4 * side * (side - 1)) }
  local places = {}
  for id = 1, side * side do
    places[id] = ("v %d %d %d"):format(id, (id - 1) % side, math.floor((id - 1) / side))
    for _, other in ipairs({ id % side > 0 and id + 1 or 0, id + side <= side * side and id + side or 0 }) do
      if other > 0 then lines[#lines + 1] = ("a %d %d 1\na %d %d 1"):format(id, other, other, id) end
    end
  end
  write(side .. ".co", { "p aux sp co " .. side * side, table.concat(places, "\n") })
  write(side .. ".gr", lines)
  local times = {}
  for round = 1, 101 do
    local body = ('{"edits":[{"op":"move_node","id":5,"position":[4,%.2f]},{"op":"%s_edge","from":%d,"to":%d}]}')
      :format(round / 1000, round % 2 == 1 and "remove" or "add", 9 * side + 9, 9 * side + 10)
    local answer = shell("curl -s -w %s --data-binary %s %s/v1/worlds/%s/edits", " %{time_total}", body, url, side)
    times[round] = 1000 * assert(answer:match('"components":1[,}].* (%S+)$'), answer)
  end
  local first = times[1]
  print(("An edit on %d nodes takes %.2f ms; the first, with loading, %.0f"):format(side * side, median(times), first))
end

math.randomseed(1)
local nodes = shell("%s scan %s --up z --json -o %s", cairn, write_level(),
  folder .. "/zone.json"):match('"nodes":(%d+)')
print(("\nThe server, with a zone of %d nodes and %d connections"):format(nodes, CONNECTIONS))
local server = assert(io.popen(("echo $$; exec timeout 300 '%s' serve '%s' --port 0"):format(
  cairn:gsub("'", "'\\''"), folder)))
local process = server:read("*l")
local address = assert(server:read("*l")):match("http://%S+$")
local ran, failure = pcall(function()
  if arg[2] ~= "edits" then measure(address) end
  for _, side in ipairs({ 45, 448 }) do time_edits(address, side) end
end)
shell("kill %s", process)
server:close()
shell("rm -r %s", folder)
assert(ran, failure)
