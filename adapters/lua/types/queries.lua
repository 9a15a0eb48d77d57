---@meta
-- luacheck: ignore 241
-- The queries that games ask for. Each is a method of a world, and a function for the graph of init.

---@class pathfinder
local pathfinder = {}

---@class pathfinder.World
local World = {}

---A world that can be flooded. The nodes of a mesh are its polygons.
---@class pathfinder.NodeWorld: pathfinder.World
local NodeWorld = {}

---@alias pathfinder.End { x: number, y: number, z?: number }|{ node: integer }
---@alias pathfinder.Target pathfinder.End|{ x: number, y: number, width: integer, height: integer }
---@alias pathfinder.BatchAnswer { status: integer, path: pathfinder.Waypoint[]|number[], cost: number? }
---@alias pathfinder.Reached { x: number, y: number, id: integer, cost: number, via: integer? }

---@class pathfinder.BatchOptions: pathfinder.PathOptions
---@field threads? integer One for each core by default.

---Finds the shortest path. Either end may instead be one table: {x =, y =} or {node =}.
---@param start_x number
---@param start_y number
---@param goal_x number
---@param goal_y number
---@param options? pathfinder.PathOptions
---@return integer path_length
---@return integer status
---@return string status_text
---@return pathfinder.Waypoint[]|number[] path
---@return number? cost
---@return boolean? approximate
---@overload fun(start: pathfinder.End, goal: pathfinder.Target, options?: pathfinder.PathOptions): integer, ...
function pathfinder.find_path(start_x, start_y, goal_x, goal_y, options) end

---Finds what the shortest path costs, without writing it out. The ends are as for find_path.
---@param start_x number
---@param start_y number
---@param goal_x number
---@param goal_y number
---@param options? pathfinder.PathOptions
---@return number? cost
---@return integer status
---@return string status_text
---@overload fun(start: pathfinder.End, goal: pathfinder.Target, options?: pathfinder.PathOptions): number?, ...
function pathfinder.find_cost(start_x, start_y, goal_x, goal_y, options) end

---Finds many paths at once, on several threads.
---@param trips pathfinder.Target[][] Each is a start and a goal.
---@param options? pathfinder.BatchOptions
---@return pathfinder.BatchAnswer[] answers
function pathfinder.find_paths(trips, options) end

---Makes a queue, which spreads queries over frames.
---@return pathfinder.Queue queue
function pathfinder.new_queue() end

---Finds the path to whichever goal is cheapest to reach, in one search.
---@param start_x number
---@param start_y number
---@param goals pathfinder.Target[]
---@param options? pathfinder.PathOptions
---@return integer path_length
---@return integer status
---@return string status_text
---@return pathfinder.Waypoint[]|number[] path
---@return number? cost
---@return integer? goal_index
---@overload fun(start: pathfinder.End, goals: pathfinder.Target[], options?: pathfinder.PathOptions): integer, ...
function pathfinder.find_nearest(start_x, start_y, goals, options) end

---Lists every node within a cost, the cheapest first.
---@param start_x number
---@param start_y number
---@param max_cost number
---@param options? pathfinder.PathOptions
---@return pathfinder.Reached[] nodes
---@return integer status
---@return string status_text
---@overload fun(start: pathfinder.End, max_cost: number, options?: pathfinder.PathOptions): pathfinder.Reached[], ...
function pathfinder.find_range(start_x, start_y, max_cost, options) end

---Makes a flow field, which leads nowhere until it is given goals.
---@return pathfinder.FlowField field
function pathfinder.new_flow_field() end

---@class pathfinder.NearestEdge
---@field from_node_id integer The lower id.
---@field to_node_id integer
---@field x number
---@field y number
---@field fraction number Of the way from the first node to the second.
---@field distance number

---Finds the nearest point of any edge.
---@param x number
---@param y number
---@param options? { reach?: number, filter?: pathfinder.Filter }
---@return pathfinder.NearestEdge? edge
function pathfinder.find_nearest_edge(x, y, options) end

---Finds the shortest path. Either end may instead be one table: {x =, y =} or {node =}. On a grid the goal
---may be a rectangle, {x =, y =, width =, height =}.
---@param start_x number
---@param start_y number
---@param goal_x number
---@param goal_y number
---@param options? pathfinder.PathOptions
---@return integer path_length
---@return integer status
---@return string status_text
---@return pathfinder.Waypoint[]|number[] path
---@return number? cost
---@return boolean? approximate
---@overload fun(self, start: pathfinder.End, goal: pathfinder.Target, options?: table): integer, ...
function World:find_path(start_x, start_y, goal_x, goal_y, options) end

