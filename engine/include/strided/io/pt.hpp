#pragma once

#include "strided/io/common.hpp"
#include "strided/io/value.hpp"

namespace strided::io {

/// Reads what `torch.save` wrote into new storages, and runs nothing. Tensors that shared a storage
/// share one again, with their strides and offsets. A parameter becomes a plain tensor, and a
/// tensor from any device comes to the CPU. Whatever a Value cannot hold is refused.
Value load_pt(const std::filesystem::path& path);

/// Writes a file for `torch.load(weights_only=True)`. Each storage is written once and whole, even
/// the part that no view shows: clone a small view of a large or private storage first.
void save_pt(const std::filesystem::path& path, const Value& value);

}  // namespace strided::io
