#include "properties/shrink/cost.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "oracle/program/elements.hpp"

namespace stridecheck {
namespace {

/// What one more item in a list costs; more than lowering a small number gains.
constexpr int64_t kItem = 16;

/// Grows with each step away from 0 at first, and then with each doubling.
int64_t magnitude(int64_t value) {
  const uint64_t size = value < 0 ? 0 - static_cast<uint64_t>(value) : value;
  constexpr uint64_t kExact = 1 << 20;
  return static_cast<int64_t>(2 * (std::min(size, kExact) + std::bit_width(size / kExact))) +
         (value < 0);
}

struct Weigher {
  int64_t operator()(None) const { return 0; }
  int64_t operator()(Ellipsis) const { return 1; }
  int64_t operator()(bool flag) const { return flag ? 2 : 1; }
  int64_t operator()(int64_t value) const { return magnitude(value); }
  int64_t operator()(Ref ref) const { return ref.step + ref.item; }
  int64_t operator()(const std::string& /*text*/) const { return 1; }
  int64_t operator()(MemoryFormat format) const { return static_cast<int64_t>(format); }
  int64_t operator()(DType dtype) const {
    if (dtype == DType::kFloat32) return 0;
    return dtype == DType::kInt64 ? 1 : 2 + static_cast<int64_t>(dtype);
  }
  int64_t operator()(double value) const {
    const bool is_whole = std::abs(value) < 0x1p62 && value == std::trunc(value);
    return is_whole ? 1 + magnitude(static_cast<int64_t>(value)) : int64_t{1} << 22;
  }
  int64_t operator()(std::complex<double> value) const {
    return 1 + (*this)(value.real()) + (*this)(value.imag());
  }
  int64_t operator()(const Slice& slice) const {
    int64_t sum = 0;
    for (const auto& part : {slice.start, slice.stop, slice.step})
      sum += part ? 1 + magnitude(*part) : 0;
    return sum;
  }
  /// Counting up from 0 is the simplest list.
  int64_t operator()(const Data& data) const {
    int64_t sum = kItem;
    for (size_t i = 0; i < data.items.size(); ++i) {
      const bool counts = as_complex(data.items[i]) == static_cast<double>(i);
      sum += counts ? static_cast<int64_t>(data.items[i].index()) : kItem + (*this)(data.items[i]);
    }
    return sum;
  }
  template <class... Types>
  int64_t operator()(const std::variant<Types...>& value) const {
    return std::visit(*this, value);
  }
  template <class Item>
  int64_t operator()(const std::vector<Item>& items) const {
    int64_t sum = 0;
    for (const Item& item : items) sum += kItem + (*this)(item);
    return sum;
  }
};

}  // namespace

Cost cost_of(const Program& program) {
  const Weigher weigh;
  Cost cost{program.size()};
  for (const Step& step : program) {
    const Data* data = step.find<Data>("data");
    const Ints* sizes = data ? &data->sizes : step.find<Ints>("size");
    const bool is_input = step.op->family == "factory";
    if (is_input) cost.inputs += sizes ? weigh(*sizes) : kItem + weigh(step.arguments.front());
    cost.arguments += step.op->name == "zeros" ? 0 : 1;
    for (size_t i = 0; i < step.arguments.size(); ++i) {
      const Value& argument = step.arguments[i];
      if (argument == step.op->params[i].default_value) continue;
      // An input's sizes are weighed above.
      if (!is_input || std::get_if<Ints>(&argument) != sizes || !sizes)
        cost.arguments += 1 + weigh(argument);
    }
  }
  return cost;
}

}  // namespace stridecheck
