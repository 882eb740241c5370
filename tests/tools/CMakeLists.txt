add_python_suite(tools)
set_property(TEST tools APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tools)
