---@meta
-- luacheck: ignore 241
-- Grids that are made from Defold's tilemap components.

---@class pathfinder
local pathfinder = {}

---A layer's name or hash, a list of them, or a table that gives each layer true or a list of its tiles that count.
---@alias pathfinder.Layers string|userdata|table

---@class pathfinder.TilemapOptions: pathfinder.GridRules
---@field walls? pathfinder.Layers A cell with such a tile is blocked.
---@field walkable? pathfinder.Layers A cell without such a tile is blocked.
---@field costs? table<string|userdata, table<integer, number>> By layer and tile. Of several, the largest counts.
---@field cell_size? number|pathfinder.Point A tile's size in the world. World positions need it.
---@field origin? pathfinder.Point Where the tilemap stands in the world; (0, 0) by default.
---@field search? string
---@field cache? string

---@class pathfinder.TilemapGrid: pathfinder.Grid
local TilemapGrid = {}

---Makes a grid from a tilemap component. Cell (0, 0) is the corner that tilemap.get_bounds gives.
---@param url any The component's address.
---@param options pathfinder.TilemapOptions
---@return pathfinder.TilemapGrid grid
function pathfinder.grid_from_tilemap(url, options) end

---Calls tilemap.set_tile, and updates that cell.
---@param layer string|userdata
---@param tile_x integer
---@param tile_y integer
---@param tile integer 0 clears it.
---@param ... any How the tile is turned, as tilemap.set_tile takes that.
---@return boolean changed Whether the cell is now different.
function TilemapGrid:set_tile(layer, tile_x, tile_y, tile, ...) end

---Reads a tile again, or a rectangle of tiles, or by default all.
---@param tile_x? integer
---@param tile_y? integer
---@param width? integer
---@param height? integer
---@return integer changed How many cells are now different.
function TilemapGrid:refresh(tile_x, tile_y, width, height) end

---The cell of a tile.
---@param tile_x integer
---@param tile_y integer
---@return integer x
---@return integer y
function TilemapGrid:tile_to_cell(tile_x, tile_y) end

---The tile that holds a position on the grid.
---@param x number
---@param y number
---@return integer tile_x
---@return integer tile_y
function TilemapGrid:cell_to_tile(x, y) end

---A whole x and y give the centre of that cell.
---@param x number
---@param y number
---@return number world_x
---@return number world_y
function TilemapGrid:cell_to_world(x, y) end

---It is not rounded, since every method of a grid takes the cell that holds a position.
---@param world_x number
---@param world_y number
---@return number x
---@return number y
function TilemapGrid:world_to_cell(world_x, world_y) end

---A new list with a path's points as world positions.
---@param path pathfinder.Point[]|number[]
---@return pathfinder.Point[] points
function TilemapGrid:path_to_world(path) end
