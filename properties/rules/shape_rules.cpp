#include <algorithm>
#include <cmath>

#include "oracle/program/elements.hpp"
#include "properties/rules/overflow.hpp"
#include "properties/rules/precision.hpp"
#include "properties/rules/rules.hpp"

namespace stridecheck {
namespace {

using enum UndefinedRule::Asked;

bool tiling_overflows(const Call& call) {
  const Ints& repeats = std::get<Ints>(call.step.arguments.back());
  const Ints& sizes = call.self().sizes;
  if (repeats.size() < sizes.size() && call.step.op->name == "repeat") return false;
  Ints factors = repeats;
  factors.insert(factors.end(), sizes.begin(), sizes.end());
  // An empty result passes through shapes that lack its zeros.
  if (std::erase(factors, 0) > 0 && product_overflows(factors)) return true;
  const auto fits = [](int64_t count, int64_t size) { return !overflows(Wide{count} * size); };
  const auto [count, size] =
      std::mismatch(repeats.rbegin(), repeats.rend(), sizes.rbegin(), sizes.rend(), fits);
  return count != repeats.rend() && size != sizes.rend();
}

/// How many slices of `self` are repeated, if there is a `self`.
std::optional<int64_t> slices_of(const Call& call) {
  if (!call.operand("self")) return std::nullopt;
  return call.size_along().value_or(call.self().numel());
}

bool interleaving_overflows(const Call& call) {
  const int64_t slices = slices_of(call).value_or(1);
  if (const auto* count = call.step.find<int64_t>("repeats")) {
    return *count > 0 && overflows(Wide{*count} * slices);
  }
  const TensorState& counts = *call.operand("repeats");
  if (counts.dtype != DType::kInt64 || counts.numel() > call.budget.elements) return false;
  Wide total = 0;
  for (const Number& count : values_of(counts)) {
    total += std::get<int64_t>(count);
    if (overflows(total)) return true;
  }
  return counts.numel() == 1 && overflows(total * slices);
}

bool padding_overflows(const Call& call) {
  const Ints& pad = *call.step.find<Ints>("pad");
  const Ints& sizes = call.self().sizes;
  for (size_t d = 0; d < std::min(pad.size() / 2, sizes.size()); ++d) {
    if (overflows(Wide{sizes[sizes.size() - 1 - d]} + pad[2 * d] + pad[2 * d + 1])) return true;
  }
  return false;
}

bool result_size_overflows(const Call& call) {
  const std::string_view name = call.step.op->name;
  if (name == "repeat" || name == "tile") return tiling_overflows(call);
  if (name == "repeat_interleave") return interleaving_overflows(call);
  if (call.step.find<Ints>("pad")) return padding_overflows(call);
  const Wide offset = std::get<int64_t>(call.step.arguments[1]);
  return (name == "diag" ? call.self().rank() == 1 : call.self().rank() > 0) &&
         overflows(call.self().sizes.back() + (offset < 0 ? -offset : offset));
}

bool inner_offset_wraps(const Call& call) {
  return call.after->outcome.message.starts_with("Tensor: invalid storage offset -");
}

bool repeated_position_wraps(const Call& call) {
  const TensorState* counts = call.operand("repeats");
  if (!counts || counts->dtype < DType::kUInt8 || counts->dtype > DType::kInt16 ||
      counts->rank() > 1 || counts->numel() > call.budget.elements) {
    return false;
  }
  const int64_t slices = slices_of(call).value_or(counts->numel());
  const int64_t limit =
      int64_t{1} << (counts->dtype == DType::kUInt8 ? 8 : 8 * element_size(counts->dtype) - 1);
  if (slices <= limit || (counts->numel() != slices && counts->numel() != 1)) return false;
  const std::vector<Number> each = values_of(*counts);
  return std::any_of(each.begin() + (each.size() == 1 ? 0 : limit), each.end(),
                     [](const Number& count) { return as_double(count) > 0; });
}

bool unshuffles_nothing(const Call& call) {
  return call.returned() && call.self().numel() == 0 &&
         *call.step.find<int64_t>("downscale_factor") > 1;
}

bool refuses_format(const Call& call) {
  return call.after->outcome.message.starts_with("Unsupported memory format");
}

bool storage_ends_within_an_element(const Call& call) {
  return call.after->outcome.message.starts_with("nbytes % dtype_size == 0");
}

bool window_has_negative_size(const Call& call) {
  return call.after->outcome.message.starts_with("expected src") &&
         std::ranges::any_of(*call.step.find<Ints>("size"), [](int64_t size) { return size < 0; });
}

bool repeats_a_cell(Ints cells) {
  std::ranges::sort(cells);
  return std::ranges::adjacent_find(cells) != cells.end();
}

bool scatters_onto_shared_cells(const Call& call) {
  if (!call.returned() || call.operand("src")->numel() < 2) return false;
  if (const Ints* sizes = call.step.find<Ints>("size")) {
    return repeats_a_cell(cells_of(*sizes, *call.step.find<Ints>("stride"), 0));
  }
  return !call.output()->contiguity.row_major && repeats_a_cell(cells_of(*call.output()));
}

struct Ends {
  std::complex<double> start;
  std::complex<double> end;
  int64_t steps;

