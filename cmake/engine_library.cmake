# engine_library(TARGET NAME GLOB) makes the library that users link as strided::NAME, static or
# shared as BUILD_SHARED_LIBS says, and installs it.
function(engine_library target name glob)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${glob})
  add_library(${target} ${sources})
  add_library(strided::${name} ALIAS ${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
  # Position-independent even when static, for plug-ins and Python modules; calls still inline.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition ${STRIDED_INSTRUMENTATION})
  set_target_properties(
    ${target}
    PROPERTIES EXPORT_NAME ${name}
               POSITION_INDEPENDENT_CODE ON
               VISIBILITY_INLINES_HIDDEN ON
               CXX_VISIBILITY_PRESET default
               VERSION ${PROJECT_VERSION}
               SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(STRIDED_INSTALL)
    install(TARGETS ${target} EXPORT ${target}-targets COMPONENT engine)
    install(EXPORT ${target}-targets NAMESPACE strided:: DESTINATION ${STRIDED_PACKAGE_DIR}
            COMPONENT engine)
  endif()
endfunction()
