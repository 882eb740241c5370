// The vector loops that kernels/lines.hpp declares.
#include <algorithm>
#include <cmath>
#include <complex>

#include "kernels/folds.hpp"
#include "kernels/lines.hpp"
#include "kernels/scratch.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/line_loops.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each target.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace strided::kernels::HWY_NAMESPACE {
namespace {

template <class T>
void running_sums_of(const Lines& lines) {
  const std::byte* source = lines.source;
  std::byte* values = lines.values;
  const int64_t length = lines.length;
  for (int64_t end = length; end <= lines.count * length; end += length) {
    T sum{};
    for (int64_t i = end - length; i < end; ++i) {
      sum += element_at<T>(source, i);
      store_element(sum, values + i * sizeof(T));
    }
  }
}

void running_sums_kernel(const Lines& lines) {
  // Unsigned, so that it wraps.
  if (lines.dtype == kLong) return running_sums_of<uint64_t>(lines);
  if (lines.dtype == kFloat) return running_sums_of<float>(lines);
  if (lines.dtype == kDouble) return running_sums_of<double>(lines);
  running_sums_of<std::complex<double>>(lines);
}

/// One total for each of the lines, which lie at `data`.
void fold_lines(Combine combine, const Lines& lines, const std::byte* data, std::byte* totals) {
  const Fold& fold = fold_for(combine, lines.dtype);
  const auto pitch = lines.length * static_cast<int64_t>(elementSize(lines.dtype));
  fold.start(totals, lines.count);
  fold.across(totals, {data, pitch, lines.count, lines.length});
}

/// `values[i] = change(from[i], operand)` along a line. `from` may be `values`.
template <class T, class Change>
HWY_INLINE void change_line(std::byte* values, const std::byte* from, int64_t length, T operand,
                            Change change) {
  const hn::ScalableTag<T> d;
  const hn::CappedTag<T, 1> one;
  const int64_t lanes = hn::Lanes(d);
  int64_t i = 0;
  for (; i + lanes <= length; i += lanes) {
    store(change(load(d, from + i * sizeof(T)), hn::Set(d, operand)), d, values + i * sizeof(T));
  }
  for (; i < length; ++i) {
    store(change(load(one, from + i * sizeof(T)), hn::Set(one, operand)), one,
          values + i * sizeof(T));
  }
}

/// No element is above 0.
template <class T>
void exponentiate(T* values, int64_t count) {
  const hn::ScalableTag<T> d;
  const int64_t lanes = hn::Lanes(d);
  const auto exp = [d](auto x) HWY_ATTR { return hn::IfThenElse(hn::IsNaN(x), x, hn::Exp(d, x)); };
  int64_t i = 0;
  for (; i + lanes <= count; i += lanes) hn::StoreU(exp(hn::LoadU(d, values + i)), d, values + i);
  hn::StoreN(exp(hn::LoadN(d, values + i, count - i)), d, values + i, count - i);
}

/// Each pass takes all the lines, so that short ones still fill the vectors of the costly pass.
template <class T>
void softmax_of(const Lines& lines) {
  const int64_t pitch = lines.length * sizeof(T);
  Scratch scratch;
  std::byte* totals = scratch.reserve(lines.count, sizeof(double));

  fold_lines(Combine::Largest, lines, lines.source, totals);
  for (int64_t line = 0; line < lines.count; ++line) {
    change_line(lines.values + line * pitch, lines.source + line * pitch, lines.length,
                element_at<T>(totals, line),
                [](auto x, auto top) HWY_ATTR { return hn::Sub(x, top); });
  }
  exponentiate(reinterpret_cast<T*>(lines.values), lines.count * lines.length);
  fold_lines(Combine::Sum, lines, lines.values, totals);
  for (int64_t line = 0; line < lines.count; ++line) {
    std::byte* values = lines.values + line * pitch;
    change_line(values, values, lines.length, static_cast<T>(1 / element_at<double>(totals, line)),
                [](auto x, auto scale) HWY_ATTR { return hn::Mul(x, scale); });
  }
}

void softmax_kernel(const Lines& lines) {
  lines.dtype == kFloat ? softmax_of<float>(lines) : softmax_of<double>(lines);
}

/// The line holds `wanted`, which may be NaN.
template <class T>
HWY_INLINE int64_t first_index_of(T wanted, const std::byte* line, int64_t length) {
  int64_t i = 0;
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(wanted)) {
      while (!std::isnan(element_at<T>(line, i))) ++i;
      return i;
    }
  }
  const hn::ScalableTag<T> d;
  for (const int64_t lanes = hn::Lanes(d); i + lanes <= length; i += lanes) {
    const auto found = hn::Eq(load(d, line + i * sizeof(T)), hn::Set(d, wanted));
    if (!hn::AllFalse(d, found)) return i + hn::FindKnownFirstTrue(d, found);
  }
  // From the end and with no branch, since where it lies cannot be predicted.
  int64_t first = i;
  for (int64_t back = length; back-- > i;)
    first = element_at<T>(line, back) == wanted ? back : first;
  return first;
}

template <class T>
void index_extremes(const Lines& lines) {
  for (int64_t line = 0; line < lines.count; ++line) {
    const std::byte* source = lines.source + line * lines.length * sizeof(T);
    const int64_t index = first_index_of(element_at<T>(lines.values, line), source, lines.length);
    lines.indices[line] = index;
    // A zero's sign is that of the first one.
    store_element(element_at<T>(source, index), lines.values + line * sizeof(T));
  }
}

void first_extremes_kernel(const Lines& lines, bool largest) {
  fold_lines(largest ? Combine::Largest : Combine::Smallest, lines, lines.source, lines.values);
  dispatch_ordered(lines.dtype, [&]<class T>(std::type_identity<T>) { index_extremes<T>(lines); });
}

}  // namespace
}  // namespace strided::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strided::kernels {
namespace {

HWY_EXPORT(running_sums_kernel);
HWY_EXPORT(softmax_kernel);
HWY_EXPORT(first_extremes_kernel);

}  // namespace

void running_sums(const Lines& lines) { HWY_DYNAMIC_DISPATCH(running_sums_kernel)(lines); }

void softmax(const Lines& lines) { HWY_DYNAMIC_DISPATCH(softmax_kernel)(lines); }

void first_extremes(const Lines& lines, bool largest) {
  HWY_DYNAMIC_DISPATCH(first_extremes_kernel)(lines, largest);
}

}  // namespace strided::kernels
#endif
