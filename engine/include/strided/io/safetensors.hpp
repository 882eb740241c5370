#pragma once

#include "strided/io/common.hpp"

namespace strided::io {

using Metadata = std::map<std::string, std::string, std::less<>>;

struct Safetensors {
  TensorMap tensors;
  Metadata metadata;
};

/// Maps the file: elements are read when first touched, and a write changes only this process's
/// copy. While a tensor lives, the file may be deleted, or replaced as `save_safetensors` does, but
/// no one may rewrite it in place. A tensor that the file misaligns is copied.
Safetensors load_safetensors(const std::filesystem::path& path);

/// Writes each tensor's values in row-major order, so tensors that share a storage no longer will.
/// Names and metadata are UTF-8. The format has no complex128.
void save_safetensors(const std::filesystem::path& path, const TensorMap& tensors,
                      const Metadata& metadata = {});

}  // namespace strided::io
