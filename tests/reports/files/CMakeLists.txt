add_python_suite(report_files)
set_property(TEST report_files APPEND PROPERTY ENVIRONMENT
                                               REPORT_DRIVER=$<TARGET_FILE:report_driver>)
