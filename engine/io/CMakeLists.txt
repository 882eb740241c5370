engine_library(strided_io io *.cpp)
target_link_libraries(strided_io PUBLIC strided::strided
                      PRIVATE libzip::zip $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
