cmake_minimum_required(VERSION 3.28...4.4)
project(Cairn VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "Shortest paths for games, on worlds that keep changing")

option(CAIRN_BUILD_TOOLS "Build the file formats and the cairn program" ${PROJECT_IS_TOP_LEVEL})
option(CAIRN_BUILD_LUA "Build the Lua module" ${PROJECT_IS_TOP_LEVEL})
option(CAIRN_BUILD_TESTS "Build the tests; needs the tools and the Lua module" ${PROJECT_IS_TOP_LEVEL})
option(CAIRN_BUILD_PERF "Build the benchmarks; needs the tools and the Lua module" OFF)
option(CAIRN_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
set(CAIRN_SANITIZE "" CACHE STRING "A value for -fsanitize")

include(cmake/Settings.cmake)
include(cmake/Libraries.cmake)

add_subdirectory(adapters/c)
if(CAIRN_BUILD_LUA)
  add_subdirectory(adapters/lua)
endif()
