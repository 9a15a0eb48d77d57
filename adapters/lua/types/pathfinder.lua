---@meta pathfinder
-- Annotations for the Lua language server. Add this folder to `workspace.library`.

---@class pathfinder
local pathfinder = {}

---@class pathfinder.Point
---@field x number
---@field y number

---@class pathfinder.Vector3: pathfinder.Point
---@field z number

---@class pathfinder.Waypoint: pathfinder.Point
---@field id? integer Absent from smoothed paths.
---@field link? integer The id of the link that leads from it to the next point.

---@class pathfinder.Edge
---@field from_node_id integer
---@field to_node_id integer
---@field bidirectional? boolean True by default.
---@field cost? number By default the distance, which follows the nodes when they move.
---@field tags? pathfinder.Tags

---@class pathfinder.Smoothing
---@field style integer One of PathSmoothStyle.
---@field bezier_sample_segment? integer Points for each segment or curve; 8 by default.
---@field bezier_control_point_offset? number For BEZIER_CUBIC; 0.4 by default.
---@field bezier_curve_radius? number For BEZIER_QUADRATIC, from 0 to 1; 0.8 by default.
---@field bezier_adaptive_tightness? number From 0 to 1; 0.5 by default.
---@field bezier_adaptive_roundness? number From 0 to 1; 0.5 by default.
---@field bezier_adaptive_max_corner_distance? number 50 by default.
---@field bezier_arc_radius? number For CIRCULAR_ARC; 60 by default.

---@class pathfinder.Line
---@field start_position pathfinder.Vector3
---@field end_position pathfinder.Vector3

---@class pathfinder.Stats
---@field path_cache table<string, integer> cache_entries, cache_capacity, cache_hit_rate, hit_count, miss_count.
---@field distance_cache table<string, integer> current_size, hit_count, miss_count, hit_rate.
---@field spatial_index table<string, number> cell_count, edge_count, avg_edges_per_cell, max_edges_per_cell.
---@field plugins table<string, string> The plugin in use, by interface.
---@field search { active: string, reason?: string, table_bytes: integer } Which search answers, and why.

---The id that a failed add_node returns.
pathfinder.INVALID_ID = 4294967295

---How a search ended. Negative statuses are failures.
pathfinder.PathStatus = {
  SUCCESS = 0,
  SUCCESS_START_FALLBACK = 1,
  SUCCESS_GOAL_FALLBACK = 2,
  IN_PROGRESS = 3,
  PARTIAL_PATH = 4,
  ERROR_NO_PATH = -1,
  ERROR_START_NODE_INVALID = -2,
  ERROR_GOAL_NODE_INVALID = -3,
  ERROR_NODE_FULL = -4,
  ERROR_EDGE_FULL = -5,
  ERROR_HEAP_FULL = -6,
  ERROR_PATH_TOO_LONG = -7,
  ERROR_GRAPH_CHANGED = -8,
  ERROR_NO_PROJECTION = -9,
  ERROR_VIRTUAL_NODE_FAILED = -10,
  ERROR_GRAPH_CHANGED_TOO_OFTEN = -11,
  ERROR_START_GOAL_NODE_SAME = -12,
  ERROR_START_NOT_IN_CELL = -13,
  ERROR_GOAL_NOT_IN_CELL = -14,
  ERROR_INVALID_ARGUMENT = -15,
  ERROR_BUDGET_SPENT = -16,
  ERROR_UNKNOWN_PLUGIN = -17,
  ERROR_UNSUITABLE_PLUGIN = -18,
  ERROR_BAD_FILE = -19,
  ERROR_TIME_SPENT = -20,
}

---The smoothing styles.
pathfinder.PathSmoothStyle = {
  NONE = 0,
  CATMULL_ROM = 1,
  BEZIER_CUBIC = 2,
  BEZIER_QUADRATIC = 3,
  BEZIER_ADAPTIVE = 4,
  CIRCULAR_ARC = 5,
}

---Starts an empty graph, in place of any earlier one.
---@param max_nodes integer Raised to 32 if it is less. It is also the number of paths cached.
---@param max_gameobject_nodes integer|nil How many nodes may follow game objects; 0 for nil.
---@param max_edges_per_node integer Outgoing edges.
---@param heap_pool_block_size integer Any size works: the open list grows as needed.
---@param max_cache_path_length integer Paths with more nodes are not cached.
function pathfinder.init(max_nodes, max_gameobject_nodes, max_edges_per_node, heap_pool_block_size,
                         max_cache_path_length) end

