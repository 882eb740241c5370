if("--coverage" IN_LIST STRIDED_INSTRUMENTATION)
  find_package(fmt REQUIRED)
  foreach(program IN ITEMS stridecheck engine_tests interop_tests)
    target_sources(${program} PRIVATE reach_hooks.cpp)
    target_link_libraries(${program} PRIVATE fmt::fmt)
    # Without PIE, an address in the running program is the one that addr2line knows.
    target_link_options(${program} PRIVATE -no-pie LINKER:--wrap=_exit,--wrap=__cxa_throw)
  endforeach()
endif()
