-- Replays cases recorded from the original extension: replay.lua FILE [INDEX].
-- Each case needs a fresh Lua state, so without an index it runs itself once for each.
local check = require "check"
local json = require "json"
local engine = require "stock_engine"

local recording = json.decode(check.read(arg[1]))
check.tolerance = 0.01

local function argument(value)
  if type(value) ~= "table" then return value end
  if value.go then return value.go end
  local copy = {}
  for key, item in pairs(value) do copy[key] = argument(item) end
  return copy
end

local function expectation(value)
  if type(value) ~= "table" then return value end
  if value.any then return function(actual) return type(actual) == value.any end end
  if value.vector3 then
    return function(actual)
      return engine.is_vector3(actual) and check.matches({ actual.x, actual.y, actual.z }, value.vector3)
    end
  end
  local copy = {}
  for key, item in pairs(value) do copy[key] = expectation(item) end
  return copy
end

local function perform(step)
  local call = ({ ["@set_go"] = engine.set_object, ["@frame"] = engine.frame })[step[1]] or pathfinder[step[1]]
  assert(call, "there is no function " .. step[1])
  return pcall(call, check.unpack(argument(step), 2, json.length(step)))
end

local function by_ends(a, b)
  if a.from_node_id ~= b.from_node_id then return a.from_node_id < b.from_node_id end
  if a.to_node_id ~= b.to_node_id then return a.to_node_id < b.to_node_id end
  return a.cost < b.cost
end

local function replay(case)
  for _, step in ipairs(case.setup) do assert(perform(step)) end
  engine.take_log()
  local function judge(ok, ...)
    check.equal({ raises = not ok and ... or nil }, { raises = case.expect.raises and function(text) return text end })
    check.equal(engine.take_log() ~= "", case.expect.logs or false)
    if not ok then return end
    check.equal(select("#", ...), json.length(case.expect.returns))
    if case.unordered or case.expect.unordered then
      table.sort(..., by_ends)
      table.sort(case.expect.returns[1], by_ends)
    end
    check.equal({ ... }, expectation(case.expect.returns))
  end
  judge(perform(case.call))
end

if arg[2] then return replay(recording.cases[tonumber(arg[2])]) end

for index, case in ipairs(recording.cases) do
  check.test(case.name, function()
    local status, _, errors = check.run(arg[-1], arg[0], arg[1], index)
    assert(status == 0, errors:match("[^\n]*"))
  end)
end
check.finish()
