find_program(CAIRN_LUAJIT luajit REQUIRED)

add_library(perf_baseline STATIC baseline.cpp)
target_link_libraries(perf_baseline PRIVATE Boost::headers)

add_library(baseline MODULE baseline_lua.cpp)
set_target_properties(baseline PROPERTIES PREFIX "")
target_include_directories(baseline SYSTEM PRIVATE ${CAIRN_LUA_INCLUDE_DIR})
target_link_libraries(baseline PRIVATE perf_baseline)
cairn_self_contained(baseline)

set(lua ${CMAKE_COMMAND} -E env "LUA_PATH=${CMAKE_CURRENT_SOURCE_DIR}/?.lua"
        "LUA_CPATH=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/?.so" ${CAIRN_LUAJIT})
add_custom_target(perf
  COMMAND ${lua} ${CMAKE_CURRENT_SOURCE_DIR}/lattices.lua
  DEPENDS pathfinder baseline
  USES_TERMINAL VERBATIM)
