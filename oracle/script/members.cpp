#include "oracle/script/members.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "oracle/script/arguments.hpp"
#include "oracle/script/builtins.hpp"
#include "oracle/script/held_tensor.hpp"
#include "oracle/script/numbers.hpp"
#include "oracle/script/sequences.hpp"

namespace stridecheck::script {
namespace {

using Kind = Sequence::Kind;

Object integer(Integer value) { return {value}; }
Object address(const std::byte* bytes) { return integer(reinterpret_cast<uintptr_t>(bytes)); }

Object integers(Kind kind, std::span<const int64_t> values) {
  std::vector<Object> items;
  for (const int64_t value : values) items.push_back(integer(value));
  return make_sequence(kind, std::move(items));
}

/// What a member is asked of. Each accessor is for the members of one Owner.
struct Query {
  const Object& object;
  /// The one optional argument, or None.
  Object argument;

  const Tensor& tensor() const {
    return object.is<Tensor>() ? *object.as<Tensor>() : object.as<StorageOf>()->tensor;
  }
  TensorInfo info() const { return tensor()->info(); }
  DType dtype() const { return object.is<DType>() ? *object.as<DType>() : info().dtype; }

  Object all_or_one(Kind kind, std::span<const int64_t> values) const {
    if (argument.is<None>()) return integers(kind, values);
    const auto dim = argument.is<bool>() ? std::nullopt : to_index(argument);
    if (!dim) {
      raise("TypeError", fmt::format("argument 'dim' must be int, not {}", type_name(argument)));
    }
    return integer(values[tensor()->axis(to_int64(*dim))]);
  }
};

Object is_contiguous(const Query& query) {
  const auto* format = query.argument.as<MemoryFormat>();
  if (!format && !query.argument.is<None>()) {
    raise(
        "TypeError",
        fmt::format("is_contiguous(): argument 'memory_format' must be torch.memory_format, not {}",
                    type_name(query.argument)));
  }
  const Contiguity contiguity = query.info().contiguity;
  if (format && *format == MemoryFormat::kChannelsLast) return {contiguity.channels_last};
  if (format && *format == MemoryFormat::kChannelsLast3d) return {contiguity.channels_last_3d};
  return {contiguity.row_major};
}

Object data_ptr(const Query& query) {
  if (query.tensor()->numel() == 0) return integer(0);
  const TensorInfo info = query.info();
  return integer(*address(info.storage.data()).integer() +
                 Integer{info.offset} * element_size(info.dtype));
}

Object size_numel(const Query& query) {
  Object count = integer(1);
  for (const Object& size : query.object.sequence()->items) {
    count = number_binary("*", count, size).value_or(count);
  }
  return count;
}

enum class Owner : uint8_t { kOther, kTensor, kStorage, kDType, kSize, kPair, kComplex };

Owner owner_of(const Object& object) {
  if (const Sequence* sequence = object.sequence()) {
    if (sequence->kind == Kind::kSize) return Owner::kSize;
    if (sequence->kind == Kind::kValuesAndIndices) return Owner::kPair;
  }
  if (object.is<Tensor>()) return Owner::kTensor;
  if (object.is<StorageOf>()) return Owner::kStorage;
  if (object.is<Complex>()) return Owner::kComplex;
  return object.is<DType>() ? Owner::kDType : Owner::kOther;
}

struct Member {
  Owner owner;
  /// As Python writes it: "shape", "dim()", "size(dim)" or "f(*, keyword)".
  std::string_view signature;
  Object (*answer)(const Query&);

