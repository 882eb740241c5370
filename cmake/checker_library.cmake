# checker_library(NAME GLOB...) makes the static library stridecheck_NAME from the matching sources.
# Its headers are included by their path from the project's root.
function(checker_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  add_library(stridecheck_${name} STATIC ${sources})
  add_library(stridecheck::${name} ALIAS stridecheck_${name})
  target_include_directories(stridecheck_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
endfunction()
