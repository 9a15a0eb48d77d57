find_package(CLI11 2.4 CONFIG REQUIRED)

add_executable(cairn)
cairn_add_folders(cairn PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(cairn PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
target_link_libraries(cairn PRIVATE cairn_formats CLI11::CLI11 nlohmann_json::nlohmann_json)
cairn_self_contained(cairn)
