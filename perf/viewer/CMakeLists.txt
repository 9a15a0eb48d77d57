if(CAIRN_RUN_WITH_BROWSER)
  add_custom_target(perf_viewer COMMAND ${CAIRN_RUN_WITH_BROWSER} ${CMAKE_CURRENT_SOURCE_DIR}/frames.ts
                    DEPENDS cairn viewer_examples USES_TERMINAL VERBATIM)
else()
  add_custom_target(perf_viewer COMMAND ${CMAKE_COMMAND} -E echo "The viewer's frames: skipped without Node.js and Chromium")
endif()
add_dependencies(perf perf_viewer)
