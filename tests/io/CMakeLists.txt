add_suite(io strided::io)

add_executable(io_driver driver/io_driver.cpp)
target_compile_options(io_driver PRIVATE -O0)
target_link_libraries(io_driver PRIVATE strided::io)

add_python_suite(io_peers)
set_property(TEST io_peers APPEND PROPERTY ENVIRONMENT IO_DRIVER=$<TARGET_FILE:io_driver>)
