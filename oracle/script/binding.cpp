#include "oracle/script/binding.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "oracle/script/arguments.hpp"

namespace stridecheck::script {
namespace {

/// The parameter that a keyword stands for. PyTorch takes NumPy's names too.
std::optional<size_t> param_for(const Op& op, std::string_view keyword) {
  if (const auto position = op.find_param(keyword)) return position;
  if (is_one_of(keyword, "input x a x1")) return op.find_param("self");
  if (keyword == "x2") return op.find_param("other");
  if (keyword == "axis") return op.find_param("dim");
  if (keyword == "keepdims") return op.find_param("keepdim");
  if (keyword == "split_size_or_sections") return op.find_param("split_size");
  return std::nullopt;
}

/// A keyword of PyTorch's that no row has, with the one value that it could have here.
bool changes_nothing(const Keyword& keyword) {
  const Object& value = keyword.value;
  if (is_one_of(keyword.name, "requires_grad pin_memory")) return value.is<bool>() && !truth(value);
  if (keyword.name == "device" && value.is<String>()) return str(value) == "cpu";
  return is_one_of(keyword.name, "device out generator") && value.is<None>();
}

/// One call's arguments laid against one row's parameters.
class Match {
 public:
  Match(const Callee& callee, const Op& op, const Arguments& arguments, Fit fit)
      : op_(op), hidden_(callee.route == Route::kMethod ? 1 : 0), given_(op.params.size()) {
    matches_ = place_positional(arguments.positional, fit) && place_keywords(arguments.keywords) &&
               check_types(fit);
  }
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;

  explicit operator bool() const { return matches_; }

  Step step() const {
    Step step{&op_};
    step.arguments.reserve(given_.size());
    for (size_t i = 0; i < given_.size(); ++i) {
      const Param& param = op_.params[i];
      step.arguments.push_back(given_[i] ? to_value(param, *given_[i]) : *param.default_value);
    }
    return step;
  }

  /// What follows the function's name in PyTorch's TypeError.
  std::string complaint() const {
    if (fault_ == Fault::kTooMany) {
      const size_t most = positional_params() - hidden_;
      return fmt::format(" takes {} positional argument{} but {} {} given", most,
                         most == 1 ? "" : "s", positional_ - hidden_,
                         positional_ - hidden_ == 1 ? "was" : "were");
    }
    if (fault_ == Fault::kUnknownKeyword) return " got an unexpected keyword argument";
    const Param& param = op_.params[culprit_];
    const std::string_view name = param.name == "self" ? "input" : param.name;
    if (fault_ == Fault::kTwice) return fmt::format(" got multiple values for argument '{}'", name);
    if (fault_ == Fault::kMissing) {
      std::vector<std::string_view> missing;
      for (size_t i = culprit_; i < given_.size(); ++i) {
        if (!given_[i] && !op_.params[i].default_value) missing.push_back(op_.params[i].name);
      }
      return fmt::format(" missing {} required positional argument{}: \"{}\"", missing.size(),
                         missing.size() == 1 ? "s" : "", fmt::join(missing, "\", \""));
    }
    const std::string position =
        culprit_ < positional_ ? fmt::format(" (position {})", culprit_ + 1 - hidden_) : "";
    return fmt::format(": argument '{}'{} must be {}, not {}", name, position, wanted_type(param),
                       type_name(*given_[culprit_]));
  }

  /// Whether PyTorch may well take the argument that this row does not.
  bool lacks_overload() const {
    if (fault_ != Fault::kType) return false;
    const Object& argument = *given_[culprit_];
    const size_t wanted = op_.params[culprit_].type;
    if (argument.is<Tensor>()) return wanted != kTypeIndex<Refs> && wanted != kTypeIndex<bool>;
    if (argument.is<String>() || argument.is<Global>()) return wanted == kTypeIndex<DType>;
    return wanted == kTypeIndex<Ref> && argument.is_number() &&
           is_one_of(op_.name, "add sub mul div floor_divide true_divide copy_ where");
  }

 private:
  enum class Fault : uint8_t { kTooMany, kUnknownKeyword, kTwice, kMissing, kType };

  bool fail(Fault fault, size_t culprit = 0) {
    fault_ = fault;
    culprit_ = culprit;
    return false;
  }

  size_t positional_params() const {
    return std::ranges::count(op_.params, false, &Param::keyword_only);
  }

  /// `x.view(2, 3)` and `torch.meshgrid(a, b)`: the only positional parameter is a list.
  bool takes_flat(const std::vector<Object>& positional) const {
    if (positional_params() != hidden_ + 1) return false;
    if (positional.size() <= hidden_) return hidden_ == 0 && op_.params[0].spread;
    const size_t type = op_.params[hidden_].type;
    if (type == kTypeIndex<Refs>) return positional[hidden_].is<Tensor>();
    return type == kTypeIndex<Ints> && positional.size() > hidden_ + 1;
  }

  bool place_positional(const std::vector<Object>& positional, Fit fit) {
    positional_ = positional.size();
    if (fit == Fit::kLoose && takes_flat(positional)) {
      flat_ =
          make_sequence(Sequence::Kind::kTuple, {positional.begin() + hidden_, positional.end()});
      given_[0] = positional.data();
      given_[hidden_] = &flat_;
      return true;
    }
    if (positional_ > positional_params()) return fail(Fault::kTooMany);
    for (size_t i = 0; i < positional_; ++i) given_[i] = &positional[i];
    return true;
  }

