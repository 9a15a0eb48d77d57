-- A transcript is Lua, a step to a line. Under each expression, `-->` gives what a release answered.
local transcript = {}

-- Stands for any value but nil.
local any = setmetatable({}, { __tostring = function() return "any" end })
-- Meshes round their corners to 1/4096, and may do so either way.
local tolerance = 0.002

-- Keys whose values a release does not promise: timings, work, wording, and the choice among equal paths.
local unpromised = {}
for key in ([[
  seconds prepare_seconds query_seconds edit_seconds scan_seconds microseconds_per_query speed_up started
  expanded peak_open peak_closed memory_bytes table_bytes bytes rays work progress prepared steps parents replans
  message description reason objection active active_search approximate preprocesses revision default least most
  points trail polygons chunks chunk_size
]]):gmatch("%S+") do unpromised[key] = true end

-- A list of named things may grow or change its order, so it is held by name.
local function by_name(list)
  if type(list[1]) ~= "table" or not list[1].name or list[1].x or list[1].from then return list end
  local named = {}
  for _, item in ipairs(list) do named[item.name] = item end
  return named
end

local function show(value)
  if type(value) == "number" then return value == math.huge and "1/0" or (("%.4f"):format(value):gsub("%.?0+$", "")) end
  if type(value) == "string" then return (("%q"):format(value):gsub("\n", "n")) end
  if type(value) == "function" or type(value) == "userdata" then return "any" end
  if type(value) ~= "table" or value == any then return tostring(value) end
  local items, members = {}, {}
  for key, item in pairs(by_name(value)) do
    if type(key) == "number" then
      items[key] = show(item)
    else
      local label = key:find("^[%a_][%w_]*$") and key or "[" .. show(key) .. "]"
      members[#members + 1] = label .. "=" .. show(unpromised[key] and any or item)
    end
  end
  table.sort(members)
  for index = 1, table.maxn(items) do table.insert(members, index, items[index] or "nil") end
  return "{" .. table.concat(members, ", ") .. "}"
end

-- Keys that the release did not have are additions, and pass.
local function agrees(actual, expected)
  if expected == any then return actual ~= nil end
  if type(actual) ~= type(expected) then return false end
  if type(expected) == "number" then return actual == expected or math.abs(actual - expected) <= tolerance end
  if type(expected) ~= "table" then return actual == expected end
  actual = by_name(actual)
  for key, item in pairs(expected) do
    if not agrees(actual[key], item) then return false end
  end
  return table.maxn(actual) == table.maxn(expected)
end

-- A nil at the end is left out, since a later release may put a result there.
local function pack(...) return { count = table.maxn({ ... }), ... } end

-- A result that is a sentence, such as a status's text, may be reworded.
function transcript.show(results)
  local parts = {}
  for index = 1, results.count do
    local result = results[index]
    parts[index] = type(result) == "string" and (result:find("^%u%l") or result:find(" ")) and "any" or show(result)
  end
  return table.concat(parts, ", ")
end

function transcript.agrees(results, answer)
  local expected = pack(setfenv(assert(loadstring("return " .. answer)), { any = any })())
  for index = 1, expected.count do
    if not agrees(results[index], expected[index]) then return false end
  end
  return true
end

-- A list of { code, line, answer }. An indented line goes on from the one above.
function transcript.parse(text)
  local steps, number = {}, 0
  for line in text:gmatch("([^\n]*)\n") do
    number = number + 1
    local last = steps[#steps]
    if line:find("^%-%-> ") then
      last.answer = line:sub(5)
    elseif line:find("^ ") then
      last.code = last.code .. "\n" .. line
    else
      steps[#steps + 1] = { code = line, line = number }
    end
  end
  return steps
end

function transcript.format(steps)
  local lines = {}
  for index, step in ipairs(steps) do lines[index] = step.code .. (step.answer and "\n--> " .. step.answer or "") end
  return table.concat(lines, "\n") .. "\n"
end

-- Returns the step's results, with their `count`.
function transcript.run(step, globals)
  return pack(setfenv(loadstring("return " .. step.code, "=step") or assert(loadstring(step.code, "=step")), globals)())
end

return transcript
