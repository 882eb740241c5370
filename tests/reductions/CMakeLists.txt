find_package(hwy REQUIRED)
add_suite(reductions strided::strided hwy::hwy)
target_include_directories(reductions_tests PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
