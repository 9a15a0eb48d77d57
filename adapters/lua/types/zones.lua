---@meta
-- luacheck: ignore 241
-- Scans of 3D levels, and the zones that they make. Z is up.

---@class pathfinder
local pathfinder = {}

---Returns nothing for a miss, or the x, y and z of the first point that the segment meets, and of the normal there.
---@alias pathfinder.Raycast fun(x1: number, y1: number, z1: number, x2: number, y2: number, z2: number): ...

---@class pathfinder.ScanOptions
---@field raycast? pathfinder.Raycast The engine's physics.
---@field triangles? number[] Instead of that: nine numbers for each. The box then holds them all by default.
---@field x? number The centre of the box to scan.
---@field y? number
---@field z? number
---@field width? number Along x; 50 by default.
---@field length? number Along y; 50 by default.
---@field height? number 20 by default.
---@field spacing? number 1 by default.
---@field max_slope? number In degrees; 45 by default.
---@field max_step? number 0.5 by default.
---@field headroom? number 1.8 by default.
---@field max_gap? number A narrower gap in the ground is stepped over; 0.5 by default.
---@field two_sided? boolean Whether raycast meets the backs of faces too, which halves the rays.

---@class pathfinder.Scan
local Scan = {}

---Begins to find where one can walk in a 3D level.
---@param options pathfinder.ScanOptions
---@return pathfinder.Scan scan
function pathfinder.new_scan(options) end

---@param rays? integer How many to cast at most; by default, all that are left.
---@return boolean finished
---@return number progress From 0 to 1.
function Scan:step(rays) end

---Adds a finished scan's nodes and links to a graph.
---@param graph pathfinder.World
---@return integer nodes
function Scan:add_to(graph) end

function Scan:destroy() end

---@class pathfinder.WallOptions
---@field wall_penalty? number What a unit of distance costs near a wall; 2 by default.
---@field wall_distance? number How far from a wall that holds; 2 by default.

---@class pathfinder.ZonePathOptions
---@field reach? number How far an end may be from its node; 5 by default.
---@field budget? integer Nodes to expand at most; 100,000 by default.
---@field time_limit? number In seconds; 5 by default.
---@field waypoint_spacing? number 0.5 by default; 0 leaves only the corners.
---@field simplify? boolean True by default.
---@field partial? boolean
---@field radius? number How far the path keeps from walls; 0 by default.
---@field smooth_id? integer From add_path_smoothing.

---@class pathfinder.Zone
local Zone = {}

---Finds a 3D graph's walls, and prices its links by them. It follows the graph's edits.
---@param graph pathfinder.World From new_graph or load. It has one zone at a time.
---@param walls? pathfinder.WallOptions
---@return pathfinder.Zone zone
function pathfinder.new_zone(graph, walls) end

---@param x1 number
---@param y1 number
---@param z1 number
---@param x2 number
---@param y2 number
---@param z2 number
---@param options? pathfinder.ZonePathOptions
---@return integer count
---@return integer status
---@return string status_text
---@return { x: number, y: number, z: number }[] waypoints
---@return number? cost With the wall penalty.
---@return number? length Along the waypoints.
function Zone:find_path(x1, y1, z1, x2, y2, z2, options) end

---Whether the straight line between the nearest nodes lies on the surface, and keeps the radius from walls.
---@param x1 number
---@param y1 number
---@param z1 number
---@param x2 number
---@param y2 number
---@param z2 number
---@param options? { radius?: number }
---@return boolean clear
function Zone:line_of_sight(x1, y1, z1, x2, y2, z2, options) end

---What is left out returns to its default.
---@param walls pathfinder.WallOptions
function Zone:set_walls(walls) end

---As the graph's add_node, with a height. Its other calls remove nodes and edit links.
---@param x number
---@param y number
---@param z number
---@return integer node
function Zone:add_node(x, y, z) end

---Gives nothing if there is no such node.
---@param node integer
---@return number? x
---@return number? y
---@return number? z
function Zone:get_node_position(node) end

---Makes a crowd whose agents have heights, and take the short cuts that find_path does.
---@return pathfinder.Crowd crowd
function Zone:new_crowd() end

---As a world's load_crowd.
---@param saved string
---@return pathfinder.Crowd crowd
function Zone:load_crowd(saved) end

---Takes the wall penalties off the graph's links.
function Zone:destroy() end
