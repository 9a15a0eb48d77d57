---@meta
-- luacheck: ignore 241
-- Agents, and what they believe of a mesh.

---@class pathfinder
local pathfinder = {}

---@class pathfinder.World
local World = {}

---@class pathfinder.Mesh
local Mesh = {}

---@class pathfinder.AgentOptions
---@field speed? number Distance for each second; 1 by default.
---@field stop_distance? number It arrives when the way that is left is no longer than this.
---@field smooth_id? integer From add_path_smoothing; 0 for none.
---@field any_angle? boolean On a grid, pulls the path taut around corners.
---@field filter? pathfinder.Filter
---@field size? integer On a grid, the cells that it covers each way. It stands in the one with the lowest x and y.
---@field belief? pathfinder.Belief|false On a mesh, it walks by this instead of by the truth.
---@field scanner? pathfinder.Scanner|false What it adds to its belief in every update.
---@field radius? number Above 0, it keeps clear of walls and of others that have one. The options below need one.
---@field acceleration? number The most by which it changes its own velocity in a second; no limit by default.
---@field priority? number It gives way to those with a higher one; 0 by default.
---@field hold? boolean Unless it is walking, it gives way to nobody.
---@field groups? pathfinder.Tags The avoidance groups that it is in; 1 by default.
---@field avoids? pathfinder.Tags All by default. Two avoid each other if each is in a group that the other avoids.

---@class pathfinder.NewAgentOptions: pathfinder.AgentOptions
---@field z? number Where the world has heights.

---@class pathfinder.Goal
---@field x? number
---@field y? number
---@field z? number Where the world has heights.
---@field node? integer Followed when it moves.
---@field agent? integer Followed when it moves.
---@field snap? boolean A goal that is blocked or cut off is met at the nearest place that can be reached.
---@field keep? boolean It sets out again after arriving, whenever the goal moves off.
---@field within? number It stops at the cheapest place no further than this from the goal, which may be blocked.
---@field width? integer On a grid, the goal is a rectangle of cells whose lowest x and y it gives.
---@field height? integer

---@class pathfinder.Crowd
local Crowd = {}

---Makes a crowd of agents on the graph of init.
---@return pathfinder.Crowd crowd
function pathfinder.new_crowd() end

---Makes a crowd of agents in this world.
---@return pathfinder.Crowd crowd
function World:new_crowd() end

---Loads a saved crowd onto the graph of init. Damaged bytes, or those of another world, raise an error.
---@param saved string From a crowd's save.
---@return pathfinder.Crowd crowd
function pathfinder.load_crowd(saved) end

---A crowd with the same ids, which goes on bit for bit as the saved one would. Damaged bytes, or those of another
---world, raise an error.
---@param saved string From a crowd's save.
---@return pathfinder.Crowd crowd
function World:load_crowd(saved) end

---All of its state, with its agents' beliefs. A scanner written in Lua raises an error.
---@return string saved
function Crowd:save() end

---@param avoidance string|table A plugin's name, or a table of its name and options.
function Crowd:use_avoidance(avoidance) end

---@param x number
---@param y number
---@param options? pathfinder.NewAgentOptions
---@return integer agent Nil if it is refused.
function Crowd:add(x, y, options) end

---Changes the options that are named.
---@param agent integer
---@param options pathfinder.AgentOptions
---@return boolean done
function Crowd:configure(agent, options) end

---@param agent integer
---@return boolean done
function Crowd:remove(agent) end

---Puts an agent somewhere else at once. It keeps its goal.
---@param agent integer
---@param x number
---@param y number
---@param z? number Where the world has heights; by default it keeps its own.
---@return boolean done
function Crowd:place(agent, x, y, z) end

---Turns an agent, and so its scanner, until it next walks.
---@param agent integer
---@param heading_x number
---@param heading_y number
---@return boolean done
function Crowd:face(agent, heading_x, heading_y) end

---@param agent integer
---@param goal pathfinder.Goal|number A goal, or the x of a position.
---@param y? number
---@return boolean done
function Crowd:set_goal(agent, goal, y) end

---One order for several agents, each of which gets its own place near the goal.
---@param agents integer[]
---@param goal pathfinder.Goal|number A goal, or the x of a position.
---@param y? number
---@return boolean done
function Crowd:set_group_goal(agents, goal, y) end

---Drives an agent that has a radius, on a grid or a mesh, until `stop` or its next goal.
---@param agent integer
---@param velocity_x number
---@param velocity_y number
---@return boolean done
function Crowd:set_velocity(agent, velocity_x, velocity_y) end

---Drops an agent's goal.
---@param agent integer
---@return boolean done
function Crowd:stop(agent) end

---Puts an agent that waits at a manual link at the far end.
---@param agent integer
---@return boolean done
function Crowd:finish_link(agent) end

---The manual link at which an agent waits, and where that leads.
---@param agent integer
---@return integer? link_id
---@return number exit_x
---@return number exit_y
---@return number? exit_z In a world with heights.
function Crowd:get_link(agent) end

---@param budget pathfinder.Budget For one update; at first 10,000.
---@return boolean done
function Crowd:set_budget(budget) end

