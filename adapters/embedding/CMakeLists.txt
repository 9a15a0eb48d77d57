cmake_minimum_required(VERSION 3.28...4.4)
project(CairnEmbedding LANGUAGES C CXX)
enable_testing()

if(NOT TARGET Cairn::engine)
  find_package(Cairn 0.1 REQUIRED COMPONENTS c modules)
endif()

# Two tests, since one with a pattern ignores the exit status.
function(test_program program pattern)
  add_test(NAME ${program} COMMAND ${program})
  add_test(NAME ${program}_output COMMAND ${program})
  set_tests_properties(${program}_output PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

add_executable(first_path first_path.cpp)
target_link_libraries(first_path PRIVATE Cairn::engine)
test_program(first_path "^cost 50, 2 points")

add_executable(own_graph own_graph.cpp)
target_link_libraries(own_graph PRIVATE Cairn::engine)
add_executable(own_graph_c own_graph.c)
target_link_libraries(own_graph_c PRIVATE Cairn::c)
foreach(program own_graph own_graph_c)
  test_program(${program} "^door open: cost 20\ndoor jammed: cost 40\n[1-9][0-9]* blocks lent, 0 bytes not returned\n$")
endforeach()
