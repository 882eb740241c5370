// Writing the checker's side of the protocol.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "oracle/backends/subprocess_protocol.hpp"
#include "oracle/program/elements.hpp"

namespace stridecheck::subprocess {
namespace {

std::string_view form_of(const Op& op) {
  // clang-format off
  switch (op.spelling) {
    case Spelling::kMethod:
    case Spelling::kMethodOnly: return "method";
    case Spelling::kFunction: return "function";
    case Spelling::kFunctional: return "functional";
    case Spelling::kAten: return "aten";
    case Spelling::kProperty: return "property";
    case Spelling::kSubscript: break;
  }
  // clang-format on
  return op.effect == Effect::kWrite ? "setitem" : "getitem";
}

/// A tensor's elements as they read, in row-major order.
Bytes packed(const TensorState& tensor) {
  constexpr std::byte kSign{0x80};
  const int64_t size = element_size(tensor.dtype);
  Bytes values;
  for (const int64_t cell : cells_of(tensor)) {
    const auto element = tensor.memory->begin() + cell * size;
    values.insert(values.end(), element, element + size);
    if (is_integral(tensor.dtype)) continue;
    if (tensor.neg != tensor.conj) values.back() ^= kSign;
    if (tensor.neg && is_complex(tensor.dtype)) values.end()[-1 - size / 2] ^= kSign;
  }
  return values;
}

class Writer {
 public:
  std::string text;

  explicit Writer(const TensorIds* ids = nullptr) : ids_(ids) {}

  template <class Items, class Write>
  void list(const Items& items, Write write_item) {
    text += '[';
    for (const auto& item : items) {
      separate();
      write_item(item);
    }
    text += ']';
  }

  void open_op(const Op& op) {
    text.append(R"({"op":")").append(op.name).append(R"(","overload":")").append(op.overload);
    text.append(R"(","form":")").append(form_of(op)).append("\"");
  }

  void step(const Trace& trace, const Order& order, Memory memory) {
    const Step& step = trace.program[order.step];
    const Record& record = trace.records[order.step];
    open_op(*step.op);
    arguments(step);
    text += R"(,"keep":)";
    id_range({}, order.step, order.step + 1);
    if (order.watch) watch(step, order.step);
    if (record.patch && memory != Memory::kNone) patches(step, order.step, record, memory);
    text += '}';
  }

 private:
  void separate() {
    if (text.back() != '[' && text.back() != '{') text += ',';
  }

  void key(std::string_view name) {
    separate();
    text.append("\"").append(name).append("\":");
  }

  template <class Item>
  void field(std::string_view name, const Item& item) {
    key(name);
    write(item);
  }

  template <class Item>
  void tagged(std::string_view tag, const Item& item) {
    text += '{';
    field(tag, item);
    text += '}';
  }

  /// As a script has them: defaults are left out, and what follows one goes by keyword.
  void arguments(const Step& step) {
    text += R"(,"args":[)";
    bool by_keyword = false;
    for (size_t i = 0; i < step.arguments.size(); ++i) {
      const Param& param = step.op->params[i];
      const Value& argument = step.arguments[i];
      const bool is_default = argument == param.default_value;
      if (!by_keyword && (is_default || param.keyword_only)) {
        by_keyword = true;
        text += R"(],"kwargs":{)";
      }
      if (is_default) continue;
      if (by_keyword) {
        field(param.name, argument);
      } else if (param.spread) {
        for_each_ref(argument, [&](Ref ref) {
          separate();
          write(ref);
        });
      } else {
        separate();
        write(argument);
      }
    }
    text += by_keyword ? "}" : R"(],"kwargs":{})";
  }

  /// `ids`, then those of the results of the steps from `first` up to `end`.
  void id_range(Ints ids, int32_t first, int32_t end) {
    for (int64_t id = ids_->before(first); id < ids_->before(end); ++id) ids.push_back(id);
    write(ids);
  }

  void watch(const Step& step, int32_t index) {
    const int32_t oldest = std::max(0, index + 1 - kWatchedSteps);
    Ints older;
    for_each_operand(step, [&](Ref ref) {
      if (ref.step < oldest) older.push_back(ids_->of(ref));
    });
    key("watch");
    id_range(std::move(older), oldest, index);
  }

