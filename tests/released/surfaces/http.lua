-- The server and the viewer. Their names come from the OpenAPI files: each route, parameter and optional key.
local check = require "check"
local command_line = require "surfaces.tool"
local encode = require "json_text"
local json = require "json"
local server = require "server"
local tool = require "tool"
local surface = { words = { cairn = command_line.words.cairn }, test = server.test }
local heeds, served

local documents = { require("openapi").document, json.decode(check.read(tool.root .. "/adapters/viewer/openapi.json")) }
local routes = {}
for _, document in ipairs(documents) do
  for path, operations in pairs(document.paths) do
    for method, operation in pairs(operations) do
      local body = operation.requestBody and operation.requestBody.content["application/json"]
      if method ~= "parameters" then
        routes[#routes + 1] = { name = method:upper() .. " " .. path, schema = body and body.schema or {},
          parameters = operation.parameters or {} }
      end
    end
  end
end

local function requires(schema, key)
  return (" " .. table.concat(schema.required or {}, " ") .. " "):find(" " .. key .. " ", 1, true)
end

-- Calls `visit` with the name of each optional key in `value`, and removes those that it turns down.
-- With no value, it visits all that the schema allows.
local function walk(schema, label, visit, value)
  local shared = schema["$ref"] and schema["$ref"]:match("%w+$")
  if shared then
    schema = documents[1].components.schemas[shared] or documents[2].components.schemas[shared]
    return walk(schema, shared, visit, value)
  end
  if value ~= nil and type(value) ~= "table" then return end
  for key, part in pairs(schema.properties or {}) do
    if type(part.const) == "string" then
      if value and value[key] ~= part.const then return end
      label = part.const
      assert(visit(label))
    end
  end
  for _, choice in ipairs(schema.oneOf or {}) do walk(choice, label, visit, value) end
  for key, part in pairs(schema.properties or {}) do
    if not value or value[key] ~= nil then
      walk(part, label .. "." .. key, visit, value and value[key])
      if not requires(schema, key) and not visit(label .. "." .. key) then value[key] = nil end
    end
  end
  local each = schema.items or schema.additionalProperties
  if each and not value then walk(each, label, visit) end
  for _, item in pairs(each and value or {}) do walk(each, label, visit, item) end
end

function surface.names(add)
  for _, route in ipairs(routes) do
    add(route.name)
    for _, parameter in ipairs(route.parameters) do add(route.name .. "?" .. parameter.name) end
    walk(route.schema, route.name, function(name) return add(name) or true end)
  end
end

function surface.watch(judge)
  heeds = judge
  command_line.watch(judge)
end

local function sift(method, target, body)
  for _, route in ipairs(routes) do
    local pattern = "^" .. route.name:gsub("%-", "%%-"):gsub("%b{}", "[^/]+") .. "$"
    if (method .. " " .. target:gsub("%?.*", "")):find(pattern) then
      assert(heeds(route.name))
      if type(body) == "table" then walk(route.schema, route.name, heeds, body) end
      local sifted = target:gsub("([%l_]+)=[^&]*&?", function(key)
        return not heeds(route.name .. "?" .. key) and ""
      end)
      return (sifted:gsub("[?&]$", ""))
    end
  end
  return target
end

-- Serves a new folder with these files of the scratch folder, in place of the one before. Gives its address.
function surface.words.serve(files, options)
  if served then assert(served:stop() == 0, "the server ended badly") end
  check.run("sh", "-c", 'cd "$0" && rm -rf served && mkdir served && cp $1 served', tool.folder, files)
  assert(not heeds or heeds("serve --port")) -- server.start passes it.
  served = server.start(tool.folder .. "/served", select(2, command_line.arguments("serve " .. (options or ""))))
  return served.url
end

-- A target without a first slash follows /v1/worlds/. Gives the JSON or else its `text`, with the status as `http`.
for _, method in ipairs({ "GET", "POST", "PUT", "DELETE" }) do
  surface.words[method] = function(target, body, headers)
    target = target:find("^/") and target or "/v1/worlds/" .. target
    if heeds then target = sift(method, target, body) end
    local sent = type(body) == "table" and (next(body) and encode(body) or "{}") or body
    local status, text, head = server.fetch(method, served.url .. target, sent, headers)
    local answer = head:find("application/json", 1, true) and json.decode(text) or { text = text }
    answer.http = status
    return setmetatable(answer, { __index = { head = head } })
  end
end

return surface
