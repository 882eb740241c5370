find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

# The suites that need neither LibTorch nor the checker. Their tests have the label "engine".
add_custom_target(engine_suites)

# add_suite(NAME LIBRARY...) makes NAME_tests from the sources in the calling folder.
# Under CTest its properties are seeded; run directly, they draw a fresh seed.
function(add_suite name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${name}_tests PRIVATE TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
  # Test bodies take longer to optimise than to run.
  target_compile_options(${name}_tests PRIVATE ${STRIDED_INSTRUMENTATION} -O0)
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock_main rapidcheck)
  set(label checker)
  if(NOT ARGN MATCHES "torch|stridecheck")
    set(label engine)
    add_dependencies(engine_suites ${name}_tests)
  endif()
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 600
                       LABELS ${label} ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

# add_python_suite(NAME) runs pytest on the calling folder. STRIDECHECK names the built program.
function(add_python_suite name)
  add_test(NAME ${name} COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider
                                ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT STRIDECHECK=$<TARGET_FILE:stridecheck>
                                          TIMEOUT 1200)
endfunction()

# add_installed_test(NAME) runs NAME.sh of the calling folder, which installs this build and uses it.
function(add_installed_test name)
  if(NOT STRIDED_INSTALL)
    return()
  endif()
  add_test(NAME ${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh ${PROJECT_BINARY_DIR}
                   -G ${CMAKE_GENERATOR} -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}
                   -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                   "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}")
  cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION
                                          PATH=path_list_prepend:${cmake_folder})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
