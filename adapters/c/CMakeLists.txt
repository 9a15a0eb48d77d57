add_library(cairn_c_objects OBJECT)
cairn_add_folders(cairn_c_objects PRIVATE src)
target_include_directories(cairn_c_objects PUBLIC include)
target_link_libraries(cairn_c_objects PUBLIC cairn_engine)
cairn_embeddable(cairn_c_objects)

# Sets `objects` to those of the targets but for `left_out`, or to one sealed object of them and the archives.
function(cairn_c_contents name left_out targets archives)
  list(TRANSFORM targets REPLACE ".+" "$<FILTER:$<TARGET_OBJECTS:\\0>,EXCLUDE,${left_out}>" OUTPUT_VARIABLE objects)
  if(sealing)
    set(sealed ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    add_custom_command(OUTPUT ${sealed}
      COMMAND bash ${PROJECT_SOURCE_DIR}/cmake/seal.sh ${sealed} ${objects} ${archives} -- ${CMAKE_CXX_COMPILER}
      DEPENDS ${PROJECT_SOURCE_DIR}/cmake/seal.sh ${targets} ${objects}
      COMMAND_EXPAND_LISTS VERBATIM)
    set(objects ${sealed})
  endif()
  set(objects ${objects} PARENT_SCOPE)
endfunction()

set(language CXX)
set(sealing OFF)
if(CAIRN_SEAL AND NOT CAIRN_SANITIZE)
  set(language C)
  set(sealing ON)
endif()

# What Defold gets, and all that there is without the tools.
cairn_c_contents(cairn_no_readers "^$" "cairn_c_objects;cairn_engine" "")

set(reader_links "")
set(cairn_c_reader_libraries "")
if(CAIRN_BUILD_TOOLS)
  add_library(cairn_c_no_readers STATIC EXCLUDE_FROM_ALL ${objects})
  set_target_properties(cairn_c_no_readers PROPERTIES LINKER_LANGUAGE ${language})
  target_include_directories(cairn_c_no_readers PUBLIC include)
  target_link_libraries(cairn_c_no_readers PRIVATE ${cairn_system_libraries})

  add_library(cairn_c_readers OBJECT readers/open.cpp)
  target_include_directories(cairn_c_readers PRIVATE include)
  target_link_libraries(cairn_c_readers PRIVATE cairn_formats)

  set(archives "")
  foreach(name IN LISTS cairn_reader_libraries)
    if(sealing AND CAIRN_${name}_LIBRARY MATCHES "[.]a$")
      list(APPEND archives ${CAIRN_${name}_LIBRARY})
    else()
      list(APPEND reader_links ${cairn_${name}_link})
      list(APPEND cairn_c_reader_libraries ${name})
    endif()
  endforeach()
  cairn_c_contents(cairn "/no_readers[.]cpp" "cairn_c_objects;cairn_c_readers;cairn_formats;cairn_engine" "${archives}")
endif()
# For pkg-config.
set(cairn_c_reader_libraries ${cairn_c_reader_libraries} PARENT_SCOPE)

add_library(cairn_c STATIC ${objects})
add_library(cairn_c_shared SHARED ${objects})
add_dependencies(cairn_c_shared cairn_c)
set_target_properties(cairn_c_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${CAIRN_COMPATIBLE_VERSION}
                      WINDOWS_EXPORT_ALL_SYMBOLS ON ARCHIVE_OUTPUT_NAME cairn_shared)
if(LINUX)
  target_link_options(cairn_c_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

foreach(name c c_shared)
  cairn_publish(${name} CairnC)
  set_target_properties(cairn_${name} PROPERTIES OUTPUT_NAME cairn LINKER_LANGUAGE ${language})
  target_include_directories(cairn_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(cairn_${name} PRIVATE ${reader_links} ${cairn_system_libraries})
endforeach()
