find_package(Threads REQUIRED)

add_library(test_runner OBJECT support/runner.cpp)
target_link_libraries(test_runner PUBLIC Boost::headers Threads::Threads)
target_compile_options(test_runner PRIVATE -O0)

add_library(conformance_suites OBJECT)
cairn_add_folders(conformance_suites PUBLIC conformance)
target_compile_features(conformance_suites PUBLIC cxx_std_20)
target_link_libraries(conformance_suites PUBLIC cairn_engine test_runner)

# The suites ready to link, so that the author of a plugin needs neither their sources nor Boost.
add_library(cairn_conformance STATIC $<TARGET_OBJECTS:conformance_suites> $<TARGET_OBJECTS:test_runner>)
set_target_properties(cairn_conformance PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(cairn_conformance PRIVATE cairn_engine)
cairn_publish(conformance CairnModules)

add_executable(unit_tests support/builtins.cpp)
cairn_add_folders(unit_tests PRIVATE modules plugins)
target_link_libraries(unit_tests PRIVATE conformance_suites cairn_formats test_runner)
cairn_self_contained(unit_tests)

file(GLOB_RECURSE suite_files CONFIGURE_DEPENDS conformance/*.cpp modules/*.cpp plugins/*.cpp)
cairn_optimise_lightly(${suite_files})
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
    set_tests_properties(${suite} PROPERTIES LABELS unit)
  endforeach()
endforeach()

add_executable(c_test adapters/c_test.c)
add_executable(c_example ${PROJECT_SOURCE_DIR}/adapters/c/example/first_path.c)
foreach(program c_test c_example)
  target_link_libraries(${program} PRIVATE cairn_c)
  cairn_self_contained(${program})
  add_test(NAME ${program} COMMAND ${program})
endforeach()
# A test with a pattern ignores the exit status, so the output has a test of its own.
add_test(NAME c_example_output COMMAND c_example)
set_tests_properties(c_example_output PROPERTIES PASS_REGULAR_EXPRESSION "^cost 60, 3 points")

file(GLOB determinism_sources CONFIGURE_DEPENDS determinism/*.c)
add_executable(determinism ${determinism_sources})
target_link_libraries(determinism PRIVATE cairn_c)
add_test(NAME determinism COMMAND determinism)

add_subdirectory(${PROJECT_SOURCE_DIR}/adapters/embedding embedding)
add_subdirectory(${PROJECT_SOURCE_DIR}/adapters/plugin/example plugin)

add_subdirectory(fuzz)
add_subdirectory(peers)
include(LuaTests.cmake)
include(ZoneTests.cmake)
include(DocTests.cmake)
add_subdirectory(released)

if(CAIRN_SANITIZE STREQUAL thread)
  add_test(NAME threaded_cases COMMAND unit_tests --run_test=*/*threads*)
  get_property(threaded DIRECTORY PROPERTY TESTS)
  list(FILTER threaded INCLUDE REGEX "^(threaded_cases|c_test|lua/queries_test|server/.*)$")
  set_tests_properties(${threaded} PROPERTIES LABELS threads)
endif()

add_subdirectory(adapters/viewer)
add_subdirectory(package)
