add_suite(printing strided::strided)
add_python_suite(printing)
