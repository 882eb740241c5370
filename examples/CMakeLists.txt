# Each source here is one program, example_NAME. The folders are projects of their own.
file(GLOB sources CONFIGURE_DEPENDS *.cpp consumer/*.cpp)
list(FILTER sources EXCLUDE REGEX /xtensor[^/]*$)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE strided::io)
endforeach()
