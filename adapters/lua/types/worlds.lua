---@meta
-- luacheck: ignore 241
-- Worlds as objects: what all kinds share, graphs, and grids.

---@class pathfinder
local pathfinder = {}

---@alias pathfinder.Tags integer|integer[] Each from 1 to 16. Their meaning is the game's.

---@class pathfinder.Filter
---@field exclude? pathfinder.Tags Ground with any of these is closed.
---@field weigh? table<integer, number> By tag: how many times as much such ground costs, from 1.

---@class pathfinder.LinkOptions
---@field tags? pathfinder.Tags
---@field crossing? "walk"|"instant"|"manual" An agent takes it at its speed, in no time, or at crowd:finish_link.

---@class pathfinder.PathOptions
---@field filter? pathfinder.Filter
---@field time_limit? number Seconds of searching, by the wall clock.
---@field smooth_id? integer From add_path_smoothing.
---@field max_path_length? integer The most nodes.
---@field budget? integer The most nodes to expand.
---@field snap? boolean Moves a blocked end to the nearest free place.
---@field reach? number How far an end may be moved, by snap or onto an edge.
---@field partial? boolean For an unreachable goal, gives the path that leads nearest to it.
---@field any_angle? boolean On a grid, pulls the path taut around corners.
---@field from_blocked? boolean On a grid, lets the path start in a blocked cell.
---@field size? integer On a grid, the cells that the unit covers each way, up to 16. The path's has the lowest x and y.
---@field within? number The path ends at the cheapest place no further than this from the goal, which may be blocked.
---@field radius? number On a mesh, the clearance for this query alone.
---@field flat? boolean Gives the path as x1, y1, x2, y2 and so on.
---@field into? table A table to reuse for the path.

---@class pathfinder.World
local World = {}

---Whether one can go straight between two positions.
---@param from_x number
---@param from_y number
---@param to_x number
---@param to_y number
---@param options? { filter?: pathfinder.Filter, radius?: number } Excluded ground is a wall. A radius needs a mesh.
---@return boolean clear
---@overload fun(self: pathfinder.World, from: pathfinder.Place, to: pathfinder.Place, options?: table): boolean
function World:line_of_sight(from_x, from_y, to_x, to_y, options) end

---Gives kind and components; for a graph, nodes and arcs; for a grid, width, height, free_cells, its rules and
---any links; for a mesh, polygons, area, chunks, obstacles, radius, chunk_size and needs_rebuild.
---@return table info
function World:get_info() end

---Swaps plugins and keeps the world.
---@param plugins table<string, string|table>
function World:use(plugins) end

---Finishes or advances preprocessing.
---@param budget? integer In expanded nodes; no limit by default.
---@param threads? integer 0 is one for each core; 1 by default.
---@return boolean complete
---@return number progress From 0 to 1.
function World:prepare(budget, threads) end

---For a loading screen: builds the indexes and labels that a first query would.
---@param more_nodes? integer On a graph, it also takes the memory that so many more nodes will.
---@return boolean done
function World:warm_up(more_nodes) end

---Statistics of the caches and the search.
---@param unit? { filter?: pathfinder.Filter, size?: integer } The search is described as it answers such a unit.
---@return pathfinder.Stats stats
function World:get_stats(unit) end

---The world with its finished preprocessing, for pathfinder.load.
---@return string bytes
function World:bake() end

---Which kind of world it is.
---@return string? kind "graph", "grid" or "mesh"; nil once it is destroyed.
function World:get_kind() end

---Frees the world now, instead of when it is collected.
function World:destroy() end

---It also has the module's node, edge, search and spatial index functions, as methods.
---@class pathfinder.Graph: pathfinder.NodeWorld
---@field [string] function

---@class pathfinder.GridRules
---@field diagonal? "both-free"|"one-free"|"always"|"never" Which of the cells beside a diagonal must be free.
---@field diagonal_cost? number The square root of 2 by default.

---@class pathfinder.GridOptions: pathfinder.GridRules
---@field width? integer
---@field height? integer
---@field rows? string[] From y = 0, with . or 0 for free and # or 1 for blocked.
---@field search? string
---@field cache? string

---@class pathfinder.Grid: pathfinder.NodeWorld
local Grid = {}

