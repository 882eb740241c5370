# The engine's two required libraries: found if they are installed, and fetched if not.
include(FetchContent)

FetchContent_Declare(
  fmt GIT_REPOSITORY https://github.com/fmtlib/fmt.git GIT_TAG 12.1.0 GIT_SHALLOW ON SYSTEM
  FIND_PACKAGE_ARGS ${STRIDED_FMT_VERSION} CONFIG)
FetchContent_Declare(
  hwy GIT_REPOSITORY https://github.com/google/highway.git GIT_TAG 1.4.0 GIT_SHALLOW ON SYSTEM
  FIND_PACKAGE_ARGS ${STRIDED_HWY_VERSION} CONFIG)

# Plain variables in a scope of their own, so that a parent project sees none of them.
block()
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  set(BUILD_TESTING OFF)
  set(FMT_INSTALL ${STRIDED_INSTALL})
  set(HWY_ENABLE_INSTALL ${STRIDED_INSTALL})
  set(HWY_ENABLE_CONTRIB OFF)
  set(HWY_ENABLE_EXAMPLES OFF)
  set(HWY_ENABLE_TESTS OFF)
  FetchContent_MakeAvailable(fmt hwy)
endblock()

# Highway gives its target a namespace only when it is installed.
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy ALIAS hwy)
endif()
