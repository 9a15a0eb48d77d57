# LuaJIT and Lua 5.1 share a binary interface, so one module serves both. It links neither.
find_path(CAIRN_LUA_INCLUDE_DIR lauxlib.h PATH_SUFFIXES luajit-2.1 lua5.1 REQUIRED)

add_library(pathfinder MODULE stock_host.cpp)
cairn_add_folders(pathfinder PRIVATE src)
set_target_properties(pathfinder PROPERTIES PREFIX "" CXX_STANDARD 11 CXX_SCAN_FOR_MODULES OFF CXX_VISIBILITY_PRESET hidden)
target_include_directories(pathfinder SYSTEM PRIVATE ${CAIRN_LUA_INCLUDE_DIR})
target_link_libraries(pathfinder PRIVATE cairn_c)
target_link_options(pathfinder PRIVATE "$<IF:$<PLATFORM_ID:Darwin>,LINKER:-undefined$<COMMA>dynamic_lookup,LINKER:--exclude-libs=ALL$<COMMA>--gc-sections>")
# A closing Lua state unloads the module before it runs older finalisers, which may still call it.
target_link_options(pathfinder PRIVATE "$<$<NOT:$<PLATFORM_ID:Darwin>>:LINKER:-z$<COMMA>nodelete>")
cairn_embeddable(pathfinder)
cairn_self_contained(pathfinder)
