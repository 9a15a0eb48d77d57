-- Reads the module's type annotations, which say what arguments are plausible.

---Splits at a separator that stands outside all brackets.
local function split(text, separator)
  local masked = text
  for _, brackets in ipairs { "%b()", "%b{}", "%b<>" } do
    masked = masked:gsub(brackets, function(part) return ("_"):rep(#part) end)
  end
  local parts = {}
  for first, after in masked:gmatch("()[^" .. separator .. "]+()") do
    parts[#parts + 1] = text:sub(first, after - 1):match("^%s*(.-)%s*$")
  end
  return parts
end

---The type that a text begins with, without the description after it.
local function leading_type(text)
  return text:match("^[%w.]+$") or split(text, " ")[1]
end

---From `name? type` or `name?: type`.
local function slot(text)
  local name, optional, rest = text:match("^([%w_]+)(%??):? (.*)")
  return name and { name = name, optional = optional ~= "", type = leading_type(rest) }
end

local function slots(list)
  local found = {}
  for _, part in ipairs(split(list, ",")) do found[#found + 1] = slot(part) end
  return found
end

---Returns the signatures by function name, the fields and parent by class, and the types by alias.
local function read(text)
  local signatures, classes, aliases = {}, {}, {}
  local class, forms, results = nil, { {} }, {}
  for tag, rest in text:gmatch("\n%-?%-?%-?@?(%l+) ([^\n]*)") do
    if tag == "class" then
      local name, parent = rest:match("^([%w.]+):? ?([%w.]*)")
      class = classes[name] or { parent = parent }
      classes[name] = class
      if parent ~= "" then class.parent = parent end -- A class may be declared in several files.
    elseif tag == "field" then
      class[#class + 1] = slot(rest)
    elseif tag == "alias" then
      aliases[rest:match("^%S+")] = leading_type(rest:match(" (.*)"))
    elseif tag == "param" then
      table.insert(forms[1], slot(rest))
    elseif tag == "overload" then
      forms[#forms + 1] = slots(rest:match("%b()"):sub(2, -2))
    elseif tag == "return" then
      results.type = results.type or leading_type(rest) -- Of the first.
      results[#results + 1] = rest:sub(#leading_type(rest) + 1):match("[%w_]+") or ""
    elseif tag == "function" then
      local owner, name = rest:match("^(%w+)[.:]([%w_]+)")
      signatures[name] = signatures[name] or {}
      table.insert(signatures[name], { owner = owner:lower(), forms = forms, results = results })
      forms, results = { {} }, {}
    end
  end
  return signatures, classes, aliases
end

return { read = read, split = split, slots = slots }
