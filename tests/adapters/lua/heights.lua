-- Scripts give only x and y, and a baked graph may have heights. The tool bakes one.
local check = require "check"
local pathfinder = require "pathfinder"

---@param json string
---@return pathfinder.Graph
local function baked(json)
  local _, bytes, errors = check.run("sh", "-c", [[f=$(mktemp -d); trap 'rm -r "$f"' EXIT; echo "$1" >"$f/a.json"
    "$0" bake "$f/a.json" -o "$f/a.cairn" >&2 && cat "$f/a.cairn"]], assert(os.getenv("CAIRN")), json)
  assert(bytes ~= "", errors)
  return pathfinder.load(bytes) --[[@as pathfinder.Graph]]
end

check.test("a node or an agent that is moved keeps its height", function()
  local ramp = baked('{"nodes": [{"x": 0, "y": 0}, {"x": 9, "y": 0, "z": 3}], "edges": [{"from": 0, "to": 1}]}')
  ramp:move_node(1, 4, 0)
  check.equal(ramp:find_cost({ node = 0 }, { node = 1 }), 5)

  local crowd = ramp:new_crowd()
  local agent = assert(crowd:add(0, 0))
  crowd:set_goal(agent, { node = 1 })
  crowd:update(100)
  crowd:place(agent, 4, 0)
  crowd:set_goal(agent, { node = 0 })
  crowd:update(100)
  check.equal({ crowd:get_state(agent) }, { "arrived", 0, 10 })
end)

check.finish()
