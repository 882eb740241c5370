add_python_suite(examples)
