---@meta
-- luacheck: ignore 241
-- Navigation meshes: as objects, and through the original extension's navmesh functions.

---@class pathfinder
local pathfinder = {}

---@class pathfinder.Shape
---@field polygon? table A list of points, or of x and y in turn. Convex or not, in either winding.
---@field holes? table[] A polygon's holes, each a list like it.
---@field box? number[] Two opposite corners: x1, y1, x2, y2.
---@field circle? number[] x, y and the radius.
---@field wall? number[] Its ends: x1, y1, x2, y2. It blocks even with no thickness.
---@field thickness? number A wall's.
---@field z? number On a mesh with storeys: the height of its base; 0 by default.
---@field height? number There: how far it reaches above that.

---@class pathfinder.MeshOptions
---@field radius? number How far the agent's centre keeps from obstacles and outlines.
---@field chunk_size? number By default the first rebuild chooses one.
---@field kept_radii? integer For how many other radii of queries a mesh is kept, up to 64; 4 by default.
---@field y_scale? number For an isometric view: how long a unit of ground is along the y axis.
---@field resolution? number What corners are rounded to; 1/4096 by default.
---@field search? string
---@field cache? string

---@class pathfinder.Mesh: pathfinder.NodeWorld
local Mesh = {}

---Creates an empty mesh. Edits take effect at its next rebuild.
---@param options? pathfinder.MeshOptions
---@return pathfinder.Mesh mesh
function pathfinder.new_mesh(options) end

---Adds walkable ground. With no outline, every chunk that exists is walkable.
---@param shape pathfinder.Shape
---@return boolean done
function Mesh:add_outline(shape) end

---Adds walkable ground from three points each.
---@param buffer userdata|number[] A Defold buffer with a float32 stream `position`; elsewhere, x and y in turn.
---@return boolean done
function Mesh:add_triangles(buffer) end

---Adds the free cells of a grid as walkable ground.
---@param rows string[] From y = 0, with . or 0 for free, and # or 1 for blocked.
---@param cell_size? number
---@return boolean done
function Mesh:add_cells(rows, cell_size) end

---Removes all outlines, triangles and cells.
---@return boolean done
function Mesh:clear_outlines() end

---On a mesh without outlines, creates the chunks under a box.
---@param low_x number
---@param low_y number
---@param high_x number
---@param high_y number
---@return boolean done
function Mesh:add_region(low_x, low_y, high_x, high_y) end

---On a mesh without outlines, creates the chunk that begins x and y chunk sizes from the origin.
---@param x integer
---@param y integer
---@return boolean done
function Mesh:add_chunk(x, y) end

---Adds an obstacle that can be moved, reshaped and removed.
---@param shape pathfinder.Shape
---@return integer? id
function Mesh:add_obstacle(shape) end

---Adds an obstacle that is merged into the ground once, and cannot be changed.
---@param shape pathfinder.Shape
---@return boolean done
function Mesh:add_permanent_obstacle(shape) end

---Adds ground on which each unit of distance costs `cost`.
---@param shape pathfinder.Shape
---@param cost number
---@param options? { tags?: pathfinder.Tags } For filters to close or weigh.
---@return integer? id
function Mesh:add_area(shape, cost, options) end

---Adds a door or a teleport.
---@param from_x number
---@param from_y number
---@param to_x number
---@param to_y number
---@param bidirectional? boolean True by default.
---@param cost? number By default, the distance.
---@param options? pathfinder.LinkOptions
---@return integer? id
---@overload fun(self: pathfinder.Mesh, from: pathfinder.Place, to: pathfinder.Place, ...: any): integer?
function Mesh:add_link(from_x, from_y, to_x, to_y, bidirectional, cost, options) end

---Puts the centre of the bounding box of an obstacle, an area, a link or a part of a level there.
---@param id integer
---@param x number
---@param y number
---@return boolean done
---@overload fun(self: pathfinder.Mesh, id: integer, centre: pathfinder.Place): boolean
function Mesh:move(id, x, y) end

---Gives an obstacle or an area another shape.
---@param id integer
---@param shape pathfinder.Shape
---@return boolean done
function Mesh:reshape(id, shape) end

---Removes an obstacle, an area, a link or a part of a level.
---@param id integer
---@return boolean done
function Mesh:remove(id) end

---Redoes the chunks that edits have touched.
---@param budget? integer The most chunks. A crowded one counts as several.
---@param options? { threads?: integer } On a mesh with storeys: 1 by default, and 0 for one on each core.
---@return boolean complete
---@return table[] changed The x and y of each chunk that changed.
function Mesh:rebuild(budget, options) end

---For progress: how many chunks await a rebuild. Nil until one has laid them out.
---@return integer? count
function Mesh:chunks_to_rebuild() end

---Whether a position is on the mesh.
---@param x number
---@param y number
---@return boolean walkable
---@overload fun(self: pathfinder.Mesh, point: pathfinder.Place): boolean
function Mesh:is_walkable(x, y) end

---Whether a path leads from one position to another.
---@param from_x number
---@param from_y number
---@param to_x number
---@param to_y number
---@return boolean reachable
---@overload fun(self: pathfinder.Mesh, from: pathfinder.Place, to: pathfinder.Place): boolean
function Mesh:is_reachable(from_x, from_y, to_x, to_y) end

