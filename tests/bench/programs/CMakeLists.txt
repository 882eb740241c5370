add_executable(libtorch_share EXCLUDE_FROM_ALL libtorch_share.cpp)
target_link_libraries(libtorch_share PRIVATE stridecheck::properties stridecheck::libtorch_backend
                                             stridecheck::engine_backend strided::strided)
