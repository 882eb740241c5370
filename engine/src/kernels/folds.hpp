#pragma once

#include <cstddef>
#include <cstdint>

#include "strided/scalar_type.hpp"

// The dense loops of reductions. A few wide dtypes serve all twelve.
namespace strided::kernels {

enum class Combine : uint8_t { Sum, Product, Largest, Smallest };

/// `rows` dense runs of `columns` elements, which start `pitch` bytes apart.
struct Runs {
  const std::byte* data;
  int64_t pitch;
  int64_t rows;
  int64_t columns;
};

/// Loops that combine elements into dense totals.
struct Fold {
  ScalarType element;
  ScalarType total;
  /// Sets each total to that of no elements.
  void (*start)(std::byte* totals, int64_t count);
  /// Combines each row into a total of its own.
  void (*across)(std::byte* totals, const Runs& runs);
  /// Combines each column into a total of its own.
  void (*down)(std::byte* totals, const Runs& runs);
  /// Combines all the rows into one total.
  void (*together)(std::byte* total, const Runs& runs);
  void (*merge)(std::byte* totals, const std::byte* others, int64_t count);
};

/// The loops for elements of `dtype`, whose every value their `element` holds. Complex numbers have
/// no largest or smallest; the largest of some bools is a byte that is 0 only if all are false.
const Fold& fold_for(Combine combine, ScalarType dtype);

/// Divides totals of a floating or complex `dtype`.
void divide_totals(std::byte* totals, ScalarType dtype, int64_t count, double divisor);

}  // namespace strided::kernels
