find_library(CAIRN_DETOUR_CROWD_LIBRARY DetourCrowd PATHS /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)

add_executable(perf_battle battle.cpp)
target_link_libraries(perf_battle PRIVATE perf_support)
cairn_self_contained(perf_battle)

if(TARGET perf_mesh_queries AND CAIRN_DETOUR_CROWD_LIBRARY)
  add_executable(perf_avoidance avoidance.cpp scenes.cpp detour_crowd.cpp ../meshes/recast_peer.cpp)
  target_link_libraries(perf_avoidance PRIVATE perf_support)
  cairn_link_peer(perf_avoidance ${CAIRN_RECAST_INCLUDE_DIR} ${CAIRN_RECAST_LIBRARY} ${CAIRN_DETOUR_LIBRARY}
                  ${CAIRN_DETOUR_CROWD_LIBRARY})
  set(avoidance_run COMMAND perf_avoidance)
else()
  set(avoidance_run COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: the avoidance benchmark needs librecast-dev")
endif()
add_custom_target(perf_crowds ${avoidance_run} COMMAND perf_battle USES_TERMINAL)
