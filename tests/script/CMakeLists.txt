add_suite(script stridecheck::script stridecheck::engine_backend)
add_python_suite(script)
