#include "oracle/script/plan_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>

#include "oracle/script/numbers.hpp"

namespace stridecheck {
namespace {

namespace plan = strided::plan;
using Kind = Expression::Kind;
using script::Object;
using script::refuse;

/// A literal, or arithmetic on literals.
Object constant_of(const Expression& node) {
  if (node.kind == Kind::kConstant) {
    return std::visit([](auto constant) { return Object{constant}; }, node.constant);
  }
  if (node.kind == Kind::kString) return script::make_string(node.text);
  std::vector<Object> operands;
  operands.reserve(node.operands.size());
  for (const Expression& operand : node.operands) operands.push_back(constant_of(operand));
  std::optional<Object> value;
  if (node.kind == Kind::kTuple || node.kind == Kind::kList) {
    value = script::make_sequence(script::Sequence::Kind::kTuple, std::move(operands));
  } else if (node.kind == Kind::kUnary && node.text != "not") {
    value = script::number_unary(node.text, operands[0]);
  } else if (node.kind == Kind::kBinary) {
    value = script::number_binary(node.text, operands[0], operands[1]);
  } else if (node.kind == Kind::kName) {
    refuse(node.text == "B" ? "B is no argument: a layer is given only the axes after the batch"
                            : fmt::format("'{}' is a name, and arguments are literals", node.text));
  }
  if (!value) refuse("arguments are literals, or arithmetic on literals");
  return std::move(*value);
}

int64_t to_integer(const Object& value, std::string_view name) {
  const auto* whole = value.as<Integer>();
  if (!whole) refuse(fmt::format("{} must be an int, but is {}", name, repr(value)));
  if (*whole != static_cast<int64_t>(*whole)) {
    refuse(fmt::format("{} is {}, which does not fit 64 bits", name, *whole));
  }
  return static_cast<int64_t>(*whole);
}

std::vector<int64_t> to_integers(std::span<const Object> values, std::string_view name) {
  std::vector<int64_t> integers;
  for (const Object& value : values) integers.push_back(to_integer(value, name));
  return integers;
}

/// One call's arguments, which a layer takes in the order of its parameters.
class ArgumentReader {
 public:
  explicit ArgumentReader(const Expression& call) {
    for (const Expression& argument : std::span(call.operands).subspan(1)) {
      if (argument.kind == Kind::kKeyword) {
        given_.keywords.push_back({argument.text, constant_of(argument.operands[0])});
      } else {
        given_.positional.push_back(constant_of(argument));
      }
    }
  }

  std::optional<int64_t> size(std::string_view name) {
    const Object value = take(name, Object{});
    return value.is<None>() ? std::nullopt : std::optional(to_integer(value, name));
  }

  int64_t integer(std::string_view name, std::optional<Integer> fallback = {}) {
    return to_integer(take(name, as_object(fallback)), name);
  }

  plan::Pair pair(std::string_view name, std::optional<Integer> fallback = {}) {
    const Object value = take(name, as_object(fallback));
    if (!value.sequence()) return to_integer(value, name);
    const std::vector<int64_t> both = to_integers(value.sequence()->items, name);
    if (both.size() != 2)
      refuse(fmt::format("{} must be an int or two, but is {}", name, repr(value)));
    return {both[0], both[1]};
  }

  bool flag(std::string_view name) {
    const Object value = take(name, Object{true});
    if (!value.is<bool>())
      refuse(fmt::format("{} must be True or False, but is {}", name, repr(value)));
    return truth(value);
  }

  /// Ints given flat, or as one sequence.
  std::vector<int64_t> list(std::string_view name) {
    std::vector<Object>& positional = given_.positional;
    const auto tuple_of = [](std::vector<Object> items) {
      return script::make_sequence(script::Sequence::Kind::kTuple, std::move(items));
    };
    if (positional.size() > 1) positional = {tuple_of(positional)};
    const Object value = take(name, tuple_of({}));
    return to_integers(value.sequence() ? value.sequence()->items : std::span(&value, 1),
                       "each value");
  }

  void finish() const {
    const std::string takes =
        names_.empty() ? "no arguments" : fmt::to_string(fmt::join(names_, ", "));
    if (given_.positional.size() > names_.size()) {
      refuse(
          fmt::format("{} arguments are too many: it takes {}", given_.positional.size(), takes));
    }
    for (const script::Keyword& keyword : given_.keywords) {
      if (std::ranges::count(names_, keyword.name) > 0) continue;
      refuse(fmt::format("there is no parameter '{}': it takes {}", keyword.name, takes));
    }
  }

