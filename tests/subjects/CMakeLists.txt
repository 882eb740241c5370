add_python_suite(subjects)