---Frees the graph and ends all tracking. Smoothing configurations stay.
function pathfinder.shutdown() end

---The frame step, for hosts without an extension update: follows game objects and advances preprocessing.
---@param dt number Seconds.
function pathfinder.update(dt) end

---Work, in expanded nodes, or time by the wall clock.
---@alias pathfinder.Budget integer|{ms: number}

---What the frame step may spend on preprocessing, for all worlds together.
---@param budget pathfinder.Budget At first 10,000.
function pathfinder.set_frame_budget(budget) end

---Adds a node with the lowest free id.
---@param x number
---@param y number
---@return integer node_id INVALID_ID if it was refused.
function pathfinder.add_node(x, y) end

---Adds as many of the nodes as fit.
---@param positions pathfinder.Point[]
---@return integer[] node_ids
function pathfinder.add_nodes(positions) end

---Removes a node with its edges.
---@param node_id integer
function pathfinder.remove_node(node_id) end

---Moves a node. Edges without a cost of their own follow.
---@param node_id integer
---@param x number
---@param y number
function pathfinder.move_node(node_id, x, y) end

---Raises an error if there is no such node.
---@param node_id integer
---@return pathfinder.Point position
function pathfinder.get_node_position(node_id) end

---Lists a node's outgoing edges and then, if asked, its incoming ones.
---@param node_id integer
---@param bidirectional? boolean False leaves out two-way edges.
---@param include_incoming? boolean
---@return pathfinder.Edge[] edges
function pathfinder.get_node_edges(node_id, bidirectional, include_incoming) end

---Joins two nodes.
---@param from_node_id integer
---@param to_node_id integer
---@param bidirectional? boolean True by default.
---@param cost? number By default the distance.
function pathfinder.add_edge(from_node_id, to_node_id, bidirectional, cost) end

---Adds several edges.
---@param edges pathfinder.Edge[]
function pathfinder.add_edges(edges) end

---Removes the first edge from one node to the other.
---@param from_node_id integer
---@param to_node_id integer
---@param bidirectional? boolean True also removes the edge back. False by default.
function pathfinder.remove_edge(from_node_id, to_node_id, bidirectional) end

---Reprices the edges between two nodes.
---@param from_node_id integer
---@param to_node_id integer
---@param bidirectional? boolean True by default.
---@param cost? number By default the distance.
function pathfinder.set_edge_cost(from_node_id, to_node_id, bidirectional, cost) end

---Replaces the tags of the edges between two nodes.
---@param from_node_id integer
---@param to_node_id integer
---@param bidirectional? boolean True by default.
---@param tags? pathfinder.Tags
function pathfinder.set_edge_tags(from_node_id, to_node_id, bidirectional, tags) end

---Finds the shortest path between two nodes.
---@param start_node_id integer
---@param goal_node_id integer
---@param max_path_length integer The most nodes; negative for no limit.
---@param smooth_id? integer
---@param options? pathfinder.PathOptions
---@return integer path_length
---@return integer status
---@return string status_text
---@return pathfinder.Waypoint[] path
function pathfinder.find_node_to_node(start_node_id, goal_node_id, max_path_length, smooth_id, options) end

---Finds the shortest path from the point of the graph nearest a position, to a node.
---@param x number
---@param y number
---@param goal_node_id integer
---@param max_path_length integer The most nodes; negative for no limit.
---@param smooth_id? integer
---@param options? pathfinder.PathOptions
---@return integer path_length
---@return integer status
---@return string status_text
---@return pathfinder.Vector3 entry_point
---@return pathfinder.Waypoint[] path
function pathfinder.find_projected_to_node(x, y, goal_node_id, max_path_length, smooth_id, options) end

---Finds the shortest path from a node to the point of the graph nearest a position.
---@param start_node_id integer
---@param x number
---@param y number
---@param max_path_length integer The most nodes; negative for no limit.
---@param smooth_id? integer
---@param options? pathfinder.PathOptions
---@return integer path_length
---@return integer status
---@return string status_text
---@return pathfinder.Vector3 exit_point
---@return pathfinder.Waypoint[] path
function pathfinder.find_node_to_projected(start_node_id, x, y, max_path_length, smooth_id, options) end

