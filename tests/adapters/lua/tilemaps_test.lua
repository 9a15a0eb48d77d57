-- Grids from tilemap components, on a stand-in for Defold's `tilemap`.
local check = require "check"
require "stock_engine"
local test, equal, raises = check.test, check.equal, check.raises

local URL = "/level#map"
local layers, reads, last_turn
local hashed_walls = io.stdin -- A hash is a userdata, and so is this.

local function layer_of(url, name)
  assert(url == URL, "the component could not be found")
  return layers[name == hashed_walls and "walls" or name]
end

-- Rows run downwards, as they are seen. The lowest, leftmost tile is (-1, 0).
local function place_of(x, y) return 3 - y, x + 2 end

-- As Defold's, it gives nil for an unknown layer or a tile outside the bounds.
local stand_in = {
  get_bounds = function(url) layer_of(url) return -1, 0, 4, 3 end,
  get_tile = function(url, name, x, y)
    local layer, row, column = layer_of(url, name), place_of(x, y)
    reads = reads + 1
    return layer and layer[row] and layer[row][column]
  end,
  set_tile = function(url, name, x, y, tile, turn)
    local row, column = place_of(x, y)
    layer_of(url, name)[row][column], last_turn = tile, turn
  end,
}

local function reset(functions)
  rawset(_G, "tilemap", setmetatable(functions or {}, { __index = stand_in }))
  layers, reads = {
    walls = { { 0, 0, 0, 0 }, { 0, 7, 0, 0 }, { 0, 8, 0, 0 } },
    ground = { { 1, 5, 1, 0 }, { 1, 1, 1, 2 }, { 1, 1, 6, 1 } },
    props = { { 0, 9, 0, 0 }, { 0, 0, 0, 0 }, { 0, 0, 0, 3 } },
  }, 0
end

local function level(options)
  reset()
  return pathfinder.grid_from_tilemap(URL, options)
end