  void patches(const Step& step, int32_t index, const Record& record, Memory memory) {
    const std::optional<Ref> target = target_of(step);
    text += R"(,"patch":[)";
    for (const State& state : record.expected.tensors) {
      const bool is_small = memory == Memory::kValues
                                ? state->numel() <= kMostValuesSent
                                : state->storage_bytes <= kMostStorageBytesSent;
      if (!is_small || (target ? state->ref != target : state->ref.step != index)) continue;
      separate();
      text += '{';
      field("id", ids_->of(state->ref));
      field("dtype", name_of(state->dtype));
      field("shape", state->sizes);
      if (memory == Memory::kValues) {
        field("values", packed(*state));
      } else {
        field("strides", state->strides);
        field("offset", state->offset);
        field("conj", state->conj);
        field("neg", state->neg);
        field("bytes", *state->memory);
      }
      text += '}';
    }
    text += ']';
  }

  void write(None) { text += "null"; }
  void write(Ellipsis) { tagged("ellipsis", true); }
  void write(bool value) { text += value ? "true" : "false"; }
  void write(int64_t value) {
    const fmt::format_int digits(value);
    text.append(digits.data(), digits.size());
  }
  void write(double value) {
    using namespace std::string_view_literals;
    if (std::isnan(value)) return tagged("float", "nan"sv);
    if (std::isinf(value)) return tagged("float", value > 0 ? "inf"sv : "-inf"sv);
    std::array<char, 32> buffer;
    const std::string_view digits(buffer.data(),
                                  fmt::format_to(buffer.data(), FMT_COMPILE("{}"), value));
    text += digits;
    if (digits.find_first_of(".e") == std::string_view::npos) text += ".0";
  }
  void write(std::complex<double> value) {
    text += R"({"complex":)";
    list(std::array{value.real(), value.imag()}, [&](double part) { write(part); });
    text += '}';
  }
  void write(std::string_view word) { text.append("\"").append(word).append("\""); }
  void write(const std::string& value) { text += json_string(value); }
  void write(DType dtype) { tagged("dtype", name_of(dtype)); }
  void write(MemoryFormat format) { tagged("memory_format", name_of(format)); }
  void write(Ref ref) { tagged("tensor", ids_->of(ref)); }
  void write(const Refs& refs) {
    Ints ids;
    for (const Ref ref : refs) ids.push_back(ids_->of(ref));
    tagged("tensors", ids);
  }
  void write(const Slice& slice) {
    text += R"({"slice":)";
    list(std::array{slice.start, slice.stop, slice.step},
         [&](std::optional<int64_t> part) { part ? write(*part) : write(None{}); });
    text += '}';
  }
  void write(const Subscript& subscript) {
    text += R"({"subscript":)";
    list(subscript, [&](const Index& index) { write(index); });
    text += '}';
  }
  void write(const Data& data) {
    text += '{';
    field("data", data.items);
    field("shape", data.sizes);
    text += '}';
  }
  void write(const Bytes& bytes) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    text += '"';
    text.resize(text.size() + 2 * bytes.size());
    char* digit = text.data() + text.size() - 2 * bytes.size();
    for (const std::byte byte : bytes) {
      *digit++ = kDigits[std::to_integer<size_t>(byte) >> 4];
      *digit++ = kDigits[std::to_integer<size_t>(byte) & 15];
    }
    text += '"';
  }
  template <class Item>
  void write(const std::vector<Item>& items) {
    list(items, [&](const Item& item) { write(item); });
  }
  template <class... Types>
  void write(const std::variant<Types...>& value) {
    std::visit([&](const auto& item) { write(item); }, value);
  }

  const TensorIds* ids_;
};

}  // namespace

TensorIds::TensorIds(const Trace& trace) : first_{0} {
  for (const Record& record : trace.records)
    first_.push_back(first_.back() + record.expected.outcome.tensors);
}

std::string greeting_request() {
  Writer writer;
  writer.text = fmt::format(R"({{"protocol":{},"ops":)", kProtocolVersion);
  writer.list(all_ops(), [&](const Op& op) {
    writer.open_op(op);
    writer.text += '}';
  });
  return writer.text + "}\n";
}

std::string batch_request(const Batch& batch, const Trace& trace, const TensorIds& ids,
                          Memory memory) {
  Writer writer(&ids);
  writer.text =
      fmt::format(R"({{"batch":{},"reset":{},"steps":)", batch.number, batch.starts_program);
  writer.list(batch.orders, [&](const Order& order) { writer.step(trace, order, memory); });
  writer.text += "}\n";
  return std::move(writer.text);
}

}  // namespace stridecheck::subprocess
