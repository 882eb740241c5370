add_suite(threads strided::strided)
