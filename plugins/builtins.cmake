# The built-in plugins, as <interface>/<name>. The first of an interface is its default.
# Each folder defines `Plugin <interface>_<name>_plugin()`, with underscores for dashes.
set(CAIRN_PLUGINS
    graph/adjacency
    graph/flat
    search/auto
    search/astar
    search/dijkstra
    search/astar-list
    search/astar-hash
    search/astar-heap
    search/goal-bounds
    search/jps
    search/jps-plus
    search/jps-plus-bounds
    smoothing/none
    smoothing/catmull-rom
    smoothing/bezier-cubic
    smoothing/bezier-quadratic
    smoothing/bezier-adaptive
    smoothing/circular-arc
    spatial/grid
    spatial/scan
    spatial/rtree
    cache/lru
    cache/none
    formats/json
    formats/dimacs
    formats/p2p
    formats/movingai
    formats/scen
    formats/text-grid
    formats/baked)

# Preprocessing may start threads.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  link_libraries(pthread)
endif()
