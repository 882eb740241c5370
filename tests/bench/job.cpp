#include "tests/bench/job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>
#include <random>
#include <ranges>
#include <strided/strided.hpp>

namespace bench {
namespace {

using namespace stridecheck;

/// Longer inputs repeat. It is a prime, so that no two rows are alike, and is far more than a
/// branch predictor can learn.
constexpr int64_t kPeriod = 200'003;

std::vector<double> draw_values(const Input& input, int64_t cells) {
  std::mt19937_64 random(input.seed);
  Values values = input.values;
  if (values.kind == Values::Kind::kDistinct) {
    std::vector<double> all(std::max(cells, values.high + 1));
    std::iota(all.begin(), all.end(), 0);
    std::ranges::shuffle(all, random);
    all.resize(cells);
    return all;
  }
  double unit = 1;
  if (values.kind == Values::Kind::kOrdinary) {
    values.low = input.dtype == DType::kBool ? 0 : 1;
    values.high = input.dtype == DType::kBool ? 1 : 100;
    unit = is_integral(input.dtype) ? 1 : 0.1;
  }
  std::uniform_int_distribution<int64_t> whole(values.low, values.high);
  std::vector<double> drawn(std::min(cells, kPeriod));
  for (double& value : drawn) value = static_cast<double>(whole(random)) * unit;
  return drawn;
}

std::string text_of(const Input& input) {
  return fmt::format(
      "{}[{}]{}", name_of(input.dtype), fmt::join(input.sizes, ","),
      input.is_contiguous() ? "" : fmt::format(":[{}]", fmt::join(input.strides, ",")));
}

}  // namespace

Input Input::dense(DType dtype, const Ints& sizes) {
  Ints order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  return laid_out(dtype, sizes, order);
}

Input Input::laid_out(DType dtype, const Ints& sizes, const Ints& order, int64_t stepped_dim,
                      int64_t step) {
  Input input{dtype, sizes, Ints(sizes.size())};
  int64_t stride = 1;
  for (const int64_t dim : std::views::reverse(order)) {
    if (dim == stepped_dim) stride *= step;
    input.strides[dim] = stride;
    stride *= sizes[dim];
  }
  return input;
}

int64_t Input::numel() const {
  return std::reduce(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies());
}

std::vector<std::byte> Input::bytes() const {
  if (numel() == 0) return {};
  int64_t cells = 1;
  for (size_t d = 0; d < sizes.size(); ++d) cells += (sizes[d] - 1) * strides[d];
  const DType part = !is_complex(dtype)           ? dtype
                     : dtype == DType::kComplex64 ? DType::kFloat32
                                                  : DType::kFloat64;
  std::vector<double> drawn = draw_values(*this, is_complex(dtype) ? 2 * cells : cells);
  // A constant is real, or a product of ones would overflow.
  if (is_complex(dtype) && values.kind == Values::Kind::kWhole && values.low == values.high) {
    for (size_t at = 1; at < drawn.size(); at += 2) drawn[at] = 0;
  }
  const strided::Tensor period =
      strided::from_blob(drawn.data(), {std::ssize(drawn)}, strided::kDouble)
          .to(static_cast<strided::ScalarType>(part));
  const size_t period_bytes = drawn.size() * element_size(part);
  std::vector<std::byte> all(cells * element_size(dtype));
  for (size_t at = 0; at < all.size(); at += period_bytes) {
    std::memcpy(&all[at], period.data_ptr(), std::min(period_bytes, all.size() - at));
  }
  return all;
}

Job Job::of(std::string_view overload, std::vector<Input> inputs) {
  Job job{{&op_for(overload)}, std::move(inputs)};
  for (const Param& param : job.step.op->params) {
    const auto position = static_cast<int32_t>(job.step.arguments.size());
    const bool is_given = position < std::ssize(job.inputs);
    if (is_given) job.inputs[position].seed = position;
    job.step.arguments.push_back(is_given ? Ref{position} : param.default_value.value());
  }
  return job;
}

bool Job::spends_target() const {
  return target_of(step) && !step.find<Ref>("out") && step.op->family != "write";
}

std::string Job::arguments_text() const {
  std::vector<std::string> items;
  for (size_t position = 0; position < step.arguments.size(); ++position) {
    const Param& param = step.op->params[position];
    const Value& value = step.arguments[position];
    if (value == param.default_value) continue;
    const auto add = [&](const auto& shown) {
      items.push_back(fmt::format("{}={}", param.name, shown));
    };
    std::visit(
        Overloaded{[&](int64_t integer) { add(integer); }, [&](const Ints& all) { add(all); },
                   [&](const std::string& text) { add(text); },
                   [&](DType dtype) { add(name_of(dtype)); },
                   [&](const Subscript& subscript) {
                     items.push_back(fmt::format("dim={}", subscript.size() - 1));
                   },
                   [&](const Number& number) {
                     if (const auto* real = std::get_if<double>(&number)) add(*real);
                     if (const auto* whole = std::get_if<int64_t>(&number)) add(*whole);
                   },
                   [](const auto&) {}},
        value);
    for_each_ref(value, [&](Ref ref) { items.push_back(text_of(inputs[ref.step])); });
  }
  return fmt::format("({})", fmt::join(items, ", "));
}

}  // namespace bench
