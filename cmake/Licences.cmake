# The licence texts of the third-party code that is installed. docs/embedding.md says where each comes from.
set(licence_folder ${CMAKE_INSTALL_DOCDIR}/licences)
install(DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/licences/engine/ DESTINATION ${licence_folder})
if(CAIRN_BUILD_TOOLS)
  install(DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/licences/tools/ DESTINATION ${licence_folder})
  # Written with the viewer's bundle, and so absent from a build without one.
  install(FILES ${PROJECT_BINARY_DIR}/generated/viewer/viewer-licences.txt DESTINATION ${licence_folder}
          RENAME viewer.txt OPTIONAL)
endif()
