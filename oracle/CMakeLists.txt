find_package(fmt 10 REQUIRED)
find_package(Torch REQUIRED)

checker_library(program program/*.cpp)
target_link_libraries(stridecheck_program PUBLIC fmt::fmt)

checker_library(script script/*.cpp)
target_link_libraries(stridecheck_script PUBLIC stridecheck::program PRIVATE strided::strided)

checker_library(engine_backend backends/engine*.cpp)
target_link_libraries(stridecheck_engine_backend PUBLIC stridecheck::program PRIVATE strided::strided)
target_compile_definitions(stridecheck_engine_backend PRIVATE STRIDED_VERSION="${PROJECT_VERSION}")

checker_library(libtorch_backend backends/libtorch*.cpp)
target_link_libraries(stridecheck_libtorch_backend PUBLIC stridecheck::program PRIVATE torch)

find_package(nlohmann_json REQUIRED)
checker_library(subprocess_backend backends/subprocess*.cpp)
target_link_libraries(
  stridecheck_subprocess_backend
  PUBLIC stridecheck::program
  PRIVATE nlohmann_json::nlohmann_json)
