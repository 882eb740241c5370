#include "oracle/program/op.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "oracle/program/table/rows.hpp"

namespace stridecheck {
namespace {

struct OpList {
  std::vector<Op> ops;

  template <class Call, class... Types>
  void add(Call /*call*/, std::string_view overload, const Traits& traits,
           const table::Typed<Types>&... params) {
    append(overload, traits, {params.spec...});
  }

  [[gnu::noinline]] void append(std::string_view overload, const Traits& traits,
                                std::initializer_list<table::ParamSpec> specs) {
    const std::string_view aten_name = overload.substr(0, overload.find('.'));
    Op op{traits, ops.size(), traits.python_name.empty() ? aten_name : traits.python_name,
          overload};
    for (const table::ParamSpec& spec : specs) op.params.push_back(spec.to_param());
    ops.push_back(std::move(op));
  }
};

}  // namespace

Param table::ParamSpec::to_param() const {
  Param param{name, role, type, accepts_none, keyword_only, spread};
  if (!has_default) return param;
  if (accepts_none) {
    param.default_value = None{};
  } else if (type == kTypeIndex<bool>) {
    param.default_value = default_number != 0;
  } else if (type == kTypeIndex<double>) {
    param.default_value = default_number;
  } else if (type == kTypeIndex<Number>) {
    param.default_value = Number(static_cast<int64_t>(default_number));
  } else if (type == kTypeIndex<MemoryFormat>) {
    param.default_value = static_cast<MemoryFormat>(default_number);
  } else if (type == kTypeIndex<std::string>) {
    param.default_value = std::string(default_text);
  } else if (type == kTypeIndex<Ints>) {
    param.default_value = Ints(default_ints.begin(), default_ints.end());
  } else {
    param.default_value = static_cast<int64_t>(default_number);
  }
  return param;
}

std::span<const Op> all_ops() {
  static const std::vector<Op> ops = [] {
    OpList list;
    table::all_rows(list);
    return std::move(list.ops);
  }();
  return ops;
}

std::span<const Op* const> ops_named(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, std::vector<const Op*>> groups;
    for (const Op& op : all_ops()) groups[op.name].push_back(&op);
    return groups;
  }();
  const auto found = by_name.find(name);
  if (found == by_name.end()) return {};
  return found->second;
}

const Op& op_for(std::string_view overload) {
  const auto found = std::ranges::find(all_ops(), overload, &Op::overload);
  if (found == all_ops().end()) throw std::out_of_range(fmt::format("no op {}", overload));
  return *found;
}

}  // namespace stridecheck
