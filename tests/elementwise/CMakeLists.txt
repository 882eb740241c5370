find_package(hwy REQUIRED)
add_suite(elementwise strided::strided hwy::hwy)
target_include_directories(elementwise_tests PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
