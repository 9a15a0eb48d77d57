cmake_minimum_required(VERSION 3.28...4.4)
project(Wavefront LANGUAGES CXX)
enable_testing()

if(NOT TARGET Cairn::engine)
  find_package(Cairn 0.1 REQUIRED COMPONENTS modules)
endif()

cairn_add_plugin(wavefront wavefront.cpp)
cairn_add_tool(cairn_with_wavefront wavefront)

cairn_add_conformance_tests(wavefront_tests wavefront)
add_test(NAME wavefront_conforms COMMAND wavefront_tests --run_test=graph_search)
