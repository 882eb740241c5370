find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

file(GLOB assets CONFIGURE_DEPENDS html/*.html html/*.css html/*.js)
set(embed ${CMAKE_CURRENT_SOURCE_DIR}/html/embed.cmake)
add_custom_command(
  OUTPUT assets.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=assets.cpp -P ${embed}
  DEPENDS ${assets} ${embed})

checker_library(reports *.cpp)
target_sources(stridecheck_reports PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
target_link_libraries(
  stridecheck_reports
  PUBLIC stridecheck::properties
  PRIVATE stridecheck::script strided::strided nlohmann_json::nlohmann_json pugixml::pugixml)