---The polygon under a position. Its number lasts until the next rebuild.
---@param x number
---@param y number
---@return integer? number
---@return number? centre_x
---@return number? centre_y
---@return number? cost
---@return integer[]? tags If it has any.
---@return number? centre_z On a mesh with storeys.
---@overload fun(self: pathfinder.Mesh, point: pathfinder.Place): integer?, ...
function Mesh:polygon_at(x, y) end

---The nearest position on the mesh.
---@param x number
---@param y number
---@param reach? number
---@return number? x
---@return number? y
---@return number? z On a mesh with storeys.
---@overload fun(self: pathfinder.Mesh, point: pathfinder.Place, reach?: number): number?, number?, number?
function Mesh:nearest_point(x, y, reach) end

---A position, uniform by area and the same for the same seed.
---@param seed integer
---@param from_x? number With from_y: among the positions that can be reached from there.
---@param from_y? number
---@return number? x
---@return number? y
---@return number? z On a mesh with storeys.
---@overload fun(self: pathfinder.Mesh, seed: integer, from: pathfinder.Place): number?, number?, number?
function Mesh:random_point(seed, from_x, from_y) end

---How far one gets in a straight line. Nil if the start is off the mesh.
---@param from_x number
---@param from_y number
---@param to_x number
---@param to_y number
---@return number? x
---@return number? y
---@return boolean? blocked
---@return number? normal_x
---@return number? normal_y
---@return number? z On a mesh with storeys.
---@overload fun(self: pathfinder.Mesh, from: pathfinder.Place, to: pathfinder.Place): number?, ...
function Mesh:raycast(from_x, from_y, to_x, to_y) end

---For drawing: each edge once, with start_position, end_position and wall.
---@return table[] edges
function Mesh:get_edges() end

---Changes for how many other radii of queries a mesh is kept.
---@param count integer From 1 to 64.
---@return boolean done
function Mesh:keep_radii(count) end

---A mesh with the same shapes and ids, which takes memory only for what comes to differ.
---@return pathfinder.Mesh mesh
function Mesh:copy() end

---Creates a navmesh. Only the two cache sizes have an effect; the rest sizes itself. A script that passes no ids to
---the other functions gives max_edges_per_cell as the second argument, and the rest after it.
---@param max_cells integer
---@param pool_block_size integer
---@param cache_size integer
---@param max_cache_path_length integer
---@param min_cell_size? number
---@param max_cell_size? number
---@param max_grid_dim? integer
---@param debug? boolean
---@return integer navmesh_id
---@overload fun(cells: integer, edges: integer, pool: integer, cache_size: integer, cache_length: integer, ...: any)
function pathfinder.navmesh_init(max_cells, pool_block_size, cache_size, max_cache_path_length,
    min_cell_size, max_cell_size, max_grid_dim, debug) end

---Frees a navmesh.
---@param navmesh_id integer
function pathfinder.navmesh_remove(navmesh_id) end

---Frees every navmesh.
function pathfinder.navmesh_shutdown() end

---Replaces the triangles. Of three components, x and z are used.
---@param navmesh_id integer
---@param buffer userdata|number[] A Defold buffer with a float32 stream `position`; elsewhere, x and y in turn.
---@overload fun(buffer: userdata|number[])
function pathfinder.navmesh_set_buffer(navmesh_id, buffer) end

---Has no effect, since paths are exact.
---@param navmesh_id integer
---@param portal_vertex_tolerance number
---@param portal_collapse_threshold number
---@param waypoint_duplicate_tolerance number
---@overload fun(vertex_tolerance: number, collapse_threshold: number, duplicate_tolerance: number)
function pathfinder.navmesh_set_funnel(navmesh_id, portal_vertex_tolerance,
    portal_collapse_threshold, waypoint_duplicate_tolerance) end

---Finds the shortest path that keeps the agent's radius from every wall.
---@param navmesh_id integer
---@param start_x number
---@param start_y number
---@param goal_x number
---@param goal_y number
---@param max_path_length integer The most points.
---@param agent_radius? number
---@param enable_fallback? boolean Moves an end that is off the mesh to the nearest point on it.
---@return integer path_length
---@return integer status
---@return string status_text
---@return pathfinder.Waypoint[] path
---@overload fun(x1: number, y1: number, x2: number, y2: number, max_path_length: integer, ...: any): integer, ...
function pathfinder.navmesh_find_path(navmesh_id, start_x, start_y, goal_x, goal_y,
    max_path_length, agent_radius, enable_fallback) end

---The triangle under a position, counted from 0, or INVALID_ID.
---@param navmesh_id integer
---@param x number
---@param y number
---@return integer cell_id
---@return number centre_x
---@return number centre_y
---@overload fun(x: number, y: number): integer, number, number
function pathfinder.navmesh_cell_at_position(navmesh_id, x, y) end

---The seams between chunks, as get_spatial_index gives its lines.
---@param navmesh_id integer
---@return table lines
---@overload fun(): table
function pathfinder.navmesh_get_spatial_index(navmesh_id) end

---As get_stats, for queries without a radius.
---@param navmesh_id integer
---@return table stats
---@overload fun(): table
function pathfinder.navmesh_get_stats(navmesh_id) end
