find_package(Threads REQUIRED)

# Boost.Test is slow to optimise, and the time goes in the library under test anyway.
add_library(test_runner STATIC support/runner.cpp)
target_link_libraries(test_runner PUBLIC Boost::headers Threads::Threads)
target_compile_options(test_runner PUBLIC -O1 PRIVATE -O0)

add_executable(unit_tests support/builtins.cpp)
cairn_add_folders(unit_tests PRIVATE conformance modules plugins)
target_link_libraries(unit_tests PRIVATE cairn_engine test_runner)
cairn_self_contained(unit_tests)

file(GLOB_RECURSE suite_files CONFIGURE_DEPENDS conformance/*.cpp modules/*.cpp plugins/*.cpp)
if(CAIRN_SANITIZE)
  # Sanitizers bring their own operator new.
  set_source_files_properties(modules/allocation_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
  list(FILTER suite_files EXCLUDE REGEX allocation_test)
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${suite_files})
foreach(file IN LISTS suite_files)
  file(STRINGS ${file} suites REGEX "^BOOST_AUTO_TEST_SUITE\\(")
  list(TRANSFORM suites REPLACE ".*\\((.*)\\)" "\\1")
  foreach(suite IN LISTS suites)
    add_test(NAME ${suite} COMMAND unit_tests --run_test=${suite})
  endforeach()
endforeach()

add_executable(c_test adapters/c_test.c)
add_executable(c_example ${PROJECT_SOURCE_DIR}/adapters/c/example/first_path.c)
foreach(program c_test c_example)
  target_link_libraries(${program} PRIVATE cairn_c)
  cairn_self_contained(${program})
  add_test(NAME ${program} COMMAND ${program})
endforeach()
set_tests_properties(c_example PROPERTIES PASS_REGULAR_EXPRESSION "^cost 60, 3 points")

include(LuaTests.cmake)
