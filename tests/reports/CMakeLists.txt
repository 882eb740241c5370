set(libraries stridecheck::reports stridecheck::script stridecheck::engine_backend
              stridecheck::libtorch_backend)
add_suite(reports ${libraries})

add_executable(report_driver driver/report_driver.cpp)
target_compile_options(report_driver PRIVATE -O0)
target_link_libraries(report_driver PRIVATE ${libraries})

add_subdirectory(files)
add_subdirectory(pages)