  std::string_view name() const { return signature.substr(0, signature.find('(')); }
  bool is_method() const { return signature.ends_with(')'); }
  bool takes_positional() const {
    return !signature.ends_with("()") && signature.find('*') == std::string_view::npos;
  }
  std::string_view parameter() const {
    const size_t start = signature.find_last_of("( ") + 1;
    return signature.substr(start, signature.size() - start - 1);
  }
};

Object rank(const Query& query) { return integer(query.info().sizes.size()); }
Object numel(const Query& query) { return integer(query.tensor()->numel()); }
Object item_size(const Query& query) { return integer(element_size(query.dtype())); }
Object has_floats(const Query& query) { return {is_floating(query.dtype())}; }
Object has_complex(const Query& query) { return {is_complex(query.dtype())}; }

using enum Owner;
constexpr Member kMembers[]{
    {kTensor, "shape", [](const Query& q) { return integers(Kind::kSize, q.info().sizes); }},
    {kTensor, "dtype", [](const Query& q) { return Object{q.dtype()}; }},
    {kTensor, "ndim", rank},
    {kTensor, "itemsize", item_size},
    {kTensor, "nbytes",
     [](const Query& q) {
       return integer(Integer{q.tensor()->numel()} * element_size(q.dtype()));
     }},
    {kTensor, "size(dim)",
     [](const Query& q) { return q.all_or_one(Kind::kSize, q.info().sizes); }},
    {kTensor, "stride(dim)",
     [](const Query& q) { return q.all_or_one(Kind::kTuple, q.info().strides); }},
    {kTensor, "dim()", rank},
    {kTensor, "ndimension()", rank},
    {kTensor, "numel()", numel},
    {kTensor, "nelement()", numel},
    {kTensor, "element_size()", item_size},
    {kTensor, "storage_offset()", [](const Query& q) { return integer(q.info().offset); }},
    {kTensor, "is_contiguous(*, memory_format)", is_contiguous},
    {kTensor, "is_conj()", [](const Query& q) { return Object{q.info().conj}; }},
    {kTensor, "is_neg()", [](const Query& q) { return Object{q.info().neg}; }},
    {kTensor, "is_floating_point()", has_floats},
    {kTensor, "is_complex()", has_complex},
    {kTensor, "data_ptr()", data_ptr},
    {kTensor, "tolist()", [](const Query& q) { return q.tensor()->to_list(); }},
    {kTensor, "untyped_storage()", [](const Query& q) { return Object{StorageOf{q.tensor()}}; }},
    {kTensor, "storage()", [](const Query& q) { return Object{StorageOf{q.tensor(), true}}; }},
    {kStorage, "data_ptr()", [](const Query& q) { return address(q.info().storage.data()); }},
    {kStorage, "nbytes()", [](const Query& q) { return integer(q.info().storage.size()); }},
    {kStorage, "size()", [](const Query& q) { return integer(length_of(q.object)); }},
    {kDType, "itemsize", item_size},
    {kDType, "is_floating_point", has_floats},
    {kDType, "is_complex", has_complex},
    {kSize, "numel()", size_numel},
    {kPair, "values", [](const Query& q) { return q.object.sequence()->items[0]; }},
    {kPair, "indices", [](const Query& q) { return q.object.sequence()->items[1]; }},
    {kComplex, "real", [](const Query& q) { return Object{q.object.as<Complex>()->real()}; }},
    {kComplex, "imag", [](const Query& q) { return Object{q.object.as<Complex>()->imag()}; }},
};

const Member* find_member(const Object& object, std::string_view name) {
  const Owner owner = owner_of(object);
  for (const Member& member : kMembers) {
    if (member.owner == owner && member.signature.starts_with(name) && member.name() == name) {
      return &member;
    }
  }
  return nullptr;
}

Object only_argument(const Member& member, const Arguments& arguments) {
  if (arguments.keywords.empty()) {
    if (arguments.positional.empty()) return {};
    if (arguments.positional.size() == 1 && member.takes_positional()) {
      return arguments.positional.front();
    }
  } else if (arguments.positional.empty() && arguments.keywords.size() == 1 &&
             arguments.keywords.front().name == member.parameter()) {
    return arguments.keywords.front().value;
  }
  raise("TypeError", fmt::format("the arguments do not match {}", member.signature));
}

[[noreturn]] void reject_member(const Object& object, std::string_view name) {
  const bool has_no_such_members = object.is<None>() || (object.sequence() && name != "index");
  if (has_no_such_members || (object.real() && !is_one_of(name, "real imag"))) {
    raise("AttributeError",
          fmt::format("'{}' object has no attribute '{}'", type_name(object), name));
  }
  if (object.is<Tensor>()) refuse_unknown_op(name);
  refuse(fmt::format("'{}' is not supported on a {}", name, type_name(object)));
}

/// The one method whose tensor is not the op's first argument.
Object call_where(Runtime& runtime, const Object& self, Arguments arguments) {
  if (arguments.positional.empty()) {
    arguments.keywords.push_back({"input", self});
  } else {
    arguments.positional.insert(arguments.positional.begin() + 1, self);
  }
  return runtime.call(function_at("torch.where"), arguments);
}

}  // namespace

bool is_member(std::string_view name) {
  return is_one_of(name, "__name__ where") || !tensor_member(name).rows.empty() ||
         std::ranges::count(kMembers, name, &Member::name) > 0;
}

Object get_member(Runtime& runtime, const Object& object, const std::string& name) {
  if (const auto* global = object.as<Global>()) {
    const std::string& path = *global->path;
    if (name == "__name__" && is_class(path)) return make_string(path.substr(path.rfind('.') + 1));
    if (!path.starts_with("torch")) reject_member(object, name);
    return torch_global(path + '.' + name);
  }
  const Member* member = find_member(object, name);
  if (member && !member->is_method()) return member->answer({object});
  const Callee callee = object.is<Tensor>() ? tensor_member(name) : Callee{};
  if (callee.route == Route::kProperty) return runtime.call(callee, {{object}});
  if (!member && callee.rows.empty()) reject_member(object, name);
  refuse(fmt::format("'{0}' is a method, and must be called: write {0}(...)", name));
}

Object call_member(Runtime& runtime, const Object& object, const std::string& name,
                   Arguments arguments) {
  if (const Member* member = find_member(object, name); member && member->is_method()) {
    return member->answer({object, only_argument(*member, arguments)});
  }
  if (object.is<Tensor>() && name == "where") {
    return call_where(runtime, object, std::move(arguments));
  }
  const Callee callee = object.is<Tensor>() ? tensor_member(name) : Callee{};
  if (callee.route != Route::kMethod || callee.rows.empty()) {
    return call_object(runtime, get_member(runtime, object, name), arguments);
  }
  arguments.positional.insert(arguments.positional.begin(), object);
  return runtime.call(callee, arguments);
}

}  // namespace stridecheck::script
