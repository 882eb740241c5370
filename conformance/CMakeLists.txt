# The checker as GoogleTest cases, for a library in C++: find_package(stridecheck).
find_package(GTest QUIET)
if(NOT GTest_FOUND)
  return()
endif()

checker_library(conformance *.cpp)
target_compile_features(stridecheck_conformance PUBLIC cxx_std_20)
target_include_directories(stridecheck_conformance
                           PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(
  stridecheck_conformance
  PUBLIC stridecheck::program GTest::gtest
  PRIVATE stridecheck::reports stridecheck::libtorch_backend)

if(NOT STRIDED_INSTALL)
  return()
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/stridecheck)
# The headers name each other from the project's root, which this folder stands for.
set(root_dir ${CMAKE_INSTALL_INCLUDEDIR}/stridecheck)
foreach(name IN ITEMS conformance libtorch_backend program properties reports script)
  set_target_properties(stridecheck_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS stridecheck_${name} EXPORT stridecheck-targets COMPONENT conformance
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${root_dir})
endforeach()
install(EXPORT stridecheck-targets NAMESPACE stridecheck:: DESTINATION ${package_dir}
        COMPONENT conformance)
install(DIRECTORY include/ TYPE INCLUDE COMPONENT conformance)
install(DIRECTORY ../oracle/program DESTINATION ${root_dir}/oracle COMPONENT conformance
        FILES_MATCHING PATTERN *.hpp)

include(CMakePackageConfigHelpers)
configure_file(stridecheck-config.cmake.in stridecheck-config.cmake @ONLY)
write_basic_package_version_file(stridecheck-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/stridecheck-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/stridecheck-config-version.cmake ../cmake/libtorch.cmake
        DESTINATION ${package_dir} COMPONENT conformance)
