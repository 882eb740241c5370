# The quick check. prove_routes.sh builds from scratch by every route, and is run by hand.
add_installed_test(installed_package)
