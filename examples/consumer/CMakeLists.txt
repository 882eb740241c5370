# A project of its own, which uses the installed package:
#   cmake -S examples/consumer -B consumer-build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(strided 0.1 REQUIRED OPTIONAL_COMPONENTS io)

add_executable(transpose transpose.cpp)
target_link_libraries(transpose PRIVATE strided::strided)

if(TARGET strided::io)
  add_executable(checkpoint checkpoint.cpp)
  target_link_libraries(checkpoint PRIVATE strided::io)
endif()