---Blocks or frees a cell, or a rectangle of cells.
---@param x integer
---@param y integer
---@param blocked? boolean True by default.
---@param width? integer
---@param height? integer
---@return boolean done
function Grid:set_blocked(x, y, blocked, width, height) end

---Overwrites a rectangle of cells.
---@param x integer
---@param y integer
---@param rows string[]
---@return boolean done
function Grid:set_rows(x, y, rows) end

---Sets what it costs to enter a cell, or each of a rectangle, as a factor of the move's length.
---@param x integer
---@param y integer
---@param cost number
---@param width? integer
---@param height? integer
---@return boolean done
function Grid:set_cost(x, y, cost, width, height) end

---Replaces the tags of a cell, or of each of a rectangle.
---@param x integer
---@param y integer
---@param tags? pathfinder.Tags
---@param width? integer
---@param height? integer
---@return boolean done
function Grid:set_tags(x, y, tags, width, height) end

---@param x integer
---@param y integer
---@return integer[] tags
function Grid:get_tags(x, y) end

---Joins two cells by stairs, a ladder or a teleport. A unit can take it while it fits at both ends.
---@param x1 integer
---@param y1 integer
---@param x2 integer
---@param y2 integer
---@param bidirectional? boolean True by default.
---@param cost? number Its length by default.
---@param options? pathfinder.LinkOptions
---@return integer? link_id
function Grid:add_link(x1, y1, x2, y2, bidirectional, cost, options) end

---Removes a link, by the id that add_link or a path gave.
---@param link_id integer
---@return boolean done
function Grid:remove_link(link_id) end

---Changes the rules for diagonal moves.
---@param rules pathfinder.GridRules
---@return boolean done
function Grid:set_rules(rules) end

---A cell outside the grid is blocked.
---@param x integer
---@param y integer
---@return boolean blocked
---@return number cost
function Grid:get_cell(x, y) end

---The grid's size in cells.
---@return integer width
---@return integer height
function Grid:get_size() end

---Makes a graph that is independent of the one of init, and has no limits.
---@param plugins? { graph?: string, search?: string, spatial?: string, cache?: string }
---@return pathfinder.Graph graph
function pathfinder.new_graph(plugins) end

---Makes a grid from a size, or from rows.
---@param options pathfinder.GridOptions
---@return pathfinder.Grid grid
function pathfinder.new_grid(options) end

---Opens a baked world. Raises an error, with the reason, for damaged bytes.
---@param bytes string
---@param search? string By default, the one that it was baked under.
---@return any world
function pathfinder.load(bytes, search) end

---@alias pathfinder.LayerNames string|string[] Each a layer, a property, PROPERTY=VALUE or tile=N[-M].

---@class pathfinder.OpenOptions: pathfinder.GridRules
---@field bytes? string The file's contents. The path then only names it, and nothing is read from disk.
---@field files? table<string, string> With bytes: those of the files that it needs, such as tilesets, by name.
---@field as? "graph"|"grid"|"mesh" The kind of world to make of the file.
---@field search? string A plugin, as NAME or NAME:OPTION=VALUE,...
---@field graph? string
---@field spatial? string
---@field cache? string
---@field heuristic? "auto"|"octile"|"euclidean"|"none"
---@field ties? "auto"|"recent"|"id"
---@field radius? number On a mesh, how far the agent keeps from walls.
---@field chunk_size? number
---@field y_scale? number
---@field resolution? number
---@field headroom? number On the mesh of a 3D level, as in pathfinder.new_level.
---@field max_step? number
---@field max_drop? number
---@field max_jump? number
---@field max_slope? number
---@field cell_size? number
---@field up? "y"|"z" Of an OBJ level; y by default.
---@field wall_penalty? number On a zone.
---@field wall_distance? number
---@field walls? pathfinder.LayerNames
---@field walkable? pathfinder.LayerNames
---@field costs? pathfinder.LayerNames Each may end in :COST.
---@field waypoints? pathfinder.LayerNames
---@field levels? string|string[] Of an LDtk project: each a level, a world or depth=N.
---@field units? "cells"|"pixels"
---@field max_world_memory? integer In MiB.

---Opens any file that the cairn tool reads, in the file's own coordinates. Raises an error with the tool's message.
---Defold's extension has no file readers; use pathfinder.load there.
---@param path string
---@param options? pathfinder.OpenOptions
---@return any world
function pathfinder.open(path, options) end
