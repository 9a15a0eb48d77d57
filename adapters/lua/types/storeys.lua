---@meta
-- luacheck: ignore 241
-- Meshes with storeys, built from the triangles of a 3D level. Z is up.

---@class pathfinder
local pathfinder = {}

---@class pathfinder.Mesh
local Mesh = {}

---@alias pathfinder.Place { x: number, y: number, z?: number }

---@class pathfinder.LevelOptions
---@field radius? number How far the agent's centre keeps from walls, ledges and obstacles.
---@field headroom? number The free height that it needs; 1.8 by default.
---@field max_step? number 0.5 by default.
---@field max_slope? number In degrees; 45 by default.
---@field cell_size? number Walls are found to within a cell. By default it suits the radius.
---@field chunk_size? number
---@field kept_radii? integer
---@field resolution? number
---@field search? string
---@field cache? string

---Creates an empty mesh with storeys. Its positions are given as tables or vectors, with z.
---@param options? pathfinder.LevelOptions
---@return pathfinder.Mesh mesh
function pathfinder.new_level(options) end

---Adds triangles to a mesh with storeys. They face the side from which their corners run anticlockwise.
---@param vertices number[]|pathfinder.Place[]|userdata x, y and z in turn; points; or a Defold buffer of `position`.
---@param indices? integer[] From 1, three for each triangle. Without them, each three vertices are one.
---@param options? { up?: "y"|"z" } With y up, (x, y, z) becomes (x, -z, y).
---@return integer? id For move and remove.
function Mesh:add_geometry(vertices, indices, options) end

---@class pathfinder.LedgeOptions
---@field max_drop? number The deepest fall from a ledge. Such a link is one-way.
---@field max_jump? number The widest gap between two floors within a step of each other. Such a link is two-way.
---@field spacing? number Between links along one ledge; the headroom by default.
---@field tags? pathfinder.Tags
---@field crossing? "walk"|"instant"|"manual"

---On a rebuilt mesh of triangles, adds links for drops and jumps. They show after the next rebuild.
---@param options pathfinder.LedgeOptions
---@return integer[]? ids
function Mesh:add_ledge_links(options) end
