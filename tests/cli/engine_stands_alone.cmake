# Fails if the engine's library defines or needs any symbol of LibTorch.
execute_process(COMMAND ${NM} --demangle ${LIBRARY} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "strided::Tensor::view")
  message(FATAL_ERROR "${LIBRARY} is not the engine")
endif()
if(symbols MATCHES "[ (<](at|c10|torch)::[^\n]*")
  message(FATAL_ERROR "the engine uses LibTorch:${CMAKE_MATCH_0}")
endif()
