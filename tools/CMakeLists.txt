if("--coverage" IN_LIST STRIDED_INSTRUMENTATION)
  target_sources(stridecheck PRIVATE reach_hooks.cpp)
  # Without PIE, an address in the running program is the one that addr2line knows.
  target_link_options(stridecheck PRIVATE -no-pie LINKER:--wrap=_exit,--wrap=__cxa_throw)
endif()
