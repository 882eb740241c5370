cmake_minimum_required(VERSION 3.25)
project(strided VERSION 0.1.0 LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  option(STRIDED_ENGINE_ONLY "Configure the engine alone, without the checker and the tests" OFF)
  option(STRIDED_BUILD_TESTS "Build the tests and benchmarks" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
else()
  set(STRIDED_ENGINE_ONLY ON)
  # The parent's flags reach this folder, and with fast maths NaN would not behave as in PyTorch.
  add_compile_options(-fno-fast-math)
  if(NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
    # With no build type chosen, the kernels would otherwise be compiled unoptimised.
    add_compile_options($<$<CONFIG:>:-O2>)
  endif()
endif()

option(STRIDED_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
if(STRIDED_INSTALL)
  include(GNUInstallDirs)
endif()
if(PROJECT_IS_TOP_LEVEL)
  # What is installed finds its neighbours wherever the prefix moves, and LibTorch where it was.
  list(APPEND CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
  if(NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH)
    set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Results are compared bit for bit, so the compiler may not fuse a multiply with an add.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

# Only the engine and its tests are compiled with these, so the checker's objects come from ccache.
set(STRIDED_INSTRUMENTATION "" CACHE STRING "A list of flags, for sanitizers or coverage")
mark_as_advanced(STRIDED_INSTRUMENTATION)
add_link_options(${STRIDED_INSTRUMENTATION})

add_subdirectory(engine)
if(STRIDED_ENGINE_ONLY)
  return()
endif()

include(cmake/checker_library.cmake)
include(cmake/libtorch.cmake)
add_subdirectory(oracle)
add_subdirectory(properties)
add_subdirectory(reports)
add_subdirectory(cli)
add_subdirectory(conformance)

if(STRIDED_INSTALL)
  if(NOT BUILD_SHARED_LIBS)
    # Otherwise CMake pads the rpath with empty entries, each of which means the working directory.
    set_target_properties(stridecheck PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  endif()
  install(TARGETS stridecheck COMPONENT checker)
  file(GLOB adapters CONFIGURE_DEPENDS oracle/adapters/*.py)
  install(FILES ${adapters} DESTINATION ${CMAKE_INSTALL_DATADIR}/stridecheck/adapters
          COMPONENT checker)
endif()

if(STRIDED_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(tools)
endif()
