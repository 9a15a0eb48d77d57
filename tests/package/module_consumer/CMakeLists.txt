# Both examples in one project and with the same flags, so that the module interfaces are compiled once.
cmake_minimum_required(VERSION 3.28...4.4)
project(ModuleConsumer LANGUAGES C CXX)
enable_testing()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(Cairn 0.1 REQUIRED COMPONENTS c modules)
add_subdirectory(embedding)
add_subdirectory(example)
