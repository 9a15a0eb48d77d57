find_path(CAIRN_RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation PATHS /usr/include)
find_library(CAIRN_RECAST_LIBRARY Recast PATHS /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
find_library(CAIRN_DETOUR_LIBRARY Detour PATHS /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)

if(CAIRN_RECAST_INCLUDE_DIR AND CAIRN_RECAST_LIBRARY AND CAIRN_DETOUR_LIBRARY)
  add_executable(mesh_benchmark meshes.cpp recast_peer.cpp)
  target_include_directories(mesh_benchmark SYSTEM PRIVATE ${CAIRN_RECAST_INCLUDE_DIR})
  target_link_libraries(mesh_benchmark PRIVATE cairn_formats ${CAIRN_RECAST_LIBRARY} ${CAIRN_DETOUR_LIBRARY})
  # The system's libraries may need a newer C library than the toolchain links against.
  target_link_options(mesh_benchmark PRIVATE -Wl,--allow-shlib-undefined)
  add_custom_target(perf_meshes COMMAND mesh_benchmark USES_TERMINAL)
else()
  add_custom_target(perf_meshes COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: the mesh benchmarks need librecast-dev")
endif()
