cmake_minimum_required(VERSION 3.16)
project(CConsumer LANGUAGES C)
find_package(Cairn 0.1 REQUIRED COMPONENTS c ${COMPONENTS})

foreach(library c c_shared)
  add_executable(with_${library} first_path.c)
  target_link_libraries(with_${library} PRIVATE Cairn::${library})
endforeach()
