# Compiler settings for Cairn's own targets.
include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Fused multiply-add rounds differently, and would make results depend on the processor.
add_compile_options(-ffp-contract=off -fno-math-errno -ffunction-sections -fdata-sections)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion $<$<BOOL:${CAIRN_WARNINGS_AS_ERRORS}>:-Werror>)

if(CAIRN_SANITIZE)
  # The vptr check needs RTTI, which the engine library is built without.
  add_compile_options(-fsanitize=${CAIRN_SANITIZE} -fno-sanitize=vptr -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${CAIRN_SANITIZE})
endif()

# For whatever goes into a game.
function(cairn_embeddable target)
  target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
endfunction()

# For programs and loadable modules, which must run where the toolchain is not.
function(cairn_self_contained target)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CAIRN_SANITIZE)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endfunction()

# Adds the C++ files in some folders and below. Module units go into a file set of the given visibility.
function(cairn_add_folders target visibility)
  string(TOLOWER "${visibility}_modules" file_set)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE units CONFIGURE_DEPENDS ${folder}/*.cppm)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    if(units)
      target_sources(${target} ${visibility} FILE_SET ${file_set} TYPE CXX_MODULES BASE_DIRS ${PROJECT_SOURCE_DIR}
                     FILES ${units})
    endif()
  endforeach()
endfunction()
