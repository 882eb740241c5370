# A project of its own, which checks xtensor with the installed package:
#   cmake -S examples/xtensor -B xtensor-build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.25)
project(xtensor_conformance LANGUAGES CXX)

find_package(stridecheck 0.1 REQUIRED)
find_package(xtensor REQUIRED)

add_executable(xtensor_conformance xtensor_conformance.cpp)
target_compile_definitions(xtensor_conformance PRIVATE XTENSOR_ENABLE_ASSERT
                           KNOWN_FILE="${CMAKE_CURRENT_SOURCE_DIR}/known.txt")
target_link_libraries(xtensor_conformance PRIVATE stridecheck::conformance xtensor)

enable_testing()
include(GoogleTest)
gtest_discover_tests(xtensor_conformance DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
