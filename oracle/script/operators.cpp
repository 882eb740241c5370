#include "oracle/script/operators.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "oracle/script/held_tensor.hpp"
#include "oracle/script/numbers.hpp"
#include "oracle/script/sequences.hpp"

namespace stridecheck::script {
namespace {

/// How torch.Tensor defines a binary operator.
struct TensorOperator {
  std::string_view symbol;
  std::string_view op;
  /// For a number on the left: the op that takes the tensor first, or empty if `op` takes the
  /// number first.
  std::string_view reflected;
};

constexpr TensorOperator kTensorOperators[]{
    {"+", "add", "add"},
    {"-", "sub", "rsub"},
    {"*", "mul", "mul"},
    {"/", "div"},
    {"//", "floor_divide"},
    {"%", "remainder"},
    {"**", "pow"},
    {"@", "matmul"},
    {"&", "bitwise_and", "bitwise_and"},
    {"|", "bitwise_or", "bitwise_or"},
    {"^", "bitwise_xor", "bitwise_xor"},
    {"<<", "bitwise_left_shift"},
    {">>", "bitwise_right_shift"},
    {"==", "eq", "eq"},
    {"!=", "ne", "ne"},
    {"<", "lt", "gt"},
    {"<=", "le", "ge"},
    {">", "gt", "lt"},
    {">=", "ge", "le"},
};

/// Null unless the operands are two tensors, or a tensor and a number that the operator takes.
const TensorOperator* tensor_operator(std::string_view symbol, const Object& left,
                                      const Object& right) {
  if (!left.is<Tensor>() && !right.is<Tensor>()) return nullptr;
  const Object& other = left.is<Tensor>() ? right : left;
  if (!other.is<Tensor>() && (!other.is_number() || symbol == "@")) return nullptr;
  return std::ranges::find(kTensorOperators, symbol, &TensorOperator::symbol);
}

Object lower(Runtime& runtime, const TensorOperator& rule, const Object& left,
             const Object& right) {
  if (!left.is<Tensor>()) {
    if (rule.symbol == "/") {
      return runtime.call_operator("mul", {runtime.call_operator("reciprocal", {right}), left});
    }
    if (!rule.reflected.empty()) return runtime.call_operator(rule.reflected, {right, left});
  }
  return runtime.call_operator(rule.op, {left, right});
}

Object plain_binary(std::string_view symbol, std::string_view shown, const Object& left,
                    const Object& right) {
  if (auto result = number_binary(symbol, left, right)) return *result;
  if (auto result = sequence_binary(symbol, left, right)) return *result;
  if (symbol == "%" && left.is<String>())
    refuse("'%' on a string is not supported; use an f-string");
  raise("TypeError", fmt::format("unsupported operand type(s) for {}: '{}' and '{}'", shown,
                                 type_name(left), type_name(right)));
}

bool is_same(const Object& left, const Object& right) {
  if (left.value.index() != right.value.index()) return false;
  const auto same_as_right = Overloaded{
      [&](const Tensor& tensor) {
        return tensor->info().identity == (*right.as<Tensor>())->info().identity;
      },
      [&](const StorageOf& storage) {
        const StorageOf& other = *right.as<StorageOf>();
        return !storage.is_typed && !other.is_typed &&
               storage.tensor->info().storage_identity == other.tensor->info().storage_identity;
      },
      [&](const Global& global) { return *global.path == *right.as<Global>()->path; },
      [&]<class T>(const T& value) { return value == *right.as<T>(); }};
  return std::visit(same_as_right, left.value);
}

bool holds(std::string_view symbol, std::partial_ordering order) {
  if (symbol == "!=") return order != 0;
  return (order == 0 && symbol.ends_with('=')) || (order < 0 && symbol.starts_with('<')) ||
         (order > 0 && symbol.starts_with('>'));
}

/// As containers compare their items.
bool matches(Runtime& runtime, const Object& left, const Object& right) {
  return is_same(left, right) || truth(apply_relation(runtime, "==", left, right));
}

Object compare_sequences(Runtime& runtime, std::string_view symbol, const Sequence& left,
                         const Sequence& right) {
  const bool is_equality = symbol == "==" || symbol == "!=";
  const std::partial_ordering by_length = left.items.size() <=> right.items.size();
  if (is_equality && left.is_list() && by_length != 0) return {symbol == "!="};
  for (size_t i = 0; i < std::min(left.items.size(), right.items.size()); ++i) {
    if (matches(runtime, left.items[i], right.items[i])) continue;
    if (is_equality) return {symbol == "!="};
    return apply_relation(runtime, symbol, left.items[i], right.items[i]);
  }
  return {holds(symbol, by_length)};
}

bool contains(Runtime& runtime, const Object& container, const Object& item) {
  if (container.is<Tensor>()) refuse("'in' on a tensor is not supported");
  if (container.is<String>()) {
    if (item.is<String>()) return str(container).find(str(item)) != std::string::npos;
    raise("TypeError",
          fmt::format("'in <string>' requires string as left operand, not {}", type_name(item)));
  }
  if (!is_iterable(container)) {
    raise("TypeError", fmt::format("argument of type '{}' is not iterable", type_name(container)));
  }
  return std::ranges::any_of(items_of(runtime, container),
                             [&](const Object& held) { return matches(runtime, held, item); });
}

}  // namespace

Object apply_unary(Runtime& runtime, std::string_view symbol, const Object& operand) {
  if (symbol == "not") return {!truth(operand)};
  if (operand.is<Tensor>()) {
    if (symbol == "+") return runtime.call_operator("positive", {operand});
    if (symbol == "-") return runtime.call_operator("neg", {operand});
    if (!is_integral((*operand.as<Tensor>())->info().dtype)) {
      raise("TypeError",
            "~ (operator.invert) is only implemented on integer and Boolean-type tensors");
    }
    return runtime.call_operator("bitwise_not", {operand});
  }
  if (auto result = number_unary(symbol, operand)) return *result;
  raise("TypeError",
        fmt::format("bad operand type for unary {}: '{}'", symbol, type_name(operand)));
}

Object apply_binary(Runtime& runtime, std::string_view symbol, const Object& left,
                    const Object& right) {
  if (const TensorOperator* rule = tensor_operator(symbol, left, right)) {
    return lower(runtime, *rule, left, right);
  }
  return plain_binary(symbol, symbol == "**" ? "** or pow()" : symbol, left, right);
}

Object apply_augmented(Runtime& runtime, std::string_view symbol, const Object& left,
                       const Object& right) {
  if (const TensorOperator* rule = tensor_operator(symbol, left, right)) {
    if (!left.is<Tensor>() || symbol == "@") return lower(runtime, *rule, left, right);
    return runtime.call_operator(std::string(rule->op) + '_', {left, right});
  }
  const bool is_list = left.sequence() && left.sequence()->is_list();
  if (is_list && symbol == "+") {
    extend_list(**left.as<Items>(), items_of(runtime, right));
    return left;
  }
  Object result = plain_binary(symbol, std::string(symbol) + '=', left, right);
  if (!is_list) return result;
  **left.as<Items>() = *result.sequence();
  return left;
}

Object apply_relation(Runtime& runtime, std::string_view symbol, const Object& left,
                      const Object& right) {
  if (symbol.starts_with("is")) return {is_same(left, right) == (symbol == "is")};
  if (symbol.ends_with("in")) return {contains(runtime, right, left) == (symbol == "in")};
  if (const TensorOperator* rule = tensor_operator(symbol, left, right)) {
    return lower(runtime, *rule, left, right);
  }
  const bool is_equality = symbol == "==" || symbol == "!=";
  if (is_equality ? left.is_number() && right.is_number() : left.real() && right.real()) {
    return {holds(symbol, compare_numbers(left, right))};
  }
  if (left.is<String>() && right.is<String>()) return {holds(symbol, str(left) <=> str(right))};
  const Sequence* first = left.sequence();
  const Sequence* second = right.sequence();
  if (first && second && first->is_list() == second->is_list()) {
    return compare_sequences(runtime, symbol, *first, *second);
  }
  if (is_equality) return {is_same(left, right) == (symbol == "==")};
  raise("TypeError", fmt::format("'{}' not supported between instances of '{}' and '{}'", symbol,
                                 type_name(left), type_name(right)));
}

}  // namespace stridecheck::script
