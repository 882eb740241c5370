find_package(Torch REQUIRED)

add_suite(plan strided::strided torch)
add_python_suite(plan)
