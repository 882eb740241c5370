#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <new>
#include <unordered_map>
#include <utility>

#include "oracle/script/builtins.hpp"
#include "oracle/script/held_tensor.hpp"
#include "oracle/script/members.hpp"
#include "oracle/script/operators.hpp"
#include "oracle/script/runtime.hpp"
#include "oracle/script/script.hpp"
#include "oracle/script/sequences.hpp"

namespace stridecheck {
namespace script {
namespace {

using Kind = Expression::Kind;

/// What an f-string makes of `{value}`: a 0-dim tensor stands for its element there.
std::string field_text(const Object& value, std::string_view conversion) {
  if (conversion == "r") return repr(value);
  const auto* tensor = value.as<Tensor>();
  const bool is_element = conversion.empty() && tensor && (*tensor)->info().sizes.empty();
  return str(is_element ? (*tensor)->only_element() : value);
}

bool is_caught_by(const PythonError& error, const Object& classes) {
  if (const Sequence* several = classes.sequence(); several && !several->is_list()) {
    return std::ranges::any_of(several->items,
                               [&](const Object& one) { return is_caught_by(error, one); });
  }
  const auto* global = classes.as<Global>();
  if (!global || !is_exception_class(*global->path)) {
    raise("TypeError", "catching classes that do not inherit from BaseException is not allowed");
  }
  return is_subclass(error.type, *global->path);
}

/// Walks the tree. Just before a node acts, it enters the runtime, so that errors point at it.
class Interpreter {
 public:
  explicit Interpreter(Runtime& runtime) : runtime_(runtime) {}

  void run(const Block& block) {
    for (const Statement& statement : block) run(statement);
  }

 private:
  void run(const Statement& statement) {
    const std::vector<Expression>& parts = statement.expressions;
    first_step_ = runtime_.record().program.size();
    switch (statement.kind) {
      case Statement::Kind::kExpression:
        evaluate(parts[0]);
        return;
      case Statement::Kind::kAssign: {
        const Object value = evaluate(parts.back());
        for (size_t i = 0; i + 1 < parts.size(); ++i) assign(parts[i], value, parts.back());
        return;
      }
      case Statement::Kind::kAugmented:
        return augment(parts[0]);
      case Statement::Kind::kImport:
        variables_[parts[0].text] = torch_global(parts[1].text);
        return;
      case Statement::Kind::kAssert:
        return check(parts);
      case Statement::Kind::kRaise:
        return throw_exception(parts[0]);
      case Statement::Kind::kTry:
        return attempt(statement);
      case Statement::Kind::kPass:
        return;
    }
  }

  void check(const std::vector<Expression>& parts) {
    if (holds(parts[0], evaluate(parts[0]))) return;
    std::string message = parts.size() > 1 ? str(evaluate(parts[1])) : "";
    runtime_.enter(parts[0]);
    raise("AssertionError", std::move(message));
  }

  void throw_exception(const Expression& expression) {
    Object value = evaluate(expression);
    runtime_.enter(expression);
    if (value.is<Global>() && is_exception_class(*value.as<Global>()->path)) {
      value = call_object(runtime_, value, {});
    }
    if (!value.is<Exception>()) raise("TypeError", "exceptions must derive from BaseException");
    throw PythonError(**value.as<Exception>());
  }

  void attempt(const Statement& statement) {
    try {
      run(statement.body);
    } catch (const PythonError& error) {
      const Expression& culprit = runtime_.current();
      for (const Handler& handler : statement.handlers) {
        if (!is_exception_class(error.type)) break;
        if (handler.classes && !is_caught_by(error, evaluate(*handler.classes))) continue;
        return handle(handler, error);
      }
      runtime_.enter(culprit);
      throw;
    }
    run(statement.otherwise);
  }

  /// Python unbinds the exception's name however the handler ends.
  void handle(const Handler& handler, const PythonError& error) {
    variables_[handler.name] = {std::make_shared<const PythonError>(error)};
    try {
      run(handler.body);
    } catch (const PythonError&) {
      variables_.erase(handler.name);
      throw;
    }
    variables_.erase(handler.name);
  }

  void assign(const Expression& target, const Object& value, const Expression& origin) {
    if (target.kind == Kind::kName) {
      runtime_.note_variable(target.text, value, first_step_);
      variables_[target.text] = value;
    } else if (target.kind == Kind::kSubscript) {
      const Object container = evaluate(target.operands[0]);
      const Object index = evaluate(target.operands[1]);
      runtime_.enter(target, origin.end);
      set_item(runtime_, container, index, value);
    } else {
      runtime_.enter(origin);
      const std::vector<Object> items = unpack(value, target.operands.size());
      for (size_t i = 0; i < items.size(); ++i) assign(target.operands[i], items[i], origin);
    }
  }

  std::vector<Object> unpack(const Object& value, size_t count) {
    if (!is_iterable(value)) {
      raise("TypeError", fmt::format("cannot unpack non-iterable {} object", type_name(value)));
    }
    std::vector<Object> items = items_of(runtime_, value);
    if (items.size() == count) return items;
    raise("ValueError", items.size() > count
                            ? fmt::format("too many values to unpack (expected {})", count)
                            : fmt::format("not enough values to unpack (expected {}, got {})",
                                          count, items.size()));
  }

