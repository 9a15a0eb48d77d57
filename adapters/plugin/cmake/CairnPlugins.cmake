# Builds, links and tests plugins from outside Cairn's tree. See docs/plugins.md.

# cairn_add_plugin(NAME SOURCE...)
# The sources define `cairn::Result<> register_NAME(cairn::Registry&)`, with underscores for dashes.
# It makes the static library NAME, and the target NAME_loadable, which is the file NAME.so.
function(cairn_add_plugin name)
  set(sources ${ARGN})
  set(units ${ARGN})
  list(FILTER sources EXCLUDE REGEX "\\.cppm$")
  list(FILTER units INCLUDE REGEX "\\.cppm$")
  add_library(${name} STATIC ${sources})
  if(units)
    target_sources(${name} PRIVATE FILE_SET CXX_MODULES FILES ${units})
  endif()
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_SCAN_FOR_MODULES ON)
  target_link_libraries(${name} PUBLIC Cairn::engine)

  add_library(${name}_loadable MODULE)
  set_target_properties(${name}_loadable PROPERTIES PREFIX "" OUTPUT_NAME ${name})
  cairn_generate_registration(${name}_loadable loadable.cpp ${name})
  target_link_libraries(${name}_loadable PRIVATE Cairn::loadable)
  target_link_options(${name}_loadable PRIVATE
                      "$<$<PLATFORM_ID:Linux>:LINKER:--gc-sections,--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/loadable.map>")
  cairn_self_contained(${name}_loadable)
endfunction()

# cairn_link_plugins(TARGET PLUGIN...)
# Links plugins into a program, where `cairn::add_linked_plugins` registers them. Call it once for a target.
function(cairn_link_plugins target)
  cairn_generate_registration(${target} linked.cpp ${ARGN})
endfunction()

# cairn_add_tool(TARGET [PLUGIN...])
# The cairn program, with these plugins built in.
function(cairn_add_tool target)
  add_executable(${target})
  cairn_link_plugins(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE Cairn::tool)
  cairn_self_contained(${target})
endfunction()

# cairn_add_conformance_tests(TARGET PLUGIN...)
# A Boost.Test program that runs Cairn's conformance suites on these plugins and the built-in ones.
function(cairn_add_conformance_tests target)
  add_executable(${target})
  cairn_generate_registration(${target} conformance.cpp ${ARGN})
  target_link_libraries(${target} PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,Cairn::conformance>")
  cairn_self_contained(${target})
endfunction()

# For programs and loadable modules, which must run where the toolchain is not.
function(cairn_self_contained target)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CAIRN_SANITIZE)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endfunction()

# Adds a source from the template `<use>.in`, in which `register_all` registers the given plugins.
function(cairn_generate_registration target use)
  set(declarations "")
  set(registrations "")
  foreach(plugin IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER register_${plugin} function)
    string(APPEND declarations "cairn::Result<> ${function}(cairn::Registry& registry);\n")
    string(APPEND registrations "  if (cairn::Result<> verdict = ${function}(registry); !verdict) return verdict;\n")
  endforeach()
  file(READ ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/register_all.cpp.in register_all)
  string(CONFIGURE "${register_all}" register_all @ONLY)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_${use})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${use}.in ${source} @ONLY)
  target_sources(${target} PRIVATE ${source})
  set_target_properties(${target} PROPERTIES CXX_SCAN_FOR_MODULES ON)
  target_link_libraries(${target} PRIVATE Cairn::engine ${ARGN})
endfunction()
