add_python_suite(subjects)

if(STRIDED_INSTALL)
  add_test(NAME installed_conformance
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed_conformance.sh ${PROJECT_BINARY_DIR}
                   -G ${CMAKE_GENERATOR} -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}
                   -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                   "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}")
  cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)
  set_tests_properties(installed_conformance
                       PROPERTIES ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${cmake_folder})
endif()
