find_package(rapidcheck REQUIRED)
find_package(nlohmann_json REQUIRED)

checker_library(properties *.cpp)
target_link_libraries(
  stridecheck_properties
  PUBLIC stridecheck::program rapidcheck
  PRIVATE stridecheck::script nlohmann_json::nlohmann_json)
