-- Seeded lists of edits, against models that hold only plain tables.
local check = require "check"
local server = require "server"
local test, equal = server.test, check.equal

local LISTS = 40 * (tonumber(os.getenv("CAIRN_TEST_ROUNDS")) or 1)
local state

---@return integer # From `least` to `most`, the same under every Lua.
local function between(least, most)
  state = state * 16807 % 2147483647
  return least + math.floor(state / 64) % (most - least + 1)
end

local function one_in(count) return between(1, count) == 1 end

local function copy(value)
  if type(value) ~= "table" then return value end
  local other = {}
  for key, item in pairs(value) do other[key] = copy(item) end
  return other
end

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end

local function any_key(map)
  local keys = sorted_keys(map)
  return #keys > 0 and not one_in(40) and keys[between(1, #keys)] or between(0, 40)
end

---@class Model
---@field new fun(): table A world.
---@field edit fun(world: table): table Any edit, which may not suit the world.
---@field apply fun(world: table, edit: table, ids: integer[]): string? The cause, if it is refused.
---@field content fun(world: table): table As its file has it.
---@field point fun(): number[]

---@param is_zone boolean
---@return Model
local function graph_model(is_zone)
  local model, side = {}, is_zone and 6 or 3

  function model.point() return { between(0, side - 1), between(0, side - 1) } end

  function model.new()
    local world = { nodes = {}, edges = {}, next_id = side * side, solid = is_zone, age = 0 }
    for id = 0, side * side - 1 do
      world.nodes[id] = { x = id % side, y = math.floor(id / side), z = 0, name = one_in(2) and "n" .. id or nil,
        cell = { Item1 = id, Item2 = 7 } }
    end
    for from = 0, side * side - 1 do
      for to = 0, side * side - 1 do
        local a, b = world.nodes[from], world.nodes[to]
        local beside = math.max(math.abs(a.x - b.x), math.abs(a.y - b.y)) == 1
        -- A graph gets loops, and parallel edges that differ only in their names.
        for _ = 1, is_zone and (beside and 1 or 0) or between(-2, 2) do
          world.edges[#world.edges + 1] = { from = from, to = to, forth = true, back = not is_zone and one_in(2),
            name = "e" .. #world.edges }
        end
      end
    end
    return world
  end

  function model.edit(world)
    local kind, position = between(1, 100), model.point()
    position[3] = one_in(12) and between(0, 1) or nil
    world.age = world.age + 1
    if world.age % 70 == 0 then return { op = "clear" } end
    if kind <= 15 or #sorted_keys(world.nodes) < 5 then
      return { op = "add_node", id = one_in(2) and between(0, world.next_id + 3) or nil, position = position }
    end
    if kind <= 30 then return { op = "move_node", id = any_key(world.nodes), position = position } end
    if kind <= 36 then return { op = "remove_node", id = any_key(world.nodes) } end
    local edit = { op = "add_edge", from = any_key(world.nodes), to = any_key(world.nodes), two_way = one_in(2) }
    if edit.from == edit.to then edit.to = any_key(world.nodes) end
    if kind <= 60 and #world.edges > 0 then
      local edge = world.edges[between(1, #world.edges)]
      edit.op, edit.from, edit.to = "remove_edge", edge.from, edge.to
      if edge.back and one_in(2) then edit.from, edit.to = edge.to, edge.from end
    elseif not is_zone then
      edit.cost, edit.tags = one_in(2) and between(-1, 20) / 4 or nil, one_in(3) and { between(1, 16) } or nil
    end
    return edit
  end

  --- Returns whether any way was closed.
  local function close(world, is_closed)
    local kept, any = {}, false
    for _, edge in ipairs(world.edges) do
      if edge.forth and is_closed(edge.from, edge.to) then edge.forth, any = false, true end
      if edge.back and is_closed(edge.to, edge.from) then edge.back, any = false, true end
      kept[#kept + 1] = (edge.forth or edge.back) and edge or nil
    end
    world.edges = kept
    return any
  end

  function model.apply(world, edit, ids)
    local op, id = edit.op, edit.id
    if op == "clear" then
      world.nodes, world.edges, world.next_id = {}, {}, 0
      return nil
    elseif op == "add_node" then
      id = id or world.next_id
      if world.nodes[id] then return "there is already a node " .. id end
      world.nodes[id], world.next_id, ids[#ids + 1] = { z = 0 }, math.max(world.next_id, id + 1), id
    end
    for _, named in ipairs(id and { id } or { edit.from, edit.to }) do
      if not world.nodes[named] then return "there is no node " .. named end
    end
    if edit.position then
      local node = world.nodes[id]
      node.x, node.y, node.z = edit.position[1], edit.position[2], edit.position[3] or node.z
      world.solid = world.solid or node.z ~= 0
    elseif op == "remove_node" then
      world.nodes[id] = nil
      close(world, function(from, to) return from == id or to == id end)
    else
      local any = close(world, function(from, to)
        return (from == edit.from and to == edit.to) or (edit.two_way and from == edit.to and to == edit.from)
      end)
      if op == "remove_edge" then return not any and "there is no edge" or nil end
      if edit.from == edit.to then return "two different nodes" end
      if (edit.cost or 0) < 0 then return "cost must be a number from 0" end
      world.edges[#world.edges + 1] =
        { from = edit.from, to = edit.to, forth = true, back = edit.two_way, cost = edit.cost, tags = edit.tags }
    end
  end

  local function zone_content(world)
    local records, connections = {}, {}
    for index, id in ipairs(sorted_keys(world.nodes)) do
      local node = world.nodes[id]
      connections[id] = {}
      records[index] = { Id = id, Position = { X = node.x, Y = node.y, Z = node.z }, Connections = connections[id],
        GridPosition = node.cell, Name = node.name }
    end
    for _, edge in ipairs(world.edges) do
      if edge.forth then table.insert(connections[edge.from], edge.to) end
      if edge.back then table.insert(connections[edge.to], edge.from) end
    end
    return { format = "cairn-zone", version = 1, nodes = records }
  end

  local function graph_content(world)
    local content = { format = "cairn-graph", version = 1, name = "town", nodes = {}, edges = {} }
    for index, id in ipairs(sorted_keys(world.nodes)) do
      local node = world.nodes[id]
      content.nodes[index] = { id = id, x = node.x, y = node.y, z = world.solid and node.z or nil, name = node.name }
    end
    for index, edge in ipairs(world.edges) do
      local record = { from = edge.from, to = edge.to, cost = edge.cost, tags = edge.tags, name = edge.name }
      if not edge.forth then record.from, record.to = edge.to, edge.from end
      if not (edge.forth and edge.back) then record.two_way = false end
      content.edges[index] = record
    end
    return content
  end

  model.content = is_zone and zone_content or graph_content
  return model
end

---@return Model
local function grid_model()
  local model, width, height, left, top = {}, 12, 9, -4, 3

  function model.point() return { left + between(0, width - 1), top + between(0, height - 1) } end

  function model.new() return {} end

  function model.edit()
    if one_in(30) then return { op = "clear" } end
    local corner = model.point()
    local edit = { op = "set_cells", x = corner[1], y = corner[2], width = between(1, 2), height = between(1, 2) }
    edit.cost = one_in(3) and between(-1, 12) / 4 or nil
    edit.tags = one_in(4) and { one_in(2) and between(1, 3) or nil } or nil
    if one_in(2) or not (edit.cost or edit.tags) then edit.blocked = not one_in(3) end
    return edit
  end

  function model.apply(world, edit)
    if edit.op == "clear" then
      for key in pairs(world) do world[key] = nil end
      return nil
    end
    if edit.x + edit.width > left + width then return "width must be" end
    if edit.y + edit.height > top + height then return "height must be" end
    if (edit.cost or 0) < 0 then return "cost must be a number from 0" end
    for y = edit.y - top, edit.y - top + edit.height - 1 do
      for x = edit.x - left, edit.x - left + edit.width - 1 do
        local cell = world[y * width + x] or {}
        if edit.blocked ~= nil then cell.blocked = edit.blocked end
        if edit.cost then cell.cost = edit.cost ~= 1 and edit.cost or nil end
        if edit.tags then cell.tags = edit.tags[1] and edit.tags or nil end
        world[y * width + x] = cell
      end
    end
  end

  function model.content(world)
    local content = { format = "cairn-grid", version = 1, width = width, height = height, origin = { left, top },
      y_up = false, diagonal = "one-free", diagonal_cost = 1.5, rows = {}, costs = {}, tags = {} }
    local function extend(runs, x, y, value)
      local last = runs[#runs]
      if last and last[1] + last[3] == x and last[2] == y and check.matches(value, last[4]) then
        last[3] = last[3] + 1
      elseif value then
        runs[#runs + 1] = { x, y, 1, value }
      end
    end
    for y = 0, height - 1 do
      local row = ""
      for x = 0, width - 1 do
        local cell = world[y * width + x] or {}
        row = row .. (cell.blocked and "1" or "0")
        extend(content.costs, x, y, cell.cost)
        extend(content.tags, x, y, cell.tags)
      end
      content.rows[y + 1] = row
    end
    return content
  end

  return model
end

---@return Model
local function mesh_model()
  local model = {}

  --- Never on an obstacle's border, whose corners are whole numbers.
  function model.point() return { between(0, 29) + 0.3, between(0, 29) + 0.6 } end

  local function any_shape()
    local x, y, width, height = between(0, 28), between(0, 28), between(1, 9), between(1, 9)
    if one_in(2) then return { line = { { x, y }, { x + width, y }, { x + width, y + height } } } end
    return { polygon = { { { x, y }, { x + width, y }, { x + width, y + height }, { x, y + height } } } }
  end

  function model.new() return { [2] = any_shape(), [3] = any_shape(), [9] = any_shape() } end

  function model.edit(world)
    local kind = between(1, 40)
    if kind == 1 then return { op = "clear" } end
    if kind <= 16 or not next(world) then
      local edit = any_shape()
      edit.op, edit.id = "add_obstacle", one_in(3) and between(0, 30) or nil
      return edit
    end
    if kind <= 22 then return { op = "remove_obstacle", id = any_key(world) } end
    return { op = "move_obstacle", id = any_key(world), by = { one_in(30) and 1e9 or between(-3, 3), between(-3, 3) } }
  end

  function model.apply(world, edit, ids)
    local id, taken = edit.id, sorted_keys(world)
    if edit.op == "clear" then
      for _, key in ipairs(taken) do world[key] = nil end
    elseif edit.op == "add_obstacle" then
      id = id or (taken[#taken] or -1) + 1
      if world[id] then return "there is already an obstacle " .. id end
      world[id], ids[#ids + 1] = copy({ line = edit.line, polygon = edit.polygon }), id
    elseif not world[id] then
      return "there is no obstacle " .. id
    elseif edit.op == "remove_obstacle" then
      world[id] = nil
    elseif edit.by[1] == 1e9 then
      return "shape " .. id
    else
      for _, point in ipairs(world[id].line or world[id].polygon[1]) do
        point[1], point[2] = point[1] + edit.by[1], point[2] + edit.by[2]
      end
    end
  end

  function model.content(world)
    local content = { format = "cairn-scene", version = 1, obstacles = {}, vertices = {}, polygons = {},
      outlines = { { polygon = { { { 0, 0 }, { 30, 0 }, { 30, 30 }, { 0, 30 } } } } } }
    for index, id in ipairs(sorted_keys(world)) do
      content.obstacles[index] = { id = id, line = world[id].line, polygon = world[id].polygon }
    end
    return content
  end

  return model
end

--- What searches find must be what they find in a world that is built from the model's content.
---@param cairn table
---@param model Model
---@param content table
local function compare_with_fresh(cairn, model, content)
  local fresh, edited = cairn:expect(200, "PUT", "/v1/worlds/fresh/content", content), cairn:get("edited")
  for _, fact in ipairs({ "nodes", "arcs", "free_cells", "area", "components" }) do
    equal({ fact, edited[fact] }, { fact, fresh[fact] })
  end
  local queries = {}
  for index = 1, 12 do
    queries[index] = { from = model.point(), to = model.point(), filter = { exclude = { index % 4 + 1 } } }
    if content.format == "cairn-scene" then queries[index].filter = nil end
    if content.nodes and #content.nodes > 0 then
      local from, to = content.nodes[between(1, #content.nodes)], content.nodes[between(1, #content.nodes)]
      queries[index].from, queries[index].from_node = nil, from.id or from.Id
      if index % 2 == 0 then queries[index].to, queries[index].to_node = nil, to.id or to.Id end
    end
  end
  local expected = cairn:post("fresh", "/paths", { queries = queries }).results
  for index, found in ipairs(cairn:post("edited", "/paths", { queries = queries }).results) do
    equal({ index, found.status, found.cost }, { index, expected[index].status, expected[index].cost })
  end
end

---@param name string
---@param model Model
local function play(name, model)
  test("random lists of edits do to a " .. name .. " what they do to its model", function()
    state = 20261 + #name
    local cairn, world, refused = server.start(server.folder(name), "--wall-distance", 1), model.new(), 0
    cairn:expect(200, "PUT", "/v1/worlds/edited/content", model.content(world))
    for _ = 1, LISTS do
      local edited, edits, ids, cause = copy(world), {}, {}, nil
      for index = 1, between(1, 5) do
        edits[index] = model.edit(edited)
        cause = model.apply(edited, edits[index], ids)
        if cause then break end
      end
      if cause then
        local message = cairn:expect(400, "POST", "/v1/worlds/edited/edits", { edits = edits }).message
        check.contains(message, cause)
        check.contains(message, "(edit " .. #edits - 1 .. ")")
        refused = refused + 1
      else
        local answer = cairn:post("edited", "/edits", { edits = edits })
        world = edited
        equal({ answer.ids, answer.dimensions }, { ids, world.solid and 3 or 2 })
      end
      compare_with_fresh(cairn, model, model.content(world))
      -- Not each time, since a download brings the server's document up to date.
      if one_in(3) then equal(cairn:get("edited", "/content"), model.content(world)) end
      if one_in(12) then cairn:post("edited", "/save") end
      if one_in(12) then check.run(server.curl(cairn.url .. "/v1/worlds/edited?n=[1-70]")) end -- It is preprocessed.
    end
    assert(refused > 0 and refused < LISTS / 2)
    cairn:post("edited", "/save")
    cairn:post("edited", "/load")
    equal(cairn:get("edited", "/content"), model.content(world))
  end)
end

play("graph", graph_model(false))
play("zone", graph_model(true))
play("grid", grid_model())
play("mesh", mesh_model())

check.finish()
