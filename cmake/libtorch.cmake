find_package(Torch REQUIRED)

# LibTorch's MKL and the engine's CBLAS export the same symbols, and the first that a program lists
# serves the whole process. MKL goes first, so that the oracle computes as PyTorch does in Python.
# The engine's matmul then calls MKL too.
find_library(STRIDED_TORCH_MKL mkl_intel_lp64 PATHS ${TORCH_INSTALL_PREFIX}/lib NO_DEFAULT_PATH)
mark_as_advanced(STRIDED_TORCH_MKL)
if(STRIDED_TORCH_MKL)
  target_link_options(torch INTERFACE "LINKER:--no-as-needed,${STRIDED_TORCH_MKL},--as-needed")
endif()
