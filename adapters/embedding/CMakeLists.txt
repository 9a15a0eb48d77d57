cmake_minimum_required(VERSION 3.28...4.4)
project(CairnEmbedding LANGUAGES C CXX)
enable_testing()

if(NOT TARGET Cairn::engine)
  find_package(Cairn 0.1 REQUIRED COMPONENTS c modules)
endif()

add_executable(first_path first_path.cpp)
target_link_libraries(first_path PRIVATE Cairn::engine)
add_test(NAME first_path COMMAND first_path)
set_tests_properties(first_path PROPERTIES PASS_REGULAR_EXPRESSION "^cost 50, 2 points")

add_executable(own_graph own_graph.cpp)
target_link_libraries(own_graph PRIVATE Cairn::engine)
add_executable(own_graph_c own_graph.c)
target_link_libraries(own_graph_c PRIVATE Cairn::c)
foreach(program own_graph own_graph_c)
  add_test(NAME ${program} COMMAND ${program})
  set_tests_properties(${program} PROPERTIES PASS_REGULAR_EXPRESSION
                       "^door open: cost 20\ndoor jammed: cost 40\n[1-9][0-9]* blocks lent, 0 bytes not returned\n$")
endforeach()
