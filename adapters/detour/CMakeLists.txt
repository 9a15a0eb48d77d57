# An example of a game that keeps its dtNavMesh, and asks Cairn for its paths.
find_path(CAIRN_DETOUR_INCLUDE_DIR DetourNavMesh.h PATH_SUFFIXES recastnavigation PATHS /usr/include)
find_library(CAIRN_DETOUR_LIBRARY Detour PATHS /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)

if(CAIRN_DETOUR_INCLUDE_DIR AND CAIRN_DETOUR_LIBRARY)
  add_executable(live_detour live_mesh.cpp)
  target_link_libraries(live_detour PRIVATE cairn_engine)
  cairn_link_peer(live_detour ${CAIRN_DETOUR_INCLUDE_DIR} ${CAIRN_DETOUR_LIBRARY})
  add_test(NAME live_detour COMMAND live_detour)
  set_tests_properties(live_detour PROPERTIES PASS_REGULAR_EXPRESSION "^cost 20, 2 points\n$")
else()
  add_test(NAME live_detour COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: librecast-dev is not installed")
  set_tests_properties(live_detour PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
endif()
