find_package(hwy REQUIRED)
add_suite(indexing strided::strided hwy::hwy)
target_include_directories(indexing_tests PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
