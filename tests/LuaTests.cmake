# Tests written in Lua: of the Lua module, and of the cairn program.
find_program(CAIRN_LUAJIT luajit)
find_program(CAIRN_LUA51 lua5.1)
find_program(CAIRN_LUA NAMES luajit lua5.1 REQUIRED)

function(add_lua_test name interpreter)
  if(NOT interpreter)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: the interpreter is not installed")
  else()
    add_test(NAME ${name} COMMAND ${interpreter} ${ARGN})
  endif()
  set(environment "LUA_PATH=${CMAKE_CURRENT_SOURCE_DIR}/support/?.lua" "LUA_CPATH=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/?.so"
                  "CAIRN=$<TARGET_FILE:cairn>" "CAIRN_SOURCE=${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION "^SKIPPED")
endfunction()

function(add_module_tests label interpreter)
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/adapters/lua)
  foreach(recording cases corrections)
    add_lua_test(${label}/${recording} ${interpreter} ${folder}/replay.lua ${folder}/${recording}.json)
  endforeach()
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/*_test.lua)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_lua_test(${label}/${name} ${interpreter} ${script} ${PROJECT_SOURCE_DIR}/adapters/lua/types/pathfinder.lua)
  endforeach()
  # These need a stock interpreter or the file readers, so the Defold stand-in does not run them.
  foreach(name heights late_finaliser opening)
    add_lua_test(${label}/${name} ${interpreter} ${folder}/${name}.lua)
  endforeach()
  add_lua_test(${label}/example ${interpreter} ${PROJECT_SOURCE_DIR}/adapters/lua/example/courier.lua)
endfunction()

if(CAIRN_SANITIZE)
  # A sanitized module loads only into a sanitized program.
  find_library(CAIRN_LUA_LIBRARY NAMES luajit-5.1 lua5.1 REQUIRED)
  add_executable(sanitized_lua support/interpreter.cpp)
  target_include_directories(sanitized_lua SYSTEM PRIVATE ${CAIRN_LUA_INCLUDE_DIR})
  target_link_libraries(sanitized_lua PRIVATE ${CAIRN_LUA_LIBRARY})
  add_module_tests(lua $<TARGET_FILE:sanitized_lua>)
else()
  add_module_tests(luajit ${CAIRN_LUAJIT})
  add_module_tests(lua5.1 ${CAIRN_LUA51})
endif()

file(GLOB scripts CONFIGURE_DEPENDS adapters/cli/*_test.lua)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_lua_test(tool/${name} ${CAIRN_LUA} ${script})
endforeach()
add_lua_test(tool/plugin_loading ${CAIRN_LUA} ${CMAKE_CURRENT_SOURCE_DIR}/adapters/plugin/loading_test.lua
             $<TARGET_FILE:wavefront_loadable> $<TARGET_FILE:cairn_with_wavefront> ${CMAKE_CXX_COMPILER}
             ${PROJECT_BINARY_DIR}/generated/include)
