add_library(cairn_c_objects OBJECT)
cairn_add_folders(cairn_c_objects PRIVATE src)
target_include_directories(cairn_c_objects PUBLIC include)
target_link_libraries(cairn_c_objects PUBLIC cairn_engine)
cairn_embeddable(cairn_c_objects)

set(objects $<TARGET_OBJECTS:cairn_c_objects> $<TARGET_OBJECTS:cairn_engine>)
set(language CXX)
if(CAIRN_SEAL AND NOT CAIRN_SANITIZE)
  set(sealed ${CMAKE_CURRENT_BINARY_DIR}/cairn.o)
  add_custom_command(OUTPUT ${sealed}
    COMMAND bash ${PROJECT_SOURCE_DIR}/cmake/seal.sh ${sealed} ${objects} -- ${CMAKE_CXX_COMPILER}
    DEPENDS ${PROJECT_SOURCE_DIR}/cmake/seal.sh cairn_c_objects cairn_engine ${objects}
    COMMAND_EXPAND_LISTS VERBATIM)
  set(objects ${sealed})
  set(language C)
endif()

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
  target_link_libraries(cairn_${name} PRIVATE ${cairn_system_libraries})
endforeach()