  explicit Ends(const Step& step)
      : start(as_complex(*step.find<Number>("start"))),
        end(as_complex(*step.find<Number>("end"))),
        steps(*step.find<int64_t>("steps")) {}

  double largest_part() const {
    return std::max({std::abs(start.real()), std::abs(start.imag()), std::abs(end.real()),
                     std::abs(end.imag())});
  }
};

bool linspace_overflows(const Call& call) {
  const Ends ends(call.step);
  if (!call.returned() || ends.steps < 2) return false;
  const DType dtype = call.output()->dtype;
  if (is_integral(dtype)) return std::max(ends.start.real(), ends.end.real()) >= 0x1p63;
  if (dtype == DType::kFloat16 && ends.steps > 65520) return true;
  // Finite ends must give finite terms.
  const std::complex<double> second = as_complex(value_in(*call.output(), 1));
  const auto is_spoilt = [](double start, double end, double term) {
    return std::isfinite(start) && std::isfinite(end) && !std::isfinite(term);
  };
  return is_spoilt(ends.start.real(), ends.end.real(), second.real()) ||
         is_spoilt(ends.start.imag(), ends.end.imag(), second.imag());
}

Tolerance linspace_tolerance(const Call& call, int32_t /*item*/) {
  const DType dtype = call.output()->dtype;
  const double bound =
      2 * epsilon_of(is_integral(dtype) ? DType::kFloat64 : dtype) * Ends(call.step).largest_part();
  if (!is_integral(dtype)) {
    return [bound](int64_t, const Number& expected, const Number& actual) {
      return within(expected, actual, bound);
    };
  }
  // Only a term that is nearly whole can be cut to either side.
  const std::vector<Number> terms = values_of(*call.output());
  const double start = as_double(terms.front());
  const double step = (as_double(terms.back()) - start) / static_cast<double>(terms.size() - 1);
  const double slack = 8 * epsilon_of(DType::kFloat64) *
                       std::max(std::abs(start), std::abs(as_double(terms.back())));
  return [=](int64_t position, const Number& /*expected*/, const Number& actual) {
    const double term = start + step * static_cast<double>(position);
    return as_double(actual) >= std::trunc(term - slack) &&
           as_double(actual) <= std::trunc(term + slack);
  };
}

}  // namespace

void add_shape_rules(RuleBook& book) {
  book.values.push_back({"linspace",
                         "Within 2 eps of the larger end, and an integer either side of a term "
                         "that is all but whole: "
                         "LibTorch fuses the multiply and the add only on some processors.",
                         linspace_tolerance});

  book.undefined.insert(
      book.undefined.end(),
      {{"result-size-overflow",
        "The sum or product that gives a size of the result, or of a tensor on the way, wraps.",
        {"repeat", "tile", "repeat_interleave", "diag", "diag_embed", "pad", "constant_pad_nd"},
        Undefined::kCall,
        kBefore,
        result_size_overflows},
       {"inner-offset-wraps",
        "The offset of a view into a huge empty result wraps, and the valid call is refused.",
        {"diag_embed", "pad", "constant_pad_nd"},
        Undefined::kCall,
        kAfter,
        inner_offset_wraps},
       {"repeated-position-wraps",
        "Positions are held in the dtype of the counts and wrap there, so the wrong slices are "
        "repeated.",
        {"repeat_interleave"},
        Undefined::kCall,
        kBefore,
        repeated_position_wraps},
       {"empty-unshuffle",
        "An empty image keeps its shape, whatever the factor.",
        {"pixel_unshuffle"},
        Undefined::kCall,
        kAfter,
        unshuffles_nothing},
       {"shuffle-refuses-format",
        "A valid image is refused if its strides resemble channels-last-3d.",
        {"pixel_shuffle", "pixel_unshuffle"},
        Undefined::kCall,
        kAfter,
        refuses_format},
       {"scatter-ragged-storage",
        "An internal assertion fails if the storage is no whole number of elements.",
        {"slice_scatter", "select_scatter", "diagonal_scatter", "as_strided_scatter"},
        Undefined::kCall,
        kAfter,
        storage_ends_within_an_element},
       {"scatter-negative-size",
        "An empty window may have a negative size, which the message then asks of `src`.",
        {"as_strided_scatter"},
        Undefined::kWording,
        kAfter,
        window_has_negative_size},
       {"scatter-shared-cells",
        "Where elements of the window share a cell, the result shows the order of LibTorch's loop.",
        {"slice_scatter", "select_scatter", "diagonal_scatter", "as_strided_scatter"},
        Undefined::kValues,
        kAfter,
        scatters_onto_shared_cells},
       {"linspace-overflow",
        "The span, the count of steps or an int64 end overflows on the way, and the terms with it.",
        {"linspace"},
        Undefined::kValues,
        kAfter,
        linspace_overflows}});
}

}  // namespace stridecheck
