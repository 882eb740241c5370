option(STRIDED_FUZZ "Instrument the parsers and build their libFuzzer targets; needs clang" OFF)

function(add_fuzz_target name)
  set(library ${name}_target)
  add_library(${library} STATIC targets/${name}.cpp)
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${library} PRIVATE TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${library} PRIVATE ${ARGN})
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL targets/entry.cpp)
  target_compile_definitions(fuzz_${name} PRIVATE FUZZ_TARGET=${name})
  target_link_libraries(fuzz_${name} PRIVATE ${library})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer,address,undefined)
endfunction()

add_fuzz_target(script stridecheck::script stridecheck::engine_backend strided::strided)
add_fuzz_target(replies stridecheck::subprocess_backend stridecheck::properties
                stridecheck::script stridecheck::engine_backend)
add_fuzz_target(tensor_file strided::io)
add_suite(fuzz script_target replies_target tensor_file_target stridecheck::subprocess_backend)

# instrument(TARGET GLOB...): only code that meets the input, since the rest is slow to compile so.
function(instrument target)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set_property(
    SOURCE ${sources} TARGET_DIRECTORY ${target} APPEND
    PROPERTY COMPILE_OPTIONS -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
             -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
endfunction()

if(STRIDED_FUZZ)
  instrument(stridecheck_script oracle/script/*.cpp)
  instrument(strided engine/src/plan/*.cpp engine/src/print/*.cpp)
  instrument(stridecheck_subprocess_backend oracle/backends/subprocess_replies.cpp
             oracle/backends/subprocess_mirror.cpp)
  instrument(stridecheck_program oracle/program/elements.cpp oracle/program/observer.cpp
             oracle/program/trace.cpp)
  instrument(stridecheck_properties properties/compare/*.cpp)
  instrument(strided_io engine/io/*.cpp)
  instrument(strided engine/src/layout/extent.cpp engine/src/layout/foreign.cpp)
endif()
