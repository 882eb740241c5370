add_suite(engine strided::strided)
