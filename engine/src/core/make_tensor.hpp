#pragma once

#include <concepts>
#include <memory>
#include <utility>

#include "core/small_blocks.hpp"
#include "strided/tensor.hpp"

namespace strided {

/// As Tensor's constructor, but `make_layout()` builds the layout where it is to stay. Copying one
/// that was only just written stalls the processor for as long as the rest of a view takes.
template <class SomeStorage, std::invocable MakeLayout>
[[gnu::always_inline]] inline Tensor make_tensor(SomeStorage&& storage, Encoding encoding,
                                                 bool is_view, MakeLayout make_layout) {
  using detail::TensorImpl;
  const auto give_back = [](void* block) { free_small(block, sizeof(TensorImpl)); };
  std::unique_ptr<void, decltype(give_back)> block(allocate_small(sizeof(TensorImpl)));
  new (block.get())
      TensorImpl{{}, encoding, is_view, std::forward<SomeStorage>(storage), make_layout()};
  return Tensor(detail::Counted(static_cast<TensorImpl*>(block.release())));
}

}  // namespace strided
