-- Decodes the JSON of the recorded cases and of the tool. Null is nil, so ask json.length for an array's length.
local json = {}

local escapes = { n = "\n", t = "\t", r = "\r", b = "\b", f = "\f" }
local literals = { ["true"] = true, ["false"] = false }
local lengths = setmetatable({}, { __mode = "k" })

local function decode(text, at)
  at = assert(text:find("%S", at), "the JSON ends early")
  local first = text:sub(at, at)
  if first == '"' then
    local stop = at
    repeat
      stop = assert(text:find('["\\]', stop + 1), "a string is not closed")
      local closed = text:sub(stop, stop) == '"'
      stop = closed and stop or stop + 1
    until closed
    return text:sub(at + 1, stop - 1):gsub("\\(.)", function(letter) return escapes[letter] or letter end), stop + 1
  elseif first == "[" or first == "{" then
    local value, count = {}, 0
    local after = text:match("^%s*[%]}]()", at + 1)
    while not after do
      count = count + 1
      local key = count
      if first == "{" then
        key, at = decode(text, at + 1)
        at = assert(text:match("^%s*():", at), "a colon is missing")
      end
      value[key], at = decode(text, at + 1)
      after = text:match("^%s*[%]}]()", at)
      at = after or assert(text:match("^%s*(),", at), "a comma is missing")
    end
    lengths[value] = count
    return value, after
  end
  local word = assert(text:match("^[%w.+-]+", at), "this is not JSON")
  assert(word == "null" or literals[word] ~= nil or tonumber(word), "this is not JSON")
  return tonumber(word) or literals[word], at + #word
end

function json.decode(text)
  local value, after = decode(text, 1)
  assert(not text:find("%S", after), "there is more than one JSON document")
  return value
end

function json.length(array) return lengths[array] end

return json
