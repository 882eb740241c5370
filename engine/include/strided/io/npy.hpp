#pragma once

#include "strided/io/common.hpp"

namespace strided::io {

/// Reads a NumPy file of format 1 to 3, in either byte order, into a new tensor. A file in Fortran
/// order gives column-major strides.
Tensor load_npy(const std::filesystem::path& path);

/// Writes the values, in Fortran order if the tensor is column-major. NumPy has no bfloat16.
void save_npy(const std::filesystem::path& path, const Tensor& tensor);

}  // namespace strided::io
