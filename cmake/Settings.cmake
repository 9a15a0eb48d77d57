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
cmake_path(SET cairn_package_folder NORMALIZE ${PROJECT_BINARY_DIR}/../package)
string(TOLOWER cairn-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}-${CMAKE_SYSTEM_NAME} cairn_package_name)

# For binaries. Source stays compatible, but a struct may grow with the minor version.
set(CAIRN_COMPATIBLE_VERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(LINUX)
  set(cairn_system_libraries m pthread)
endif()

# Fused multiply-add rounds differently, and would make results depend on the processor.
set(cairn_code_options -ffp-contract=off -fno-math-errno -ffunction-sections -fdata-sections)
add_compile_options(${cairn_code_options})
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion)

# A reduced interface leaves out what its importers cannot use, which is most of any header.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 21)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fmodules-reduced-bmi>)
endif()

if(CAIRN_SANITIZE)
  # The vptr check needs RTTI, which the engine library is built without.
  add_compile_options(-fsanitize=${CAIRN_SANITIZE} -fno-sanitize=vptr -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${CAIRN_SANITIZE})
endif()
if(CAIRN_COUNT_STEPS)
  # Each basic block then calls a hook, by which the tests count work without asking the code that does it.
  add_compile_options(-fsanitize-coverage=trace-pc-guard)
  add_compile_definitions(CAIRN_COUNT_STEPS)
endif()

# For whatever goes into a game. An older CMake cannot compile an interface anew for an importer with other flags,
# so there the engine has the flags of those that import it.
function(cairn_embeddable target)
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 4.4 OR NOT CAIRN_BUILD_TOOLS)
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
  endif()
endfunction()

# For sources that are slow to optimise and take little of the running time. On a whole target this flag would
# have CMake compile the library's module interfaces once more.
function(cairn_optimise_lightly)
  set(level $<IF:$<CONFIG:Debug>,-O0,-O1>)
  if(CAIRN_SANITIZE)
    set(level -O0)
  endif()
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS ${level})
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

# Offers the library cairn_<name> as Cairn::<name>, here and in an export set of the installed package.
# Call it once the library has its modules.
function(cairn_publish name export_set)
  add_library(Cairn::${name} ALIAS cairn_${name})
  set_target_properties(cairn_${name} PROPERTIES EXPORT_NAME ${name})
  if(CAIRN_INSTALL)
    install(TARGETS cairn_${name} EXPORT ${export_set} FILE_SET public_modules DESTINATION ${CMAKE_INSTALL_DATADIR}/cairn)
    set_property(GLOBAL APPEND PROPERTY cairn_published cairn_${name})
  endif()
endfunction()

# Links a C library, statically where its archive is to be had. The archive is then installed beside Cairn's own,
# so that neither the programs nor the users of the package need the library.
function(cairn_link_archive target header name)
  set(archive ${CMAKE_STATIC_LIBRARY_PREFIX}${name}${CMAKE_STATIC_LIBRARY_SUFFIX})
  find_path(CAIRN_${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(CAIRN_${name}_LIBRARY NAMES ${archive} ${name} NAMES_PER_DIR REQUIRED)
  set(installed ${name})
  if(CAIRN_INSTALL AND CAIRN_${name}_LIBRARY MATCHES "/${archive}$")
    install(FILES ${CAIRN_${name}_LIBRARY} DESTINATION ${CMAKE_INSTALL_LIBDIR}/cairn)
    set(installed $<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/cairn/${archive})
  endif()
  # The headers go by a target of their own, since the package would otherwise name their folder.
  add_library(cairn_${name}_headers INTERFACE IMPORTED)
  target_include_directories(cairn_${name}_headers INTERFACE ${CAIRN_${name}_INCLUDE_DIR})
  set(link $<BUILD_INTERFACE:${CAIRN_${name}_LIBRARY}> $<INSTALL_INTERFACE:${installed}>)
  target_link_libraries(${target} PRIVATE $<BUILD_LOCAL_INTERFACE:cairn_${name}_headers> ${link})
  # The C library holds the readers too.
  set(cairn_${name}_link ${link} PARENT_SCOPE)
  set(cairn_reader_libraries ${cairn_reader_libraries} ${name} PARENT_SCOPE)
endfunction()

# Links a program with the system's build of a peer: the folder of its headers, and then its libraries.
function(cairn_link_peer target headers)
  target_include_directories(${target} SYSTEM PRIVATE ${headers})
  target_link_libraries(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES SKIP_BUILD_RPATH ON)
  cairn_self_contained(${target})
  # The system's libraries may need a newer C library than the toolchain links against.
  target_link_options(${target} PRIVATE -Wl,--allow-shlib-undefined)
endfunction()
