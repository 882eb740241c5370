find_package(nlohmann_json REQUIRED)

checker_library(reports *.cpp)
target_link_libraries(
  stridecheck_reports
  PUBLIC stridecheck::properties
  PRIVATE stridecheck::script strided::strided nlohmann_json::nlohmann_json)
