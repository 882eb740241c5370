# A program of its own, because it replaces operator new.
add_suite(memory strided::strided)
