# Installs the headers and the files that find_package(strided) reads.
include(CMakePackageConfigHelpers)

block()
  set(is_static ON)
  if(BUILD_SHARED_LIBS)
    set(is_static OFF)
  endif()
  configure_file(${CMAKE_CURRENT_LIST_DIR}/strided-config.cmake.in strided-config.cmake @ONLY)
endblock()
# Before 1.0, a new minor version may change the interface.
write_basic_package_version_file(strided-config-version.cmake COMPATIBILITY SameMinorVersion)

install(DIRECTORY include/ TYPE INCLUDE COMPONENT engine)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/strided-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/strided-config-version.cmake
              ${CMAKE_CURRENT_LIST_DIR}/cblas.cmake
        DESTINATION ${STRIDED_PACKAGE_DIR} COMPONENT engine)
