#include "properties/compare/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <utility>

#include "oracle/program/elements.hpp"
#include "oracle/script/printer.hpp"

namespace stridecheck {
namespace {

constexpr int64_t kMostValuesListed = 24;

std::string describe_element(const TensorState& tensor, int64_t position, const Number& value) {
  if (tensor.numel() <= kMostValuesListed) return python_lists({tensor.sizes, values_of(tensor)});
  Ints index(tensor.sizes.size());
  for (size_t d = index.size(); d-- > 0; position /= tensor.sizes[d]) {
    index[d] = position % tensor.sizes[d];
  }
  return fmt::format("{} at [{}]", python_literal(value), fmt::join(index, ", "));
}

/// The sizes to walk: a dim that repeats one element on both sides needs visiting once.
Ints distinct_sizes(const TensorState& expected, const TensorState& actual) {
  Ints sizes = expected.sizes;
  for (size_t d = 0; d < sizes.size() && !actual.packed; ++d) {
    if (expected.strides[d] == 0 && actual.strides[d] == 0)
      sizes[d] = std::min<int64_t>(sizes[d], 1);
  }
  return sizes;
}

/// The conj and neg bits that are yet to be applied to its bytes.
std::pair<bool, bool> reading_of(const TensorState& tensor) {
  return {tensor.conj && !tensor.packed, tensor.neg && !tensor.packed};
}

}  // namespace

std::optional<Mismatch> compare_values(const TensorState& expected, const TensorState& actual,
                                       const Call* call) {
  if (!actual.memory || expected.numel() == 0) return std::nullopt;
  if (!is_readable(actual)) return Mismatch{"elements within the storage", "elements outside it"};
  if (expected.numel() > kMostElementsRead) {
    TensorState fewer_expected = expected;
    TensorState fewer_actual = actual;
    fewer_expected.sizes = fewer_actual.sizes = distinct_sizes(expected, actual);
    if (fewer_expected.numel() > kMostElementsRead) return std::nullopt;
    return compare_values(fewer_expected, fewer_actual, call);
  }

  CellWalk expected_cells(expected);
  CellWalk actual_cells(actual);
  const bool read_alike =
      expected.dtype == actual.dtype && reading_of(expected) == reading_of(actual);
  std::optional<Tolerance> tolerance;
  for (int64_t position = 0; expected_cells.left() > 0; ++position) {
    const int64_t ours = expected_cells.next();
    const int64_t theirs = actual_cells.next();
    if (read_alike && same_bytes(element_in(expected, ours), element_in(actual, theirs))) continue;
    const Number wanted = value_in(expected, ours);
    const Number found = value_in(actual, theirs);
    if (identical(wanted, found)) continue;
    if (!tolerance) {
      const auto make = call ? value_rule_for(*call->step.op).tolerance : nullptr;
      tolerance =
          make ? make(*call, expected.ref.step == call->index ? expected.ref.item : 0) : nullptr;
    }
    if (*tolerance && (*tolerance)(position, wanted, found)) continue;
    return Mismatch{describe_element(expected, position, wanted),
                    describe_element(actual, position, found)};
  }
  return std::nullopt;
}

std::optional<Mismatch> compare_surroundings(const TensorState& expected, const TensorState& actual,
                                             int64_t nbytes) {
  if (expected.numel() > kMostElementsRead) return std::nullopt;
  const int64_t size = element_size(expected.dtype);
  std::vector<bool> is_own(expected.storage_bytes / size + 1);
  for (CellWalk cells(expected); cells.left() > 0;) is_own[cells.next()] = true;
  for (int64_t at = 0; at < nbytes; ++at) {
    if ((*expected.memory)[at] == (*actual.memory)[at] || is_own[at / size]) continue;
    const auto describe_byte = [&](const TensorState& side) {
      return fmt::format("{:#04x} in byte {} of the storage, which is outside the tensor",
                         std::to_integer<int>((*side.memory)[at]), at);
    };
    return Mismatch{describe_byte(expected), describe_byte(actual)};
  }
  return std::nullopt;
}

}  // namespace stridecheck
