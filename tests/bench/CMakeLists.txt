find_package(benchmark REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(strided_bench EXCLUDE_FROM_ALL ${sources})
target_include_directories(strided_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(strided_bench PRIVATE strided::strided torch benchmark::benchmark
                                            OpenMP::OpenMP_CXX)
