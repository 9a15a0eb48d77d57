# Tests of what `./dev package` leaves. Each unpacks it in a folder outside the checkout.
file(GLOB scripts CONFIGURE_DEPENDS *_test.sh)
if(CAIRN_BUILD_PACKAGES)
  find_library(CAIRN_LUAJIT_LIBRARY luajit-5.1 REQUIRED)
  set(environment
      CAIRN_SOURCE=${PROJECT_SOURCE_DIR} CAIRN_DETERMINISM=$<TARGET_FILE:determinism>
      CAIRN_ZIP=${cairn_package_folder}/cairn-defold.zip CAIRN_ARCHIVE=${cairn_package_folder}/${cairn_package_name}.tar.gz
      CAIRN_ARM_TOOLCHAIN=${CAIRN_ARM_TOOLCHAIN} CAIRN_WEB_TOOLCHAIN=${CAIRN_WEB_TOOLCHAIN}
      CAIRN_ANDROID_LIBCXX=${CAIRN_ANDROID_LIBCXX}
      CAIRN_LUA_HEADERS=${CAIRN_LUA_INCLUDE_DIR} CAIRN_LUAJIT_LIBRARY=${CAIRN_LUAJIT_LIBRARY}
      CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
endif()

foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/(.*)_test\\.sh" "package/\\1" name ${script})
  if(CAIRN_BUILD_PACKAGES)
    add_test(NAME ${name} COMMAND bash ${script})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
  else()
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: `./dev package` runs this")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^SKIPPED")
  endif()
endforeach()