  void augment(const Expression& update) {
    const Expression& target = update.operands[0];
    const auto updated = [&](const Object& old) {
      const Object operand = evaluate(update.operands[1]);
      runtime_.enter(update);
      return apply_augmented(runtime_, update.text, old, operand);
    };
    if (target.kind == Kind::kName) return assign(target, updated(evaluate(target)), update);
    const Object container = evaluate(target.operands[0]);
    const Object index = evaluate(target.operands[1]);
    runtime_.enter(target);
    set_item(runtime_, container, index, updated(get_item(runtime_, container, index)));
  }

  Object evaluate(const Expression& node) {
    switch (node.kind) {
      case Kind::kConstant:
        runtime_.enter(node);
        return std::visit([](auto constant) { return Object{constant}; }, node.constant);
      case Kind::kString:
        return make_string(node.text);
      case Kind::kName:
        return look_up(node);
      case Kind::kJoined:
        return join(node);
      case Kind::kCall:
        return call(node);
      case Kind::kTuple:
        return collect(node, Sequence::Kind::kTuple);
      case Kind::kList:
        return collect(node, Sequence::Kind::kList);
      case Kind::kSlice:
        return collect(node, Sequence::Kind::kSlice);
      case Kind::kComparison:
        return compare(node);
      case Kind::kLogical: {
        Object left = evaluate(node.operands[0]);
        return holds(node, left) == (node.text == "or") ? left : evaluate(node.operands[1]);
      }
      default:
        return operate(node);
    }
  }

  /// The nodes that act on the values of their one or two operands.
  Object operate(const Expression& node) {
    const Object first = evaluate(node.operands[0]);
    const Object second = node.operands.size() > 1 ? evaluate(node.operands[1]) : Object{};
    runtime_.enter(node);
    if (node.kind == Kind::kAttribute) return get_member(runtime_, first, node.text);
    if (node.kind == Kind::kSubscript) return get_item(runtime_, first, second);
    if (node.kind == Kind::kField) return make_string(field_text(first, node.text));
    if (node.kind == Kind::kUnary) return apply_unary(runtime_, node.text, first);
    return apply_binary(runtime_, node.text, first, second);
  }

  bool holds(const Expression& node, const Object& value) {
    runtime_.enter(node);
    return truth(value);
  }

  Object look_up(const Expression& name) {
    runtime_.enter(name);
    if (const auto found = variables_.find(name.text); found != variables_.end()) {
      return found->second;
    }
    if (auto builtin = builtin_named(name.text)) return std::move(*builtin);
    raise("NameError", fmt::format("name '{}' is not defined", name.text));
  }

  Object join(const Expression& node) {
    std::string text;
    for (const Expression& part : node.operands) {
      text += str(evaluate(part));
      require_within_limit(text.size());
    }
    return make_string(std::move(text));
  }

  void append_item(const Expression& item, std::vector<Object>& items) {
    if (item.kind != Kind::kStarred) return items.push_back(evaluate(item));
    const Object several = evaluate(item.operands[0]);
    runtime_.enter(item);
    std::ranges::move(items_of(runtime_, several), std::back_inserter(items));
    require_within_limit(items.size());
  }

  Object collect(const Expression& node, Sequence::Kind kind) {
    std::vector<Object> items;
    items.reserve(node.operands.size());
    for (const Expression& item : node.operands) append_item(item, items);
    runtime_.enter(node);
    return make_sequence(kind, std::move(items));
  }

  Object compare(const Expression& chain) {
    Object left = evaluate(chain.operands[0]);
    for (size_t i = 1;; ++i) {
      const Expression& link = chain.operands[i];
      Object right = evaluate(link.operands[0]);
      runtime_.enter(chain);
      Object result = apply_relation(runtime_, link.text, left, right);
      if (i + 1 == chain.operands.size() || !truth(result)) return result;
      left = std::move(right);
    }
  }

  Object call(const Expression& node) {
    const Expression& callee = node.operands[0];
    const bool is_member = callee.kind == Kind::kAttribute;
    const Object subject = evaluate(is_member ? callee.operands[0] : callee);
    Arguments arguments;
    for (const Expression& argument : std::span(node.operands).subspan(1)) {
      if (argument.kind == Kind::kKeyword) {
        arguments.keywords.push_back({argument.text, evaluate(argument.operands[0])});
      } else {
        append_item(argument, arguments.positional);
      }
    }
    runtime_.enter(node);
    if (is_member) return call_member(runtime_, subject, callee.text, std::move(arguments));
    return call_object(runtime_, subject, arguments);
  }

  Runtime& runtime_;
  /// The keys are views of the script's tree.
  std::unordered_map<std::string_view, Object> variables_;
  /// The first step that the current statement may have made.
  size_t first_step_ = 0;
};

}  // namespace
}  // namespace script

ScriptRun run_script(const Script& script, Backend& backend,
                     const std::function<void(std::string_view)>& print) {
  const std::string& file_name = script.source.file_name;
  script::Runtime runtime(script.source, backend, print);
  try {
    script::Interpreter(runtime).run(script.statements);
  } catch (const script::Refusal& refusal) {
    throw ScriptError(file_name, runtime.current().location, refusal.cause);
  } catch (const std::bad_alloc&) {
    throw ScriptError(file_name, runtime.current().location, "the script is out of memory");
  } catch (const script::PythonError& error) {
    runtime.record().uncaught =
        located(file_name, runtime.current().location,
                error.message.empty() ? error.type : error.type + ": " + error.message);
  }
  return std::move(runtime.record());
}

}  // namespace stridecheck
