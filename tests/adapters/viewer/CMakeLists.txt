# The viewer in a headless browser, against the real server.
if(CAIRN_RUN_WITH_BROWSER)
  add_test(NAME viewer COMMAND ${CAIRN_RUN_WITH_BROWSER} ${CMAKE_CURRENT_SOURCE_DIR}/suite.ts
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
else()
  add_test(NAME viewer COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: it needs Node.js and Chromium")
endif()
set_tests_properties(viewer PROPERTIES SKIP_REGULAR_EXPRESSION "^SKIPPED" PROCESSORS 2)
