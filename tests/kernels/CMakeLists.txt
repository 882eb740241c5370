find_package(hwy REQUIRED)
add_suite(kernels strided::strided hwy::hwy)
target_include_directories(kernels_tests PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
# The plain loops that give the expected values run over millions of elements.
target_compile_options(kernels_tests PRIVATE -O1)
