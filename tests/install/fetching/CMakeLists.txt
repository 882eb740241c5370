# A project that fetches strided from STRIDED_URL, and checks that it keeps to itself.
cmake_minimum_required(VERSION 3.25)
project(fetching LANGUAGES CXX)

function(describe_settings result)
  get_directory_property(options COMPILE_OPTIONS)
  set(${result} "${options}|${CMAKE_BUILD_TYPE}|${CMAKE_CXX_FLAGS}|${CMAKE_CXX_STANDARD}|\
${CMAKE_RUNTIME_OUTPUT_DIRECTORY}|${CMAKE_INSTALL_RPATH}|${BUILD_SHARED_LIBS}|${BUILD_TESTING}"
      PARENT_SCOPE)
endfunction()

describe_settings(before)
include(FetchContent)
FetchContent_Declare(strided GIT_REPOSITORY ${STRIDED_URL} GIT_TAG ${STRIDED_COMMIT})
FetchContent_MakeAvailable(strided)
describe_settings(after)
if(NOT before STREQUAL after OR TARGET stridecheck)
  message(FATAL_ERROR "strided changed its parent: ${before} became ${after}")
endif()

add_executable(transpose ${strided_SOURCE_DIR}/examples/consumer/transpose.cpp)
target_link_libraries(transpose PRIVATE strided::strided)
