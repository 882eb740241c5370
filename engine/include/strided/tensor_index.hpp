#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <utility>
#include <variant>

#include "strided/tensor.hpp"

namespace strided::indexing {

/// A new dimension of size 1 in a subscript, and an open end in a Slice.
inline constexpr std::nullopt_t None = std::nullopt;

/// Python's `...`: as many whole dimensions as the other indices leave.
struct EllipsisType {};
inline constexpr EllipsisType Ellipsis;

/// Python's `start:stop:step`.
struct Slice {
  explicit Slice(std::optional<int64_t> start = None, std::optional<int64_t> stop = None,
                 std::optional<int64_t> step = None)
      : start(start), stop(stop), step(step.value_or(1)) {}

  std::optional<int64_t> start;
  std::optional<int64_t> stop;
  int64_t step;
};

/// One item of a subscript.
class TensorIndex {
 public:
  using Item = std::variant<std::nullopt_t, EllipsisType, int64_t, Slice, bool, Tensor>;

  TensorIndex(std::nullopt_t none) : item_(none) {}
  TensorIndex(EllipsisType ellipsis) : item_(ellipsis) {}
  /// "...", as ATen allows. Any other text throws ValueError.
  TensorIndex(const char* ellipsis);
  template <std::integral T>
    requires(!std::same_as<T, bool>)
  TensorIndex(T index) : item_(static_cast<int64_t>(index)) {}
  TensorIndex(const Slice& slice) : item_(slice) {}
  /// A new dimension of size 1, of which `true` picks the element and `false` nothing.
  template <std::same_as<bool> T>
  TensorIndex(T picks) : item_(picks) {}
  /// Positions along one dimension (int64 or int32), or a mask over as many as it has (bool or
  /// uint8). At rank 0 it stands for the int or the bool that it holds.
  TensorIndex(Tensor picks) : item_(std::move(picks)) {}

  const Item& item() const { return item_; }

 private:
  Item item_;
};

}  // namespace strided::indexing
