set(pages library files views-and-strides)
list(TRANSFORM pages REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/docs/\\1.md")
list(APPEND pages ${PROJECT_SOURCE_DIR}/README.md)
add_custom_command(
  OUTPUT snippets.cpp
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/snippets.py snippets.cpp ${pages}
  DEPENDS snippets.py ${pages})

find_package(dlpack REQUIRED)
add_suite(docs strided::io dlpack::dlpack)
target_sources(docs_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp)
