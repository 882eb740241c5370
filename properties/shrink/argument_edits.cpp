#include <algorithm>
#include <cmath>
#include <utility>

#include "oracle/program/elements.hpp"
#include "properties/generators/numbers.hpp"
#include "properties/shrink/edits.hpp"

namespace stridecheck {
namespace {

/// Past this many items, a list of numbers is simplified only as a whole.
constexpr size_t kMostItemsEdited = 32;

std::vector<Number> simpler(const Number& number);
std::vector<Data> simpler(const Data& data);
std::vector<Slice> simpler(const Slice& slice);
std::vector<Index> simpler(const Index& index);

Ints simpler(int64_t value) { return simpler_ints(value); }
std::vector<double> simpler(double value) {
  return {0.0, 1.0, -1.0, std::trunc(value), std::trunc(value / 2)};
}
std::vector<MemoryFormat> simpler(MemoryFormat /*format*/) { return {MemoryFormat::kContiguous}; }

template <class T>
std::vector<T> simpler(const T& /*value*/) {
  return {};
}

/// One item fewer, or one item simpler.
template <class Item>
std::vector<std::vector<Item>> simpler(const std::vector<Item>& items) {
  std::vector<std::vector<Item>> lists;
  for (size_t i = 0; i < items.size(); ++i) {
    std::vector<Item>& shorter = lists.emplace_back(items);
    shorter.erase(shorter.begin() + i);
  }
  for (size_t i = 0; i < items.size(); ++i) {
    for (const Item& item : simpler(items[i])) lists.emplace_back(items)[i] = item;
  }
  return lists;
}

template <class Variant>
std::vector<Variant> simpler_alternatives(const Variant& value) {
  return std::visit(
      [](const auto& held) {
        const auto found = simpler(held);
        return std::vector<Variant>(found.begin(), found.end());
      },
      value);
}

std::vector<Index> simpler(const Index& index) { return simpler_alternatives(index); }

std::vector<Number> simpler(const Number& number) {
  std::vector<Number> numbers{int64_t{0}, int64_t{1}};
  if (std::holds_alternative<std::complex<double>>(number)) {
    numbers.insert(numbers.end(), {as_double(number), std::complex<double>(0, 1)});
  }
  for (const Number& same_kind : simpler_alternatives(number)) numbers.push_back(same_kind);
  return numbers;
}

std::vector<Slice> simpler(const Slice& slice) {
  std::vector<Slice> slices;
  for (const auto part : {&Slice::start, &Slice::stop, &Slice::step}) {
    if (!(slice.*part)) continue;
    slices.emplace_back(slice).*part = std::nullopt;
    for (const int64_t value : simpler_ints(*(slice.*part)))
      slices.emplace_back(slice).*part = value;
  }
  return slices;
}

std::vector<Data> simpler(const Data& data) {
  std::vector<Data> lists{counting_data(data.sizes)};
  for (size_t i = 0; i < data.items.size() && data.items.size() <= kMostItemsEdited; ++i) {
    lists.emplace_back(data).items[i] = static_cast<int64_t>(i);
    for (const Number& item : simpler(data.items[i])) lists.emplace_back(data).items[i] = item;
  }
  return lists;
}

/// Changes a dtype everywhere, or only in one step, as operands often have to agree.
void add_dtype_edits(const Original& original, Edits& edits) {
  for (size_t index = 0; index < original.program.size(); ++index) {
    const DType* from = original.program[index].find<DType>("dtype");
    if (!from) continue;
    for (const DType to : original.vocabulary.dtypes()) {
      for (const bool everywhere : {true, false}) {
        edits.emplace_back([=, from = *from](Program& program) {
          for (size_t other = 0; other < program.size(); ++other) {
            if (everywhere || other == index)
              std::ranges::replace(program[other].arguments, Value(from), Value(to));
          }
        });
      }
    }
  }
}

}  // namespace

Ints simpler_ints(int64_t value) {
  Ints values{0, 1, -1, 2};
  // Ever closer to the value, so that a threshold is found in a logarithmic number of edits.
  for (int64_t gap = value / 2, tried = 0; gap != 0 && tried < 20; gap /= 2, ++tried)
    values.push_back(value - gap);
  std::erase(values, value);
  return values;
}

Data counting_data(const Ints& sizes) {
  Data data{sizes};
  for (int64_t i = 0, count = product_of(sizes); i < count; ++i) data.items.emplace_back(i);
  return data;
}

void add_argument_edits(const Original& original, Edits& edits) {
  for (size_t index = 0; index < original.program.size(); ++index) {
    const Step& step = original.program[index];
    for (size_t position = 0; position < step.arguments.size(); ++position) {
      std::vector<Value> values = simpler_alternatives(step.arguments[position]);
      if (const auto& fallback = step.op->params[position].default_value)
        values.insert(values.begin(), *fallback);
      for (Value& value : values) {
        edits.emplace_back([=, value = std::move(value)](Program& program) {
          program[index].arguments[position] = value;
        });
      }
    }
  }
  add_dtype_edits(original, edits);
}

}  // namespace stridecheck
