cmake_minimum_required(VERSION 3.28...4.4)
project(FetchingConsumer LANGUAGES CXX)

# This is the slowest test, so it builds few plugins.
set(CAIRN_ONLY_PLUGINS graph/flat search/astar spatial/scan cache/none)
include(FetchContent)
FetchContent_Declare(Cairn GIT_REPOSITORY ${URL} GIT_TAG ${COMMIT} EXCLUDE_FROM_ALL)
FetchContent_MakeAvailable(Cairn)

add_executable(first_path first_path.cpp)
target_link_libraries(first_path PRIVATE Cairn::engine)
