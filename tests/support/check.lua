-- A small test harness.
local check = { tolerance = 1e-9 }
local passed, failed = 0, 0

-- These two are the same in every version of Lua.
check.unpack = unpack or table.unpack -- luacheck: ignore 143

-- Returns a value whose collection calls the function.
---@param finalise function
function check.finalised_by(finalise)
  if not newproxy then return setmetatable({}, { __gc = finalise }) end
  local proxy = newproxy(true)
  getmetatable(proxy).__gc = finalise
  return proxy
end

local function show(value)
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = tostring(key) .. "=" .. show(item) end
  table.sort(parts)
  return "{" .. table.concat(parts, ", "):sub(1, 600) .. "}"
end

-- Tables must have exactly the same keys. An expected function is a test for the value.
function check.matches(actual, expected)
  if type(expected) == "function" then return expected(actual) end
  if type(actual) ~= type(expected) then return false end
  if type(expected) == "number" then return math.abs(actual - expected) <= check.tolerance end
  if type(expected) ~= "table" then return actual == expected end
  for key, item in pairs(expected) do
    if not check.matches(actual[key], item) then return false end
  end
  for key in pairs(actual) do
    if expected[key] == nil then return false end
  end
  return true
end

function check.equal(actual, expected)
  if not check.matches(actual, expected) then error("expected " .. show(expected) .. ", got " .. show(actual), 2) end
end

function check.contains(text, part)
  assert(part ~= "", "every text contains the empty one")
  if not tostring(text):find(part, 1, true) then error("expected '" .. part .. "' in: " .. tostring(text), 2) end
end

function check.raises(part, call, ...)
  local ok, message = pcall(call, ...)
  if ok then error("expected an error about '" .. part .. "'", 2) end
  check.contains(message, part)
end

function check.test(name, body)
  local tolerance = check.tolerance
  local ok, message = pcall(body)
  check.tolerance = tolerance
  if ok then
    passed = passed + 1
  else
    failed = failed + 1
    print("FAILED " .. name .. ": " .. tostring(message))
  end
end

function check.finish()
  print(passed .. " passed, " .. failed .. " failed")
  assert(failed == 0 and passed > 0, "tests failed")
end

function check.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

-- Runs a program with arguments, and returns its exit status, its output and its error output.
function check.run(...)
  local words = {}
  for index, word in ipairs({ ... }) do words[index] = "'" .. tostring(word):gsub("'", "'\\''") .. "'" end
  local errors = os.tmpname()
  local pipe = assert(io.popen(table.concat(words, " ") .. " 2>'" .. errors .. "'; printf ' %d' $?"))
  local output, status = pipe:read("*a"):match("^(.*) (%d+)$")
  pipe:close()
  local error_output = check.read(errors)
  os.remove(errors)
  return tonumber(status), output, error_output
end

return check
