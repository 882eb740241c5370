add_python_suite(cli)

# Its report is the one that CI keeps.
add_test(NAME conformance COMMAND stridecheck check --seed 1 --programs 200000 --out
                                  ${PROJECT_BINARY_DIR}/stridecheck-report)
set_tests_properties(conformance PROPERTIES PROCESSORS 2 TIMEOUT 1200)

add_test(NAME sweep COMMAND stridecheck sweep --depth quick --out
                            ${CMAKE_CURRENT_BINARY_DIR}/sweep-report)
set_tests_properties(sweep PROPERTIES PROCESSORS 2 TIMEOUT 1200)

add_test(NAME engine_stands_alone COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:strided>
                                          -P ${CMAKE_CURRENT_SOURCE_DIR}/engine_stands_alone.cmake)
