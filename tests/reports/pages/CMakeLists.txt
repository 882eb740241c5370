add_python_suite(report_pages)
set_property(TEST report_pages APPEND PROPERTY ENVIRONMENT
                                               REPORT_DRIVER=$<TARGET_FILE:report_driver>)
# So that CTest lists it as skipped where there is no Chromium.
set_tests_properties(report_pages PROPERTIES SKIP_REGULAR_EXPRESSION "(^|\n)[0-9]+ skipped in ")
