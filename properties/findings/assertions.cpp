#include "properties/findings/assertions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <set>

#include "oracle/program/elements.hpp"
#include "oracle/script/printer.hpp"

namespace stridecheck {
namespace {

constexpr int64_t kMostValuesAsserted = 64;

/// How far an element may be from `wanted`. A Tolerance only answers yes or no, so this bisects.
double allowed_error(const Tolerance& tolerance, int64_t position, const Number& wanted) {
  const std::complex<double> centre = as_complex(wanted);
  const bool is_real = std::holds_alternative<double>(wanted);
  const bool is_inexact = is_real || std::holds_alternative<std::complex<double>>(wanted);
  if (!tolerance || !is_inexact || !std::isfinite(std::abs(centre))) return 0;
  const auto allows = [&](double error) {
    const Number moved = is_real ? Number(centre.real() + error) : Number(centre + error);
    return moved == wanted || tolerance(position, wanted, moved);
  };
  // Positive doubles are ordered as their bits are.
  uint64_t low = 0;
  auto high = std::bit_cast<uint64_t>(std::numeric_limits<double>::infinity());
  while (high - low > 1) {
    const uint64_t middle = low + (high - low) / 2;
    const auto error = std::bit_cast<double>(middle);
    (allows(error) && allows(-error) ? low : high) = middle;
  }
  const auto error = std::bit_cast<double>(low);
  return centre + error == centre ? 0 : error;
}

std::string assert_number(const std::string& expression, const Number& wanted, double error = 0) {
  const std::string literal = python_literal(wanted);
  // Just under the bound, so that rounding it to three digits does not widen it.
  if (error > 0) {
    return fmt::format("assert abs({} - {}) <= {:.3g}\n", expression, literal, error * 0.995);
  }
  // `==` cannot tell the zeros apart, and finds no NaN equal.
  const auto needs_repr = [](double part) { return part == 0 || std::isnan(part); };
  const auto* real = std::get_if<double>(&wanted);
  const auto* pair = std::get_if<std::complex<double>>(&wanted);
  if ((real && needs_repr(*real)) ||
      (pair && (needs_repr(pair->real()) || needs_repr(pair->imag())))) {
    return fmt::format("assert repr({}) == repr({})\n", expression, literal);
  }
  return fmt::format("assert {} == {}\n", expression, literal);
}

/// Whether every run gives every element exactly the value that the oracle showed.
bool is_repeatable(const Scene& scene) {
  const auto first = scene.trace.records.begin();
  return std::none_of(first, first + scene.divergence.step + 1,
                      [](const Record& record) { return record.patch; });
}

/// Assertions about the tensor on which the two sides differ.
class TensorAssertions {
 public:
  TensorAssertions(const Scene& scene, const TensorState& expected)
      : scene_(scene),
        expected_(expected),
        actual_(scene.actual.find(expected.ref)),
        name_(variable_name(scene.trace.program, expected.ref)) {}

  std::string of(Facet facet) const {
    switch (facet) {
      case Facet::kValues:
        return values();
      case Facet::kSharing:
        return sharing();
      case Facet::kDType:
        return dtype();
      case Facet::kStrides:
      case Facet::kOffset:
      case Facet::kInertStrides:
        return layout();
      case Facet::kContiguity:
        return contiguity();
      default:
        return fmt::format("assert {}.shape == {}\n", name_, python_tuple(expected_.sizes));
    }
  }

  /// Its shape, and its values too if they are few and certain.
  std::string summary() const {
    std::string shape = of(Facet::kShape);
    const int64_t count = expected_.numel();
    if (count == 0 || count > kMostValuesAsserted || !is_repeatable(scene_)) return shape;
    return shape + all_values();
  }

 private:
  /// Empty if there is a NaN among them, which `==` finds equal to nothing.
  std::string all_values() const {
    const std::vector<Number> values = values_of(expected_);
    const auto has_nan = [](const Number& value) {
      return std::isnan(as_complex(value).real()) || std::isnan(as_complex(value).imag());
    };
    if (std::ranges::any_of(values, has_nan)) return "";
    return fmt::format("assert {}.tolist() == {}\n", name_,
                       python_lists({expected_.sizes, values}));
  }

  std::string query(bool holds, std::string_view call) const {
    return fmt::format("assert {}{}.{}\n", holds ? "" : "not ", name_, call);
  }

  std::string dtype() const {
    std::string lines =
        fmt::format("assert {}.dtype == torch.{}\n", name_, name_of(expected_.dtype));
    if (actual_ && actual_->conj != expected_.conj) lines += query(expected_.conj, "is_conj()");
    if (actual_ && actual_->neg != expected_.neg) lines += query(expected_.neg, "is_neg()");
    return lines;
  }

  std::string layout() const {
    return fmt::format("assert {0}.stride() == {1}\nassert {0}.storage_offset() == {2}\n", name_,
                       python_tuple(expected_.strides), expected_.offset);
  }

  std::string contiguity() const {
    const Contiguity& is = expected_.contiguity;
    return query(is.row_major, "is_contiguous()") +
           query(is.channels_last, "is_contiguous(memory_format=torch.channels_last)") +
           query(is.channels_last_3d, "is_contiguous(memory_format=torch.channels_last_3d)");
  }

  /// How it stands to each tensor that either side links it with by `link`.
  std::string relations(Ref TensorState::* link, std::string_view member) const {
    std::string lines;
    for (const Ref ref : std::set{expected_.*link, (actual_ ? *actual_ : expected_).*link}) {
      const TensorState* other = scene_.expected.find(ref);
      if (ref == expected_.ref || !other) continue;
      lines += fmt::format("assert {1}{0} {2} {3}{0}\n", member, name_,
                           other->*link == expected_.*link ? "is" : "is not",
                           variable_name(scene_.trace.program, ref));
    }
    return lines;
  }

