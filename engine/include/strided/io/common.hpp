#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "strided/error.hpp"
#include "strided/tensor.hpp"

namespace strided::io {

/// What every load and save throws: "cannot load PATH: CAUSE". After a failed save, the file that
/// was at the path is as it was.
class FileError : public RuntimeError {
 public:
  using RuntimeError::RuntimeError;
};

/// Tensors by name.
using TensorMap = std::map<std::string, Tensor, std::less<>>;

}  // namespace strided::io
