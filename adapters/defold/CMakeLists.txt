# The Defold library zip. Its Arm and web libraries are compiled from the flattened source, which takes a fraction
# of the time that the modules would.
foreach(toolchain CAIRN_ARM_TOOLCHAIN CAIRN_WEB_TOOLCHAIN CAIRN_ANDROID_LIBCXX)
  if(DEFINED ENV{${toolchain}})
    set(${toolchain} $ENV{${toolchain}} CACHE PATH "A conda environment; see cmake/toolchain.sh" FORCE)
  endif()
  if(NOT IS_DIRECTORY "${${toolchain}}")
    message(FATAL_ERROR "${toolchain} must name a cross toolchain. `./dev package` installs one.")
  endif()
endforeach()
if(NOT CAIRN_SEAL OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "The Defold zip is built with clang on x86-64 Linux, with CAIRN_SEAL on.")
endif()
find_program(CAIRN_LUA NAMES luajit lua5.1 REQUIRED)
find_program(CAIRN_LLVM_AR llvm-ar HINTS ${CAIRN_WEB_TOOLCHAIN}/bin REQUIRED)
find_path(CAIRN_BOOST_INCLUDE_DIR boost/graph/adjacency_list.hpp REQUIRED)

set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/packaging)
set(adapters ${PROJECT_SOURCE_DIR}/adapters)
set(out ${CMAKE_CURRENT_BINARY_DIR})

set(sources "")
foreach(target cairn_engine cairn_c_objects)
  get_target_property(folder ${target} SOURCE_DIR)
  foreach(property CXX_MODULE_SET_public_modules CXX_MODULE_SET_private_modules SOURCES)
    get_property(files TARGET ${target} PROPERTY ${property})
    foreach(file IN LISTS files)
      cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${folder})
      list(APPEND sources ${file})
    endforeach()
  endforeach()
endforeach()
list(REMOVE_DUPLICATES sources)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${adapters}/c/*.h ${adapters}/c/*.hpp ${PROJECT_SOURCE_DIR}/modules/*.hpp
     ${PROJECT_SOURCE_DIR}/plugins/*.hpp)

set(flattened ${out}/cairn_flattened.inc)
add_custom_command(OUTPUT ${flattened}
  COMMAND ${CAIRN_LUA} ${scripts}/flatten.lua ${PROJECT_SOURCE_DIR} ${flattened} ${sources}
  DEPENDS ${scripts}/flatten.lua ${sources} ${headers} VERBATIM)

set(boost ${out}/boost_headers/boost/version.hpp)
add_custom_command(OUTPUT ${boost}
  COMMAND bash ${scripts}/copy_boost.sh ${CMAKE_CXX_COMPILER} ${flattened} ${CAIRN_BOOST_INCLUDE_DIR} ${out}/boost_headers
  DEPENDS ${scripts}/copy_boost.sh ${flattened} VERBATIM)

file(GLOB annotations CONFIGURE_DEPENDS ${adapters}/lua/types/*.lua)
add_custom_command(OUTPUT pathfinder.script_api
  COMMAND ${CAIRN_LUA} ${scripts}/script_api.lua pathfinder.script_api ${annotations}
  DEPENDS ${scripts}/script_api.lua ${annotations} VERBATIM)

set(compile -std=c++20 -O2 -fPIC -fno-exceptions -fno-rtti -fvisibility=hidden ${cairn_code_options}
            -I${out} -I${out}/boost_headers -I${adapters}/c/include ${CMAKE_CURRENT_SOURCE_DIR}/graph_pathfinder/src/engine.cpp)
set(arm_options --no-default-config --target=aarch64-conda-linux-gnu --gcc-toolchain=${CAIRN_ARM_TOOLCHAIN}
                      --sysroot=${CAIRN_ARM_TOOLCHAIN}/aarch64-conda-linux-gnu/sysroot)
set(seal ${PROJECT_SOURCE_DIR}/cmake/seal.sh)
add_custom_command(OUTPUT arm64-linux.o
  COMMAND ${CMAKE_CXX_COMPILER} ${arm_options} ${compile} -c -o arm64-unsealed.o
  COMMAND bash ${seal} arm64-linux.o arm64-unsealed.o -- ${CAIRN_ARM_TOOLCHAIN}/bin/aarch64-conda-linux-gnu-g++
  DEPENDS ${seal} ${boost} VERBATIM)
add_custom_command(OUTPUT wasm-web.o
  COMMAND bash ${scripts}/web_object.sh ${CAIRN_WEB_TOOLCHAIN} wasm-web.o ${compile}
  DEPENDS ${scripts}/web_object.sh ${boost} VERBATIM)

set(libraries lib/x86_64-linux/libcairn.a)
set(native cairn_c)
if(TARGET cairn_c_no_readers)
  set(native cairn_c_no_readers)
endif()
add_custom_command(OUTPUT ${libraries}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${native}> ${libraries} DEPENDS ${native} VERBATIM)
foreach(platform arm64-linux wasm-web)
  add_custom_command(OUTPUT lib/${platform}/libcairn.a
    COMMAND ${CAIRN_LLVM_AR} rcsD lib/${platform}/libcairn.a ${platform}.o DEPENDS ${platform}.o VERBATIM)
  list(APPEND libraries lib/${platform}/libcairn.a)
endforeach()

# It always runs, since it is quick and copies whole folders.
add_custom_target(defold_zip
  COMMAND bash ${scripts}/assemble.sh ${adapters} ${out} ${cairn_package_folder}/cairn-defold.zip
  DEPENDS ${libraries} ${boost} pathfinder.script_api VERBATIM)
