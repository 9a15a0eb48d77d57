find_package(CLI11 2.4 CONFIG REQUIRED)

# The whole program is a library, so that it can be linked again with plugins from elsewhere.
add_library(cairn_tool STATIC)
cairn_publish(tool CairnModules)
cairn_add_folders(cairn_tool PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
file(GLOB sources *.cpp *.cppm)
cairn_optimise_lightly(${sources})
target_compile_definitions(cairn_tool PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
target_link_libraries(cairn_tool PRIVATE cairn_formats cairn_loader cairn_viewer $<BUILD_LOCAL_INTERFACE:CLI11::CLI11>)

cairn_add_tool(cairn)
