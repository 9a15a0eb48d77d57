# Zones from C, the server, its nginx configuration, and the FiveM resource.
add_executable(c_zone_test adapters/c_zone_test.c)
target_link_libraries(c_zone_test PRIVATE cairn_c)
cairn_self_contained(c_zone_test)
add_test(NAME c_zone_test COMMAND c_zone_test)

# Each of these reports itself as skipped if a program that it runs is absent.
file(GLOB scripts CONFIGURE_DEPENDS adapters/server/*_test.lua)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_lua_test(server/${name} ${CAIRN_LUA} ${script})
endforeach()

add_lua_test(fivem/resource_test ${CAIRN_LUA54} ${CMAKE_CURRENT_SOURCE_DIR}/adapters/fivem/resource_test.lua)

set_tests_properties(public_levels PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
