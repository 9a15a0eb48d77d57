-- A courier crosses a small town, finds a bridge closed, and takes the other one.
local pathfinder = require "pathfinder"

pathfinder.init(64, nil, 8, 32, 32)
local depot, market = pathfinder.add_node(0, 0), pathfinder.add_node(100, 20)
local north_bridge, south_bridge = pathfinder.add_node(220, 90), pathfinder.add_node(210, -140)
local church, mill = pathfinder.add_node(330, 40), pathfinder.add_node(430, -10)
pathfinder.add_edges({
  { from_node_id = depot, to_node_id = market },
  { from_node_id = market, to_node_id = north_bridge },
  { from_node_id = market, to_node_id = south_bridge },
  { from_node_id = north_bridge, to_node_id = church },
  { from_node_id = south_bridge, to_node_id = church },
  { from_node_id = church, to_node_id = mill },
})

---@param title string
local function deliver(title)
  local _, status, text, entry, path = pathfinder.find_projected_to_node(30, -15, mill, 128)
  assert(status == pathfinder.PathStatus.SUCCESS, text)
  local stops = {}
  for index, waypoint in ipairs(path) do
    stops[index] = ("(%g, %g)"):format(waypoint.x, waypoint.y)
  end
  print(("%s: joins the road at (%.1f, %.1f), then %s"):format(title, entry.x, entry.y, table.concat(stops, " ")))
end

deliver("Both bridges open")
pathfinder.remove_node(north_bridge)
deliver("North bridge closed")

local curves = pathfinder.add_path_smoothing({ style = pathfinder.PathSmoothStyle.BEZIER_QUADRATIC })
print(("Smoothed, the way has %d points"):format((pathfinder.find_node_to_node(depot, mill, 128, curves))))
pathfinder.shutdown()