 private:
  static std::optional<Object> as_object(std::optional<Integer> number) {
    return number ? std::optional(Object{*number}) : std::nullopt;
  }

  Object take(std::string_view name, const std::optional<Object>& fallback) {
    const size_t position = names_.size();
    names_.push_back(name);
    const auto keyword = std::ranges::find(given_.keywords, name, &script::Keyword::name);
    const bool by_keyword = keyword != given_.keywords.end();
    if (position < given_.positional.size()) {
      if (by_keyword) refuse(fmt::format("{} is given both by position and by keyword", name));
      return given_.positional[position];
    }
    if (by_keyword) return keyword->value;
    if (!fallback) refuse(fmt::format("{} is missing", name));
    return *fallback;
  }

  script::Arguments given_;
  std::vector<std::string_view> names_;
};

plan::Layer read_layer(std::string_view name, ArgumentReader& read) {
  if (name == "reshape") return plan::Reshape{read.list("shape")};
  if (name == "linear") return plan::Linear{read.size("out_features"), read.flag("bias")};
  if (name == "transpose") return plan::Transpose{read.integer("a"), read.integer("b")};
  if (name == "permute") return plan::Permute{read.list("dims")};
  if (name == "flatten") return plan::Flatten{};
  return plan::Conv{read.size("out_channels"), read.pair("kernel_size"), read.pair("stride", 1),
                    read.pair("padding", 0),   read.pair("dilation", 1), read.integer("groups", 1),
                    read.flag("bias")};
}

std::optional<plan::Shape> shape_in(const Block& statements) {
  if (statements.size() != 1 || statements[0].kind != Statement::Kind::kExpression) return {};
  const Expression& list = statements[0].expressions[0];
  if ((list.kind != Kind::kList && list.kind != Kind::kTuple) || list.operands.empty()) return {};
  if (list.operands[0].kind != Kind::kName || list.operands[0].text != "B") return {};
  plan::Shape shape;
  for (const Expression& extent : std::span(list.operands).subspan(1)) {
    shape.push_back(to_integer(constant_of(extent), "an extent"));
  }
  return shape;
}

}  // namespace

PlanFile::PlanFile(const Source& source) {
  for (Statement& statement : parse(source)) {
    const bool is_call = statement.kind == Statement::Kind::kExpression &&
                         statement.expressions[0].kind == Kind::kCall &&
                         statement.expressions[0].operands[0].kind == Kind::kName;
    if (!is_call) {
      throw ScriptError(source.file_name, statement.location,
                        "a plan holds one call a line, such as linear(10)");
    }
    calls_.push_back(std::move(statement.expressions[0]));
    const std::string_view name = operation(calls_.size() - 1);
    if (std::ranges::count(plan::kLayerNames, name) > 0) continue;
    throw ScriptError(source.file_name, statement.location,
                      fmt::format("unknown layer '{}'; the layers are: {}", name,
                                  fmt::join(plan::kLayerNames, ", ")));
  }
}

std::vector<plan::Layer> PlanFile::layers() const {
  std::vector<plan::Layer> layers;
  layers.reserve(calls_.size());
  for (size_t node = 0; node < calls_.size(); ++node) {
    try {
      ArgumentReader reader(calls_[node]);
      layers.push_back(read_layer(operation(node), reader));
      reader.finish();
    } catch (const script::Refusal& refusal) {
      throw plan::PlanError(plan::PlanError::Code::kArgument, node, refusal.cause);
    } catch (const script::PythonError& error) {
      throw plan::PlanError(plan::PlanError::Code::kArgument, node, error.message);
    }
  }
  return layers;
}

plan::Shape parse_plan_shape(std::string_view text) {
  const auto malformed = [&] {
    return std::invalid_argument(fmt::format(
        "'{}' is not a shape: write B and then the extents, as in B,16 or [B, 8, 4, 4]", text));
  };
  try {
    const size_t start = std::min(text.find_first_not_of(" \t"), text.size());
    const std::optional<plan::Shape> shape = shape_in(parse(make_source("", text.substr(start))));
    if (!shape) throw malformed();
    plan::require_valid(*shape);
    return *shape;
  } catch (const plan::PlanError& error) {
    throw std::invalid_argument(error.cause());
  } catch (const ScriptError&) {
    throw malformed();
  } catch (const script::Refusal&) {
    throw malformed();
  } catch (const script::PythonError&) {
    throw malformed();
  }
}

}  // namespace stridecheck
