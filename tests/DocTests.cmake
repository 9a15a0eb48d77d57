# The examples in the README and under docs/, and the direction of imports.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT doc_examples.cpp DEPENDS ${pages} docs/write_cpp.lua support/doc_blocks.lua VERBATIM
                   COMMAND ${CMAKE_COMMAND} -E env LUA_PATH=${CMAKE_CURRENT_SOURCE_DIR}/support/?.lua
                           CAIRN_SOURCE=${PROJECT_SOURCE_DIR} ${CAIRN_LUA} ${CMAKE_CURRENT_SOURCE_DIR}/docs/write_cpp.lua
                           doc_examples.cpp)
add_executable(doc_examples ${CMAKE_CURRENT_BINARY_DIR}/doc_examples.cpp)
cairn_optimise_lightly(${CMAKE_CURRENT_BINARY_DIR}/doc_examples.cpp)
target_link_libraries(doc_examples PRIVATE cairn_formats)
cairn_self_contained(doc_examples)
add_test(NAME docs/cpp_examples COMMAND doc_examples WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

add_lua_test(docs/examples ${CAIRN_LUA} ${CMAKE_CURRENT_SOURCE_DIR}/docs/examples_test.lua
             $<IF:$<TARGET_EXISTS:sanitized_lua>,${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sanitized_lua,${CAIRN_LUA}>)
add_lua_test(layers ${CAIRN_LUA} ${CMAKE_CURRENT_SOURCE_DIR}/tree/layers_test.lua)
