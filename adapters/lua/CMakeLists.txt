add_custom_target(lua_modules)

# Makes `folder`/pathfinder.so for the Lua whose headers are given. It links no Lua.
function(cairn_add_lua_module target headers folder)
  add_library(${target} MODULE stock_host.cpp)
  cairn_add_folders(${target} PRIVATE src)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME pathfinder LIBRARY_OUTPUT_DIRECTORY ${folder}
                        CXX_STANDARD 11 CXX_SCAN_FOR_MODULES OFF CXX_VISIBILITY_PRESET hidden)
  target_include_directories(${target} SYSTEM PRIVATE ${headers})
  target_link_libraries(${target} PRIVATE cairn_c)
  target_link_options(${target} PRIVATE "$<IF:$<PLATFORM_ID:Darwin>,LINKER:-undefined$<COMMA>dynamic_lookup,LINKER:--exclude-libs=ALL$<COMMA>--gc-sections>")
  # A closing Lua state unloads the module before it runs older finalisers, which may still call it.
  target_link_options(${target} PRIVATE "$<$<NOT:$<PLATFORM_ID:Darwin>>:LINKER:-z$<COMMA>nodelete>")
  cairn_embeddable(${target})
  cairn_self_contained(${target})
  add_dependencies(lua_modules ${target})
endfunction()

# LuaJIT and Lua 5.1 share a binary interface, so one module serves both.
find_path(CAIRN_LUA_INCLUDE_DIR lauxlib.h PATH_SUFFIXES luajit-2.1 lua5.1 REQUIRED)
cairn_add_lua_module(pathfinder ${CAIRN_LUA_INCLUDE_DIR} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

function(cairn_is_lua54 verdict folder)
  file(STRINGS ${folder}/lua.h version REGEX "define LUA_VERSION_NUM[ \t]+504")
  if(NOT version)
    set(${verdict} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_path(CAIRN_LUA54_INCLUDE_DIR lua.h PATH_SUFFIXES lua5.4 lua54 lua-5.4 VALIDATOR cairn_is_lua54)
if(CAIRN_LUA54_INCLUDE_DIR)
  cairn_add_lua_module(pathfinder54 ${CAIRN_LUA54_INCLUDE_DIR} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lua/5.4)
  # These sources are built and linted one by one above. As one file they take a fraction of the time.
  set_target_properties(pathfinder54 PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
  # Debian keeps one header among the C library's, where a toolchain with a system root of its own does not look.
  file(GLOB debian_header ${CAIRN_LUA54_INCLUDE_DIR}/../*/lua5.4-deb-multiarch.h)
  file(COPY ${debian_header} DESTINATION debian)
  target_include_directories(pathfinder54 SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/debian)
endif()