---Every agent looks, plans if it must, and walks.
---@param dt number
function Crowd:update(dt) end

---Takes the oldest event: `for agent, event in crowd.poll, crowd do ... end`.
---@return integer? agent
---@return "arrived"|"replanned"|"blocked"|"unreachable"|"link_entered"|"link_left"|"stuck" event
---@return integer? link_id That it entered or left.
function Crowd:poll() end

---@param agent integer
---@return number x Nil for a stale id.
---@return number y
---@return number heading_x
---@return number heading_y
---@return number? z Where the world has heights.
function Crowd:get_position(agent) end

---The id, x and y of every agent in one flat list, with z where the world has heights.
---@param into? number[] A list to fill, so that no garbage is made.
---@return number[] positions
---@return integer count Of agents.
---@return integer stride The numbers for each: 3, or 4 with heights.
function Crowd:get_positions(into) end

---On the ground, in the latest update.
---@param agent integer
---@return number velocity_x Nil for a stale id.
---@return number velocity_y
function Crowd:get_velocity(agent) end

---On a grid, the cell that an agent is in. On a graph, the nearer end of its edge. On a mesh, nil.
---@param agent integer
---@return integer? node
function Crowd:get_node(agent) end

---@param agent integer
---@return pathfinder.Belief? belief
function Crowd:get_belief(agent) end

---@return integer[] agents
function Crowd:get_agents() end

---The agents whose positions are within a distance, the nearest first.
---@param x number
---@param y number
---@param distance number
---@param z? number Where the world has heights; 0 by default.
---@return integer[] agents
function Crowd:find_near(x, y, distance, z) end

---@param agent integer
---@return "idle"|"planning"|"walking"|"arrived"|"unreachable" state Nil for a stale id.
---@return number distance_left
---@return number travelled
function Crowd:get_state(agent) end

---An agent's way from where it stands; empty unless it is walking. A point from which a link leads has its `link`.
---@param agent integer
---@return pathfinder.Waypoint[] path
function Crowd:get_path(agent) end

---Each corner that an agent passed in the latest update, and where it came to stand.
---@param agent integer
---@return pathfinder.Waypoint[] stride
function Crowd:get_stride(agent) end

---@return { agents: integer, waiting: integer, work: integer } stats
function Crowd:get_stats() end

function Crowd:destroy() end

---The removable obstacles that come within a distance, by id; on a belief, as remembered. Edits count at once.
---@param x number
---@param y number
---@param radius? number No limit by default.
---@return integer[] ids
function Mesh:find_obstacles(x, y, radius) end

---An obstacle's outer ring; on a belief, as it is remembered.
---@param id integer
---@return pathfinder.Waypoint[]? contour
function Mesh:get_contour(id) end

---@class pathfinder.HolderOptions
---@field period? number Seconds between rebuilds; 0, the default, rebuilds in every update.
---@field before_rebuild? fun() Edits made here are part of the rebuild.
---@field rebuilt? fun(chunks: pathfinder.Waypoint[]) Only if a chunk changed.

---Says how `update` treats this mesh or belief.
---@param options pathfinder.HolderOptions
function Mesh:hold(options) end

---Lets time pass, and rebuilds if that is due. A crowd does this for its agents' beliefs.
---@param dt number
function Mesh:update(dt) end

---@class pathfinder.BeliefOptions
---@field informed? boolean It begins by knowing every obstacle, rather than none.
---@field unseen_closed? boolean Chunks that no scanner has covered cannot be walked.
---@field radius? number By default the scene's.

---A mesh that answers every query, but changes only by the methods below.
---@class pathfinder.Belief: pathfinder.Mesh
local Belief = {}

---Makes the mesh of one agent or team, with this one as the truth.
---@param options? pathfinder.BeliefOptions
---@return pathfinder.Belief belief
function Mesh:new_belief(options) end

---Comes to hold an obstacle as it is now, or to lack it if it is gone.
---@param id integer
---@return boolean done
function Belief:learn(id) end

---@param id integer
---@return boolean done
function Belief:forget(id) end

---Whether it holds an obstacle as it is now.
---@param id integer
---@return boolean known
function Belief:knows(id) end

---Learns what is in view, and forgets what should be but is not.
---@param scanner pathfinder.Scanner
---@param x number
---@param y number
---@param heading_x? number
---@param heading_y? number
---@return boolean done
function Belief:look(scanner, x, y, heading_x, heading_y) end

---@alias pathfinder.Eye { x: number, y: number, heading_x: number, heading_y: number }

---@class pathfinder.OwnScanner
---@field region fun(eye: pathfinder.Eye): number, number, number, number Low x and y, then high x and y.
---@field is_visible fun(eye: pathfinder.Eye, contour: pathfinder.Waypoint[], id: integer): boolean
---@field find_seen? fun(eye: pathfinder.Eye): integer[] By default, what is visible in the region.

---@class pathfinder.Scanner
local Scanner = {}

---Makes a scanner from a plugin, such as {"cone", range = 200}, or from functions of your own.
---@param scanner string|{ [1]: string, [string]: any }|pathfinder.OwnScanner
---@return pathfinder.Scanner scanner
function pathfinder.new_scanner(scanner) end

function Scanner:destroy() end