---Finds the shortest path between the points of the graph nearest two positions.
---@param start_x number
---@param start_y number
---@param target_x number
---@param target_y number
---@param max_path_length integer The most nodes; negative for no limit.
---@param smooth_id? integer
---@param options? pathfinder.PathOptions
---@return integer path_length
---@return integer status
---@return string status_text
---@return pathfinder.Vector3 entry_point
---@return pathfinder.Vector3 exit_point
---@return pathfinder.Waypoint[] path
function pathfinder.find_projected_to_projected(start_x, start_y, target_x, target_y, max_path_length, smooth_id, options) end

---Adds one of at most 64 smoothing configurations.
---@param config pathfinder.Smoothing
---@return integer smooth_id 0 if there is no room.
function pathfinder.add_path_smoothing(config) end

---Replaces a whole smoothing configuration.
---@param smooth_id integer
---@param config pathfinder.Smoothing
function pathfinder.update_path_smoothing(smooth_id, config) end

---Smooths any list of points.
---@param smooth_id integer
---@param waypoints pathfinder.Point[]
---@return integer smoothed_length
---@return pathfinder.Point[] smoothed_path
function pathfinder.smooth_path(smooth_id, waypoints) end

---Adds a node that follows a game object.
---@param game_object any Its url or id.
---@param use_world_position? boolean
---@return integer node_id
function pathfinder.add_gameobject_node(game_object, use_world_position) end

---Adds several nodes that follow game objects.
---@param game_objects any[][] Each is { game_object, use_world_position }.
---@return integer[] node_ids
function pathfinder.add_gameobject_nodes(game_objects) end

---Makes an existing node follow a game object from the next update.
---@param node_id integer
---@param game_object any Its url or id.
---@param use_world_position? boolean
function pathfinder.convert_gameobject_node(node_id, game_object, use_world_position) end

---Ends a node's tracking, and removes it.
---@param node_id integer
function pathfinder.remove_gameobject_node(node_id) end

---Stops a node from following its game object for now.
---@param node_id integer
function pathfinder.pause_gameobject_node(node_id) end

---Lets a paused node follow its game object again.
---@param node_id integer
function pathfinder.resume_gameobject_node(node_id) end

---Switches the following of all game objects on or off.
---@param enabled boolean
function pathfinder.gameobject_update(enabled) end

---Sets how often game objects are followed.
---@param frequency number In hertz; 0 for every frame.
function pathfinder.set_update_frequency(frequency) end

---Speeds up projected searches with a grid, which the next one builds.
---@param max_grid_size integer The most cells along a side.
---@param min_cell_size number
---@param max_cell_size number
---@param max_cell_search_radius integer Where the search starts looking. It always finds the nearest edge.
function pathfinder.set_spatial_index(max_grid_size, min_cell_size, max_cell_size, max_cell_search_radius) end

---The lines of the spatial grid, for drawing.
---@return { vertical: pathfinder.Line[], horizontal: pathfinder.Line[] } grid
function pathfinder.get_spatial_index() end

---Whether a spatial index has been chosen and built.
---@return boolean is_initialized
function pathfinder.spatial_index_initialized() end

---Statistics of the caches, the spatial index and the plugins.
---@param unit? { filter?: pathfinder.Filter } The search is described as it answers such a unit.
---@return pathfinder.Stats stats
function pathfinder.get_stats(unit) end

---The names of the plugins, by interface.
---@return table<string, string[]> names
function pathfinder.plugins() end

---Swaps plugins and keeps the graph. A refusal raises an error and swaps none.
---@param plugins table<string, string|table> As { search = "astar", cache = { "lru", capacity = 100 } }.
function pathfinder.use(plugins) end

---Finishes or advances preprocessing.
---@param budget? integer In expanded nodes; no limit by default.
---@param threads? integer 0 is one for each core; 1 by default.
---@return boolean complete
---@return number progress From 0 to 1.
function pathfinder.prepare(budget, threads) end

---For a loading screen: builds the indexes and labels that a first query would.
---@param more_nodes? integer On a graph, it also takes the memory that so many more nodes will.
---@return boolean done
function pathfinder.warm_up(more_nodes) end

return pathfinder
