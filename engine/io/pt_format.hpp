#pragma once

#include <set>
#include <string_view>

#include "core/require.hpp"
#include "elements.hpp"
#include "text.hpp"

// A .pt file is a ZIP archive with one folder. In it, `data.pkl` is the pickled value and
// `data/KEY` the bytes of a storage. The pickle spells
//   a storage as the persistent id ('storage', CLASS, KEY, DEVICE, ELEMENT COUNT), and
//   a tensor as kRebuild(storage, offset, sizes, strides, requires_grad, hooks[, bits]).
// kRebuildAs takes a dtype after the hooks; otherwise the storage's class gives it.
namespace strided::io::pt {

inline constexpr std::string_view kRebuild = "torch._utils._rebuild_tensor_v2";
inline constexpr std::string_view kRebuildAs = "torch._utils._rebuild_tensor_v3";
inline constexpr std::string_view kRebuildParameter = "torch._utils._rebuild_parameter";
inline constexpr std::string_view kUntypedStorage = "torch.storage.UntypedStorage";

inline constexpr DtypeNames kStorageClasses(
    {"torch.BoolStorage", "torch.ByteStorage", "torch.CharStorage", "torch.ShortStorage",
     "torch.IntStorage", "torch.LongStorage", "torch.HalfStorage", "torch.BFloat16Storage",
     "torch.FloatStorage", "torch.DoubleStorage", "torch.ComplexFloatStorage",
     "torch.ComplexDoubleStorage"});
inline constexpr DtypeNames kDtypes({"torch.bool", "torch.uint8", "torch.int8", "torch.int16",
                                     "torch.int32", "torch.int64", "torch.float16",
                                     "torch.bfloat16", "torch.float32", "torch.float64",
                                     "torch.complex64", "torch.complex128"});

/// Python would keep only the last of two entries with one key.
inline void require_distinct_keys(const Dict& entries) {
  std::set<std::reference_wrapper<const Key>, std::less<Key>> seen;
  for (const auto& entry : entries) {
    if (!seen.insert(entry.first).second)
      fail("a dict has the key {} twice", shown_key(entry.first));
  }
}

}  // namespace strided::io::pt