-- From the top, with # for a wall and otherwise the cost.
local function picture(grid)
  local rows, width, height = {}, grid:get_size()
  for y = height - 1, 0, -1 do
    local row = ""
    for x = 0, width - 1 do
      local blocked, cost = grid:get_cell(x, y)
      row = row .. (blocked and "#" or ("%g"):format(cost))
    end
    rows[#rows + 1] = row
  end
  return table.concat(rows, " ")
end

test("any tile in the wall layer is a wall, and y runs up from the lowest tile", function()
  local grid = level({ walls = "walls", diagonal = "never" })
  equal({ picture(grid), grid:get_kind(), (grid:find_cost(0, 0, 2, 0)) }, { "1111 1#11 1#11", "grid", 6 })
  equal(picture(level({ walls = hashed_walls })), "1111 1#11 1#11")
end)

test("walls and walkable ground may be several layers, or some of their tiles", function()
  equal(picture(level({ walls = { "walls", "props" } })), "1#11 1#11 1#1#")
  equal(picture(level({ walls = { "props", walls = { 8 }, ground = { 0, 2 } } })), "1#1# 111# 1#1#")
  equal(picture(level({ walkable = "ground" })), "111# 1111 1111")
  equal(picture(level({ walkable = { ground = { 1 }, props = true }, walls = "walls" })), "111# 1#1# 1##1")
end)

test("costs go by tile, and the largest counts", function()
  equal(picture(level({ costs = { ground = { [5] = 4, [6] = 0, [2] = 2 }, props = { [9] = 3 } } })), "1411 1112 1101")
end)

test("tiles, cells and world positions agree", function()
  local grid = level({ walls = "walls", cell_size = { x = 32, y = 16 }, origin = { x = 100, y = 200 } })
  equal({ grid:tile_to_cell(1, 1) }, { 2, 1 })
  equal({ grid:cell_to_tile(0, 0) }, { -1, 0 })
  equal({ grid:cell_to_world(2, 1) }, { 116, 208 })
  equal({ grid:world_to_cell(124, 204) }, { 2.25, 0.75 })
  equal({ grid:cell_to_tile(grid:world_to_cell(100, 200)) }, { 1, 1 })
  equal({ grid:cell_to_tile(grid:world_to_cell(99, 199)) }, { 0, 0 })
  for _, flat in ipairs({ false, true }) do
    local path = select(4, grid:find_path(2, 0, 3, 0, { flat = flat }))
    equal(grid:path_to_world(path), { { x = 116, y = 192 }, { x = 148, y = 192 } })
  end
  equal({ level({ walls = "walls", cell_size = 10 }):cell_to_world(0, 0) }, { -15, -5 })
end)

test("set_tile changes the tilemap and reads back only that tile", function()
  local options = { walls = { walls = { 7, 8 } }, costs = { ground = { [5] = 4 } } }
  local grid = level(options)
  options.walls.walls[1], reads = 1, 0
  equal({ grid:set_tile("walls", 2, 2, 7, 4), layers.walls[1][4], last_turn, reads }, { true, 7, 4, 2 })
  equal({ grid:set_tile("ground", 0, 2, 1), grid:set_tile("walls", 0, 0, 0) }, { true, true })
  equal(picture(grid), "111# 1#11 1111")
end)

test("refresh follows changes that were made elsewhere", function()
  local grid = level({ walls = "walls" })
  layers.walls = { { 7, 0, 0, 7 }, { 0, 0, 0, 0 }, { 0, 8, 0, 7 } }
  equal({ grid:refresh(-1, 2), picture(grid) }, { 1, "#111 1#11 1#11" })
  equal({ grid:refresh(2, -5, 9, 6), grid:refresh(40, 40), picture(grid) }, { 1, 0, "#111 1#11 1#1#" })
  assert(grid:set_cost(0, 0, 5))
  equal({ grid:refresh(), picture(grid) }, { 2, "#11# 1111 5#1#" })
end)

test("a change of looks keeps the preprocessing", function()
  local grid = level({ walls = "walls" })
  grid:prepare()
  equal({ grid:set_tile("walls", 0, 0, 7), grid:refresh(), grid:get_stats().search.active },
    { false, 0, "jps-plus-bounds" })
end)

test("a relative address is resolved once", function()
  reset()
  rawset(_G, "msg", { url = function(address) return "/level" .. address end })
  local grid = pathfinder.grid_from_tilemap("#map", { walls = "walls" })
  rawset(_G, "msg", nil)
  equal(grid:set_tile("walls", 2, 2, 1), true)
end)

test("bad options name their cause", function()
  for cause, options in pairs({
    ["name a layer"] = { walls = {} },
    ["no layer 'wals'"] = { walls = "wals" },
    ["no layer with that hash"] = { walkable = io.stdout },
    ["no option 'wall'"] = { wall = "walls" },
    ["a layer must be a name or a hash, not number"] = { walls = { 7, 8 } },
    ["true or a list of tiles"] = { walls = { walls = 7 } },
    ["a tile must be a whole number"] = { walkable = { ground = { 1.5 } } },
    ["each layer its costs by tile"] = { costs = { [5] = 3 } },
    ["cost of tile 5"] = { costs = { ground = { [5] = -1 } } },
    ["'cell_size' must be finite and above 0"] = { walls = "walls", cell_size = 0 },
    ["'origin' must have a finite x and y"] = { walls = "walls", origin = 3 },
  }) do
    raises(cause, level, options)
  end
end)

test("a tilemap that is missing, empty or too large is refused", function()
  local options = { walls = "walls" }
  reset()
  raises("could not be found", pathfinder.grid_from_tilemap, "/level#other", options)
  raises("address of a tilemap", pathfinder.grid_from_tilemap, options)
  reset({ get_bounds = function() return 2 ^ 31, 2 ^ 31, 1, 1 end })
  raises("has no tiles", pathfinder.grid_from_tilemap, URL, options)
  reset({ get_bounds = function() return 1, 1, 20000, 20000 end })
  raises("sides must be", pathfinder.grid_from_tilemap, URL, options)
  rawset(_G, "tilemap", nil)
  raises("tilemap.get_bounds", pathfinder.grid_from_tilemap, URL, options)
end)

test("a position that is not finite is not converted", function()
  local grid = level({ walls = "walls", cell_size = 16 })
  for _, method in ipairs({ "cell_to_tile", "tile_to_cell", "cell_to_world", "world_to_cell" }) do
    raises("finite", grid[method], grid, 0 / 0, 1)
    raises("finite", grid[method], grid, 1, math.huge)
  end
  raises("finite", grid.path_to_world, grid, { 1, 0 / 0 })
end)

test("its methods refuse what they cannot do", function()
  local grid = level({ walls = "walls" })
  raises("need the option cell_size", grid.cell_to_world, grid, 0, 0)
  raises("no tile (3, 0)", grid.set_tile, grid, "walls", 3, 0, 1)
  raises("a width or a height", grid.refresh, grid, 0, 0, -1)
  raises("not made from a tilemap", grid.refresh, pathfinder.new_grid({ width = 1, height = 1 }))
  reset({ get_tile = function() grid:destroy() return 1 end })
  raises("destroyed", grid.refresh, grid)
  raises("destroyed", grid.set_tile, grid, "walls", 2, 2, 1)
  equal(layers.walls[1][4], 0)
end)

check.finish()
