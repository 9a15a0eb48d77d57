# The variables for Recast come from ../meshes.
set(runs COMMAND ${lua} ${CMAKE_CURRENT_SOURCE_DIR}/serving.lua $<TARGET_FILE:cairn>)
if(CAIRN_RECAST_INCLUDE_DIR AND CAIRN_RECAST_LIBRARY AND CAIRN_DETOUR_LIBRARY)
  add_executable(scan_benchmark scans.cpp recast_level.cpp)
  target_link_libraries(scan_benchmark PRIVATE perf_support)
  cairn_link_peer(scan_benchmark ${CAIRN_RECAST_INCLUDE_DIR} ${CAIRN_RECAST_LIBRARY} ${CAIRN_DETOUR_LIBRARY})
  list(PREPEND runs COMMAND scan_benchmark)
else()
  list(PREPEND runs COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: the scan benchmark needs librecast-dev")
endif()

add_custom_target(perf_zones ${runs} DEPENDS cairn USES_TERMINAL VERBATIM)
add_dependencies(perf perf_zones)