  std::string sharing() const {
    return relations(&TensorState::storage_owner, ".untyped_storage()") +
           relations(&TensorState::same_as, "") +
           fmt::format("assert {}.untyped_storage().nbytes() == {}\n", name_,
                       expected_.storage_bytes);
  }

  Tolerance tolerance() const {
    const int32_t index = scene_.divergence.step;
    const Budget budget;
    const Call call{scene_.step(), index, budget, scene_.before, &scene_.record().expected};
    const auto make = value_rule_for(*call.step.op).tolerance;
    if (!make || !call.returned() || !is_output(call.step, index, expected_.ref)) return nullptr;
    return make(call, expected_.ref.step == index ? expected_.ref.item : 0);
  }

  std::string element(const Ints& sizes, int64_t position) const {
    Ints index(sizes.size());
    for (size_t d = index.size(); d-- > 0; position /= sizes[d]) index[d] = position % sizes[d];
    return index.empty() ? name_ + ".item()"
                         : fmt::format("{}[{}].item()", name_, fmt::join(index, ", "));
  }

  std::string values() const {
    if (!actual_ || !actual_->memory || !is_readable(*actual_)) return layout() + sharing();
    TensorState expected = expected_;
    TensorState actual = *actual_;
    for (size_t d = 0; expected_.numel() > kMostElementsRead && d < expected.sizes.size(); ++d) {
      if (expected.strides[d] == 0) expected.sizes[d] = actual.sizes[d] = 1;
    }
    if (expected.numel() > kMostElementsRead) return layout();

    const Ints expected_cells = cells_of(expected);
    const Ints actual_cells = cells_of(actual);
    const bool is_undefined = scene_.record().undefined == Undefined::kValues &&
                              is_output(scene_.step(), scene_.divergence.step, expected.ref);
    const Tolerance allows = is_undefined ? nullptr : tolerance();
    for (int64_t at = 0; at < std::ssize(expected_cells) && !is_undefined; ++at) {
      const Number wanted = value_in(expected, expected_cells[at]);
      const Number found = value_in(actual, actual_cells[at]);
      if (identical(wanted, found) || (allows && allows(at, wanted, found))) continue;
      if (expected_.numel() <= kMostValuesAsserted && wanted != found && is_repeatable(scene_)) {
        if (std::string all = all_values(); !all.empty()) return all;
      }
      return assert_number(element(expected.sizes, at), wanted, allowed_error(allows, at, wanted));
    }
    return surroundings({expected_cells.begin(), expected_cells.end()});
  }

  /// For a stray write: the first cell of the storage that differs, other than the tensor's own.
  std::string surroundings(const std::set<int64_t>& own) const {
    const size_t nbytes = std::min(expected_.memory->size(), actual_->memory->size());
    const int64_t cells = static_cast<int64_t>(nbytes) / element_size(expected_.dtype);
    for (int64_t cell = 0; cell < cells && !actual_->packed; ++cell) {
      const Number wanted = value_in(expected_, cell);
      if (own.contains(cell) || identical(wanted, value_in(*actual_, cell))) continue;
      return assert_number(fmt::format("{}.as_strided((), (), {}).item()", name_, cell), wanted);
    }
    return layout();
  }

  const Scene& scene_;
  const TensorState& expected_;
  const TensorState* actual_;
  std::string name_;
};

std::string assert_raises(const Scene& scene, const std::string& line) {
  const Outcome& outcome = scene.record().expected.outcome;
  std::string type = "Exception";
  std::string checks = "    pass\n";
  if (scene.record().undefined != Undefined::kWording) {
    type = outcome.error_type;
    checks = fmt::format("    assert type(e).__name__ == {:?}\n", type);
  }
  if (scene.divergence.facet == Facet::kErrorMessage) {
    checks += fmt::format("    assert str(e) == {:?}\n", outcome.message);
  }
  return fmt::format(
      "try:\n    {}\nexcept {} as e:\n{}else:\n    raise AssertionError(\"PyTorch raises here\")\n",
      line, type, checks);
}

/// What the call returned, where no one tensor is at fault.
std::string assert_returns(const Scene& scene) {
  const int32_t index = scene.divergence.step;
  const Outcome& outcome = scene.record().expected.outcome;
  const std::string name = fmt::format("t{}", index);
  if (outcome.number) {
    const bool is_certain = scene.divergence.facet != Facet::kOutcome || is_repeatable(scene);
    return is_certain ? assert_number(name, *outcome.number) : "";
  }
  const Returns returns = scene.step().op->returns;
  if (returns != Returns::kTensor && returns != Returns::kNothing) {
    return fmt::format("assert len({}) == {}\n", name, outcome.tensors);
  }
  const TensorState* output = scene.expected.find(target_of(scene.step()).value_or(Ref{index, 0}));
  return output ? TensorAssertions(scene, *output).summary() : "";
}

}  // namespace

std::string asserted_step(const Scene& scene) {
  const Divergence& divergence = scene.divergence;
  const Observation& expected = scene.record().expected;
  const std::string line = print_step(scene.trace.program, scene.divergence.step);
  if (!expected.ran) return line + '\n';
  const TensorState* tensor = divergence.tensor ? scene.expected.find(*divergence.tensor) : nullptr;
  const std::string checks = tensor ? TensorAssertions(scene, *tensor).of(divergence.facet) : "";
  if (!expected.outcome.returned()) return assert_raises(scene, line) + checks;
  return line + '\n' + (tensor ? checks : assert_returns(scene));
}

}  // namespace stridecheck
