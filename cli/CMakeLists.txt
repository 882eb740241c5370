find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(stridecheck ${sources})
target_compile_definitions(stridecheck PRIVATE STRIDECHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(
  stridecheck PRIVATE stridecheck::reports stridecheck::script stridecheck::engine_backend
                      stridecheck::libtorch_backend stridecheck::subprocess_backend strided::strided CLI11::CLI11)
