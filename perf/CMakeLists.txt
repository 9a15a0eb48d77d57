find_program(CAIRN_LUAJIT luajit REQUIRED)

add_library(perf_baseline STATIC baseline.cpp random_points.cpp)
target_link_libraries(perf_baseline PRIVATE Boost::headers)

add_library(baseline MODULE baseline_lua.cpp)
set_target_properties(baseline PROPERTIES PREFIX "")
target_include_directories(baseline SYSTEM PRIVATE ${CAIRN_LUA_INCLUDE_DIR})
target_link_libraries(baseline PRIVATE perf_baseline)
cairn_self_contained(baseline)

add_library(perf_support STATIC)
target_sources(perf_support PUBLIC FILE_SET CXX_MODULES FILES measure.cppm baseline_worlds.cppm terrain_scene.cppm)
target_link_libraries(perf_support PUBLIC cairn_formats perf_baseline)

set(native_runs "")
foreach(benchmark graphs grids terrain agents frames files growth)
  add_executable(perf_${benchmark} ${benchmark}.cpp)
  target_link_libraries(perf_${benchmark} PRIVATE perf_support)
  cairn_self_contained(perf_${benchmark})
  list(APPEND native_runs COMMAND perf_${benchmark})
endforeach()

set(lua ${CMAKE_COMMAND} -E env "LUA_PATH=${CMAKE_CURRENT_SOURCE_DIR}/?.lua"
        "LUA_CPATH=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/?.so" ${CAIRN_LUAJIT})
add_custom_target(perf
  COMMAND ${lua} ${CMAKE_CURRENT_SOURCE_DIR}/lattices.lua
  COMMAND ${lua} ${CMAKE_CURRENT_SOURCE_DIR}/changing.lua
  ${native_runs}
  DEPENDS pathfinder baseline
  USES_TERMINAL VERBATIM)

add_subdirectory(meshes)
add_subdirectory(crowds)
add_subdirectory(zones)
add_subdirectory(levels)
add_subdirectory(viewer)
add_dependencies(perf perf_meshes perf_crowds)
