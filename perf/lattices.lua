-- Waypoint graphs from Lua, beside the baseline: square lattices with a fifth of their cells blocked.
local pathfinder = require "pathfinder"
local baseline = require "baseline"
local measure = require "measure"

---@class Lattice
---@field count integer
---@field x number[]
---@field y number[]
---@field edges integer[] Pairs of node ids.

---@param count integer
---@return Lattice
local function make_lattice(count)
  local side, ids = math.ceil(math.sqrt(count / 0.8)), {}
  local lattice = { count = 0, x = {}, y = {}, edges = {} }
  local function join(id, cell)
    if not ids[cell] then return end
    lattice.edges[#lattice.edges + 1] = ids[cell]
    lattice.edges[#lattice.edges + 1] = id
  end
  local cell = 0
  while lattice.count < count do
    if math.random() >= 0.2 then
      local id = lattice.count
      ids[cell], lattice.x[id], lattice.y[id] = id, cell % side * 10, math.floor(cell / side) * 10
      lattice.count = id + 1
      if cell % side > 0 then join(id, cell - 1) end
      join(id, cell - side)
    end
    cell = cell + 1
  end
  return lattice
end

---@param lattice Lattice
---@param plugins table<string, string>
local function build(lattice, plugins)
  pathfinder.init(lattice.count, nil, 4, 32, 64)
  pathfinder.use(plugins)
  for id = 0, lattice.count - 1 do pathfinder.add_node(lattice.x[id], lattice.y[id]) end
  for at = 1, #lattice.edges, 2 do pathfinder.add_edge(lattice.edges[at], lattice.edges[at + 1]) end
end

---@param lattice Lattice
local function build_baseline(lattice)
  baseline.reset()
  for id = 0, lattice.count - 1 do baseline.add_node(lattice.x[id], lattice.y[id]) end
  for at = 1, #lattice.edges, 2 do
    baseline.add_arc(lattice.edges[at], lattice.edges[at + 1], 10)
    baseline.add_arc(lattice.edges[at + 1], lattice.edges[at], 10)
  end
end

---Connected pairs only, since a flood for an unreachable goal would flatter Cairn. Checks each cost.
---@param lattice Lattice
---@param count integer
---@param near boolean Whether they lie under ten steps apart.
---@return integer[][]
local function pick_pairs(lattice, count, near)
  local pairs_found = {}
  while #pairs_found < count do
    local from = math.random(0, lattice.count - 1)
    local to = math.random(0, lattice.count - 1)
    if near then
      to = from
      for _ = 1, 25 do
        local edges = pathfinder.get_node_edges(to)
        to = #edges > 0 and edges[math.random(#edges)].to_node_id or to
      end
    end
    local length = pathfinder.find_node_to_node(from, to, near and 10 or -1)
    if length > 0 then
      assert(baseline.find(from, to) == (length - 1) * 10, "the costs differ")
      pairs_found[#pairs_found + 1] = { from, to }
    end
  end
  return pairs_found
end

local function find(pair) return pathfinder.find_node_to_node(pair[1], pair[2], -1) end
local function find_in_baseline(pair) return baseline.find(pair[1], pair[2]) end

---@param lattice Lattice
local function time_queries(lattice)
  build_baseline(lattice)
  build(lattice, { search = "astar" })
  local far, near = pick_pairs(lattice, 300, false), pick_pairs(lattice, 2000, true)
  local x, y = lattice.x, lattice.y
  local function find_projected(pair)
    return pathfinder.find_projected_to_projected(x[pair[1]] + 3, y[pair[1]] + 1, x[pair[2]] + 1, y[pair[2]] - 3, -1)
  end
  for _, storage in ipairs({ "adjacency", "flat" }) do
    build(lattice, { graph = storage, search = "astar", cache = "none", spatial = "grid" })
    local stock, nodes, projected = measure.each(far, find_in_baseline, find, find_projected)
    local stock_near, nodes_near = measure.each(near, find_in_baseline, find)
    measure.row(lattice.count, storage, stock, nodes, stock / nodes, stock_near / nodes_near, projected / nodes)
  end
end

---Every entry of the cache holds a path, and the index is built.
---@param lattice Lattice
---@return number microseconds
local function time_moves(lattice)
  build(lattice, { search = "astar", spatial = "grid" })
  pathfinder.find_projected_to_node(0, 0, 1, -1)
  for at = 1, #lattice.edges, 2 do pathfinder.find_node_to_node(lattice.edges[at], lattice.edges[at + 1], -1) end
  assert(pathfinder.get_stats().path_cache.cache_entries == lattice.count, "the cache is not full")
  local movers = {}
  for at = 1, 1000 do movers[at] = math.random(0, lattice.count - 1) end
  return (measure.each(movers, function(id)
    pathfinder.move_node(id, lattice.x[id] + math.random() * 4, lattice.y[id] + math.random() * 4)
  end))
end

---@param lattice Lattice
---@param storage string
---@return number milliseconds
local function time_build(lattice, storage)
  local best = math.huge
  for _ = 1, 3 do
    pathfinder.shutdown()
    measure.release_memory()
    local started = os.clock()
    build(lattice, { graph = storage })
    best = math.min(best, os.clock() - started)
  end
  return best * 1000
end

---Includes the arcs, and the search memory of one query.
---@param lattice Lattice
---@param storage string
---@return number bytes
local function bytes_per_node(lattice, storage)
  pathfinder.shutdown()
  measure.release_memory()
  local before = measure.resident_bytes()
  build(lattice, { graph = storage, search = "astar" })
  pathfinder.find_node_to_node(lattice.edges[1], lattice.edges[2], -1)
  return (measure.resident_bytes() - before) / lattice.count
end

math.randomseed(1)
local small, medium, large, huge = make_lattice(1000), make_lattice(10000), make_lattice(100000), make_lattice(1000000)

measure.heading("Lattices from Lua, under astar", "nodes", "storage", "baseline us", "Cairn us", "times faster",
  "near: faster", "projected/node")
for _, lattice in ipairs({ small, medium, large }) do time_queries(lattice) end

measure.heading("Building", "storage", "100,000: ms", "1,000,000: ms", "ratio", "bytes a node")
for _, storage in ipairs({ "adjacency", "flat" }) do
  local few, many = time_build(large, storage), time_build(huge, storage)
  measure.row(storage, few, many, many / few, bytes_per_node(huge, storage))
end

measure.heading("move_node with a full cache and an index", "10,000: us", "100,000: us", "ratio")
local few, many = time_moves(medium), time_moves(large)
measure.row(few, many, many / few)
