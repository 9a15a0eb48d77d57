# A loaded plugin holds its own copy of the library's code, so any change to a public module makes a new version.
get_target_property(interfaces cairn_engine CXX_MODULE_SET_public_modules)
file(GLOB format_interfaces CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/modules/formats/*.cppm)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${interfaces} ${format_interfaces})
set(digest "")
foreach(interface IN LISTS interfaces format_interfaces)
  file(READ ${interface} text)
  string(SHA256 digest "${digest}${text}")
endforeach()
string(SUBSTRING ${digest} 0 12 digest)
configure_file(loadable.hpp.in ${PROJECT_BINARY_DIR}/generated/include/cairn/loadable.hpp @ONLY)

add_library(cairn_loader STATIC loader.cpp no_linked_plugins.cpp)
target_sources(cairn_loader PUBLIC FILE_SET public_modules TYPE CXX_MODULES BASE_DIRS ${PROJECT_SOURCE_DIR}
               FILES loader.cppm)
target_include_directories(cairn_loader PRIVATE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated/include>)
target_link_libraries(cairn_loader PUBLIC cairn_engine PRIVATE ${CMAKE_DL_LIBS})
cairn_embeddable(cairn_loader)
cairn_publish(loader CairnModules)

# Where cairn_add_plugin finds loadable.hpp.
add_library(cairn_loadable INTERFACE)
cairn_publish(loadable CairnModules)
target_include_directories(cairn_loadable INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

include(cmake/CairnPlugins.cmake)
