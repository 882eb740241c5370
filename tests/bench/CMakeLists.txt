find_package(benchmark REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(strided_bench EXCLUDE_FROM_ALL ${sources})
target_link_libraries(strided_bench PRIVATE strided::strided stridecheck::program torch
                                            benchmark::benchmark OpenMP::OpenMP_CXX)
target_compile_definitions(strided_bench PRIVATE BENCH_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
                                                 PYTHON_PROGRAM="${Python_EXECUTABLE}")

add_subdirectory(programs)
