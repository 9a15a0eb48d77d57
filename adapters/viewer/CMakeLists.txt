option(CAIRN_BUILD_VIEWER "Build the browser viewer into the cairn program, if Node.js is found" ON)
set(generated ${PROJECT_BINARY_DIR}/generated/viewer)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS openapi.json package-lock.json)
file(READ openapi.json description)
file(CONFIGURE OUTPUT ${generated}/viewer_openapi.inc CONTENT "R\"openapi(@description@)openapi\"\n" @ONLY)

add_library(cairn_viewer STATIC)
cairn_add_folders(cairn_viewer PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/routes)
file(GLOB sources routes/*.cpp routes/*.cppm)
cairn_optimise_lightly(${sources})
target_include_directories(cairn_viewer PRIVATE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/routes;${generated}>")
target_link_libraries(cairn_viewer PUBLIC cairn_server)
cairn_publish(viewer CairnModules)

# Looked for on every run, so that a Node.js that comes later is found.
set(node "")
if(CAIRN_BUILD_VIEWER)
  find_program(node_program node NO_CACHE)
  execute_process(COMMAND ${node_program} tools/install.js WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                  RESULT_VARIABLE failure)
  if(failure EQUAL 0)
    set(node ${node_program})
  else()
    message(WARNING "cairn is built without its viewer, which needs Node.js 20.19 or later and its npm packages")
  endif()
endif()
if(NOT node)
  target_sources(cairn_viewer PRIVATE no_page.cpp)
  add_custom_target(viewer_examples)
  return()
endif()

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS page/*)
add_custom_command(OUTPUT ${generated}/page_files.cpp
                   COMMAND ${node} tools/bundle.js ${generated}/page_files.cpp
                   DEPENDS ${page_sources} tools/bundle.js package-lock.json tsconfig.json
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMENT "Bundling the viewer")
target_sources(cairn_viewer PRIVATE ${generated}/page_files.cpp)
set_source_files_properties(${generated}/page_files.cpp PROPERTIES CXX_SCAN_FOR_MODULES OFF
                            COMPILE_OPTIONS -Wno-overlength-strings)

# The zone is scanned by the program itself, which a cross build cannot run.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
set(examples ${PROJECT_BINARY_DIR}/examples)
file(GLOB example_sources CONFIGURE_DEPENDS example/* ../cli/example/town.*)
add_custom_command(OUTPUT ${generated}/examples.stamp
                   COMMAND ${node} tools/run.js example/write.ts ${examples} ../cli/example
                   COMMAND cairn scan ${examples}/keep.obj --up z --spacing 1 -o ${examples}/keep.json
                   COMMAND ${CMAKE_COMMAND} -E touch ${generated}/examples.stamp
                   DEPENDS cairn ${example_sources} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                   COMMENT "Making the viewer's example worlds")
add_custom_target(viewer_examples ALL DEPENDS ${generated}/examples.stamp)

# For the tests and the benchmark: the command that runs a TypeScript program with the tool and a browser at hand.
find_program(CAIRN_CHROMIUM NAMES chromium chromium-browser google-chrome)
if(CAIRN_CHROMIUM)
  set(CAIRN_RUN_WITH_BROWSER ${CMAKE_COMMAND} -E env "CAIRN=$<TARGET_FILE:cairn>" "CAIRN_EXAMPLES=${examples}"
      "CAIRN_CHROMIUM=${CAIRN_CHROMIUM}" ${node} ${CMAKE_CURRENT_SOURCE_DIR}/tools/run.js PARENT_SCOPE)
endif()

if(CAIRN_INSTALL)
  set_property(GLOBAL APPEND PROPERTY cairn_published viewer_examples)
  # Saves that were made while trying the examples are left out.
  install(DIRECTORY ${examples} DESTINATION ${CMAKE_INSTALL_DATADIR}/cairn REGEX "_[0-9]+\\.json$" EXCLUDE)
endif()
