find_package(dlpack REQUIRED)

add_suite(interop strided::strided torch dlpack::dlpack ${CMAKE_DL_LIBS})
