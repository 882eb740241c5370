option(STRIDED_WITH_OPENMP "Run large ops on several threads, if OpenMP is found" ON)
option(STRIDED_WITH_CBLAS "Multiply float matrices with a CBLAS, if one is found" ON)
option(STRIDED_WITH_IO "Build strided::io, if libzip and nlohmann_json are found" ON)

set(STRIDED_FMT_VERSION 10)
set(STRIDED_HWY_VERSION 1.4)
set(STRIDED_PACKAGE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/strided)
include(../cmake/dependencies.cmake)
include(../cmake/engine_library.cmake)
find_package(Threads REQUIRED)

engine_library(strided strided src/*.cpp)
target_compile_features(strided PUBLIC cxx_std_20)
target_include_directories(strided PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(strided PUBLIC fmt::fmt PRIVATE hwy::hwy Threads::Threads)

set(has_openmp OFF)
if(STRIDED_WITH_OPENMP)
  find_package(OpenMP QUIET COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    set(has_openmp ON)
    target_link_libraries(strided PRIVATE OpenMP::OpenMP_CXX)
  endif()
endif()

set(has_cblas OFF)
if(STRIDED_WITH_CBLAS)
  include(../cmake/cblas.cmake)
  if(TARGET strided::cblas)
    set(has_cblas ON)
    target_link_libraries(strided PRIVATE strided::cblas)
    target_compile_definitions(strided PRIVATE STRIDED_HAS_CBLAS)
  endif()
endif()

set(has_io OFF)

message(STATUS "strided ${PROJECT_VERSION}: OpenMP ${has_openmp}, CBLAS ${has_cblas}, io ${has_io}")

if(STRIDED_INSTALL)
  include(../cmake/package.cmake)
endif()
