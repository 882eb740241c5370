add_executable(call_shares EXCLUDE_FROM_ALL call_shares.cpp ${PROJECT_SOURCE_DIR}/cli/unwind_cache.cpp)
target_link_libraries(call_shares PRIVATE stridecheck::properties stridecheck::libtorch_backend
                                          stridecheck::engine_backend strided::strided)