  bool place_keywords(const std::vector<Keyword>& keywords) {
    for (const Keyword& keyword : keywords) {
      const auto position = param_for(op_, keyword.name);
      if (!position) {
        if (changes_nothing(keyword)) continue;
        return fail(Fault::kUnknownKeyword);
      }
      if (given_[*position]) return fail(Fault::kTwice, *position);
      given_[*position] = &keyword.value;
    }
    return true;
  }

  bool check_types(Fit fit) {
    for (size_t i = 0; i < given_.size(); ++i) {
      const Param& param = op_.params[i];
      if (!given_[i] && !param.default_value) return fail(Fault::kMissing, i);
      if (given_[i] && !fits(param, *given_[i], fit)) return fail(Fault::kType, i);
    }
    return true;
  }

  const Op& op_;
  /// 1 if the first argument is a method's tensor, which Python's messages do not count.
  size_t hidden_;
  std::vector<const Object*> given_;
  Object flat_;
  size_t positional_ = 0;
  bool matches_ = false;
  Fault fault_ = Fault::kType;
  size_t culprit_ = 0;
};

std::string describe_arguments(const Arguments& arguments, size_t first) {
  std::vector<std::string> types;
  for (const Object& argument : std::span(arguments.positional).subspan(first)) {
    types.push_back(type_name(argument));
  }
  for (const Keyword& keyword : arguments.keywords) {
    types.push_back(fmt::format("{}={}", keyword.name, type_name(keyword.value)));
  }
  return fmt::format("({})", fmt::join(types, ", "));
}

std::string describe_rows(const Callee& callee, size_t first, std::string_view separator) {
  std::vector<std::string> rows;
  for (const Op* op : callee.rows) {
    std::vector<std::string> params;
    bool by_keyword = false;
    for (const Param& param : std::span(op->params).subspan(first)) {
      if (param.keyword_only && !std::exchange(by_keyword, true)) params.emplace_back("*");
      params.push_back(fmt::format("{} {}", wanted_type(param), param.name));
    }
    rows.push_back(fmt::format("({})", fmt::join(params, ", ")));
  }
  return fmt::to_string(fmt::join(rows, separator));
}

[[noreturn]] void reject(const Callee& callee, const Arguments& arguments) {
  const size_t first = callee.route == Route::kMethod ? 1 : 0;
  const auto is_unknown = [&](const Keyword& keyword) {
    return !changes_nothing(keyword) && std::ranges::none_of(callee.rows, [&](const Op* op) {
      return param_for(*op, keyword.name).has_value();
    });
  };
  const auto lacks_overload = [&](const Op* op) {
    return Match(callee, *op, arguments, Fit::kLoose).lacks_overload();
  };
  if (callee.route == Route::kOperator || callee.route == Route::kAten ||
      std::ranges::any_of(arguments.keywords, is_unknown) ||
      std::ranges::all_of(callee.rows, lacks_overload) ||
      (callee.name == "to" && std::ranges::any_of(callee.rows, lacks_overload))) {
    refuse(fmt::format("{}{} is not supported; it takes {}", callee.name,
                       describe_arguments(arguments, first), describe_rows(callee, first, " or ")));
  }
  if (callee.rows.size() == 1) {
    const Match match(callee, *callee.rows.front(), arguments, Fit::kLoose);
    raise("TypeError", fmt::format("{}(){}", callee.name, match.complaint()));
  }
  raise("TypeError",
        fmt::format("{}() received an invalid combination of arguments - got {}, but expected one "
                    "of:\n * {}\n",
                    callee.name, describe_arguments(arguments, first),
                    describe_rows(callee, first, "\n * ")));
}

/// `as_tuple` is no parameter of ATen's: Python chooses between two ops by it.
std::optional<Step> bind_as_tuple(Callee callee, Arguments arguments) {
  const auto keyword = std::ranges::find(arguments.keywords, "as_tuple", &Keyword::name);
  if (keyword == arguments.keywords.end()) return std::nullopt;
  if (!keyword->value.is<bool>()) {
    raise("TypeError", fmt::format("nonzero(): argument 'as_tuple' must be bool, not {}",
                                   type_name(keyword->value)));
  }
  if (truth(keyword->value)) callee.rows = ops_named("nonzero_numpy");
  arguments.keywords.erase(keyword);
  return bind_call(callee, arguments);
}

}  // namespace

Step bind_call(const Callee& callee, const Arguments& arguments) {
  if (callee.rows.empty()) refuse_unknown_op(callee.name);
  if (callee.name == "nonzero" && callee.route != Route::kAten) {
    if (auto step = bind_as_tuple(callee, arguments)) return std::move(*step);
  }
  for (const Fit fit : {Fit::kExact, Fit::kLoose}) {
    for (const Op* op : callee.rows) {
      if (const Match match(callee, *op, arguments, fit); match) return match.step();
    }
  }
  reject(callee, arguments);
}

}  // namespace stridecheck::script
