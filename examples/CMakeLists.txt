# Each source here is one program, example_NAME. The folders are projects of their own.
file(GLOB sources CONFIGURE_DEPENDS *.cpp consumer/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE strided::io)
endforeach()

# The tests build this one against the installed package. Here it is only for editors and lint.
find_package(xtensor QUIET)
if(xtensor_FOUND)
  add_executable(example_xtensor EXCLUDE_FROM_ALL xtensor/xtensor_conformance.cpp)
  target_compile_definitions(example_xtensor PRIVATE XTENSOR_ENABLE_ASSERT
                             KNOWN_FILE="${CMAKE_CURRENT_SOURCE_DIR}/xtensor/known.txt")
  target_link_libraries(example_xtensor PRIVATE stridecheck::conformance xtensor)
endif()