---Finds what the shortest path costs, without writing it out. The ends are as for find_path.
---@param start_x number
---@param start_y number
---@param goal_x number
---@param goal_y number
---@param options? pathfinder.PathOptions
---@return number? cost
---@return integer status
---@return string status_text
---@overload fun(self, start: pathfinder.End, goal: pathfinder.Target, options?: table): number?, ...
function World:find_cost(start_x, start_y, goal_x, goal_y, options) end

---Finds many paths at once, on several threads.
---@param trips pathfinder.Target[][] Each is a start and a goal.
---@param options? pathfinder.BatchOptions
---@return pathfinder.BatchAnswer[] answers
function World:find_paths(trips, options) end

---Makes a queue, which spreads queries over frames.
---@return pathfinder.Queue queue
function World:new_queue() end

---Finds the path to whichever goal is cheapest to reach, in one search.
---@param start_x number
---@param start_y number
---@param goals pathfinder.Target[]
---@param options? pathfinder.PathOptions
---@return integer path_length
---@return integer status
---@return string status_text
---@return pathfinder.Waypoint[]|number[] path
---@return number? cost
---@return integer? goal_index
---@overload fun(self, start: pathfinder.End, goals: pathfinder.Target[], options?: table): integer, ...
function NodeWorld:find_nearest(start_x, start_y, goals, options) end

---Lists every node within a cost, the cheapest first.
---@param start_x number
---@param start_y number
---@param max_cost number
---@param options? pathfinder.PathOptions
---@return pathfinder.Reached[] nodes
---@return integer status
---@return string status_text
---@overload fun(self, start: pathfinder.End, max_cost: number, options?: table): pathfinder.Reached[], ...
function NodeWorld:find_range(start_x, start_y, max_cost, options) end

---Makes a flow field, which leads nowhere until it is given goals.
---@return pathfinder.FlowField field
function NodeWorld:new_flow_field() end

---@class pathfinder.FlowOptions: pathfinder.PathOptions
---@field max_cost? number How far from the goals the field reaches.

---@class pathfinder.FlowField
local FlowField = {}

---Makes it lead to the nearest of these goals, as the world is now.
---@param goals pathfinder.Target[]
---@param options? pathfinder.FlowOptions
---@return integer status
---@return string status_text
function FlowField:set_goals(goals, options) end

---The node to go to next; nil where there is no way. Where the field ends, that is the node itself.
---@param x number|pathfinder.End
---@param y? number
---@return number? next_x
---@return number next_y
---@return number cost From the place to the goal.
---@return integer? next_id A mesh has none: there it is the next turn of the path.
---@return integer? link_id If a link leads there.
---@return number? next_z In a world with heights.
function FlowField:read(x, y) end

---Repairs it after edits, or goes on building it if set_goals ran out of its budget.
---@param budget? pathfinder.Budget No limit by default.
---@return boolean current
function FlowField:update(budget) end

---Whether it leads to its latest goals, through the world as it is.
---@return boolean current
function FlowField:is_current() end

function FlowField:destroy() end

---@class pathfinder.QueueOptions: pathfinder.PathOptions
---@field priority? integer A higher one goes first; 0 by default.
---@field restart? boolean False gives ERROR_GRAPH_CHANGED when the world changes under the search.

---@class pathfinder.Queue
local Queue = {}

---The ends are as for find_path.
---@param start_x number
---@param start_y number
---@param goal_x number
---@param goal_y number
---@param options? pathfinder.QueueOptions
---@return integer? ticket
---@overload fun(self, start: pathfinder.End, goal: pathfinder.Target, options?: pathfinder.QueueOptions): integer?
function Queue:submit(start_x, start_y, goal_x, goal_y, options) end

---@param ticket integer
---@return boolean cancelled
function Queue:cancel(ticket) end

---@param budget? pathfinder.Budget 10,000 by default.
function Queue:update(budget) end

---Takes the oldest answer: `for ticket, status, path in queue.poll, queue do ... end`.
---@param options? { flat?: boolean, into?: table }
---@return integer? ticket
---@return integer status
---@return pathfinder.Waypoint[]|number[] path
---@return number? cost
---@return boolean stale The world has changed since the search.
function Queue:poll(options) end

---@return integer size Submitted, and neither polled nor cancelled.
function Queue:get_size() end

function Queue:destroy() end
