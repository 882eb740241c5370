#include <algorithm>
#include <bit>
#include <unordered_map>

#include "archive.hpp"
#include "layout/extent.hpp"
#include "layout/foreign.hpp"
#include "limits.hpp"
#include "pickle.hpp"
#include "pt_format.hpp"
#include "strided/io/pt.hpp"

namespace strided::io {
namespace {

using pickle::Object;
using Kind = Object::Kind;
using Objects = std::vector<Object*>;

[[noreturn]] void refuse(std::string_view name) {
  fail(
      "it holds {}, which is not supported: only dense tensors of the engine's dtypes are, with "
      "numbers, strings, lists, tuples and dicts. For a whole model, save its state_dict()",
      shown(name));
}

void check_name(std::string_view name) {
  const bool known = name == pt::kRebuild || name == pt::kRebuildAs ||
                     name == pt::kRebuildParameter || name == pt::kUntypedStorage ||
                     name == pickle::kOrderedDict || pt::kStorageClasses.find(name) ||
                     pt::kDtypes.find(name);
  if (!known) refuse(name);
}

void expect(bool condition) { require(condition, "its pickle describes a tensor wrongly"); }

const Object& of_kind(const Object* object, Kind kind) {
  expect(object->kind == kind);
  return *object;
}

DimVector numbers_of(const Object* tuple) {
  require_rank(of_kind(tuple, Kind::Tuple).items.size());
  DimVector numbers;
  for (const Object* item : tuple->items) numbers.push_back(of_kind(item, Kind::Int).number);
  return numbers;
}

/// `bits` is a dict such as `{'conj': True}`. As in PyTorch, naming a bit sets it.
Encoding with_bits(Encoding encoding, const Object* bits) {
  if (bits->kind == Kind::None) return encoding;
  const Objects& items = of_kind(bits, Kind::Dict).items;
  expect(items.size() <= 4);
  for (size_t i = 0; i < items.size(); i += 2) {
    const std::string_view name = of_kind(items[i], Kind::String).text;
    expect(name == "conj" ? isComplexType(encoding.dtype)
                          : name == "neg" && encoding.dtype != kBool);
    (name == "conj" ? encoding.conj : encoding.neg) = true;
  }
  return encoding;
}

/// Makes values from a pickle's objects and an archive's records.
class Loader {
 public:
  Loader(ArchiveReader& archive, size_t pickle_bytes)
      : archive_(archive), allowance_((size_t{64} << 20) + 64 * pickle_bytes) {
    const std::string order = archive.has("byteorder") ? archive.text("byteorder") : "little";
    big_endian_ = order == "big";
    if (!big_endian_ && order != "little") fail("the byte order {} is unknown", shown(order));
  }

  Value load(const Object& root) {
    Value loaded = value(root, 0);
    archive_.fill_storages();
    for (const auto& [bytes, dtype] : unswapped_) swap_bytes(bytes, dtype);
    return loaded;
  }

 private:
  Value value(const Object& object, int depth) {
    require_nesting(depth);
    // A Value is a tree, so an object that the pickle shares is copied for each use.
    const size_t cost = sizeof(Value) + object.text.size();
    require(cost <= allowance_, "its pickle repeats shared values beyond the limit");
    allowance_ -= cost;
    // clang-format off
    switch (object.kind) {
      case Kind::None: return None();
      case Kind::Bool: return object.number != 0;
      case Kind::Int: return object.number;
      case Kind::Float: return std::bit_cast<double>(object.number);
      case Kind::String: return std::string(object.text);
      case Kind::List: return list(object.items, depth + 1);
      case Kind::Tuple: return Tuple{list(object.items, depth + 1)};
      case Kind::Dict: return dict(object.items, depth + 1);
      case Kind::Call: return tensor(object);
      case Kind::Persistent: refuse("a bare storage");
      case Kind::Name: break;
    }
    // clang-format on
    refuse(object.text);
  }

  List list(const Objects& objects, int depth) {
    List items;
    for (const Object* object : objects) items.push_back(value(*object, depth));
    return items;
  }

  Dict dict(const Objects& objects, int depth) {
    Dict entries;
    for (size_t i = 0; i < objects.size(); i += 2) {
      const Value key = value(*objects[i], depth);
      require(key.is<int64_t>() || key.is<std::string>(),
              "a dict has a key that is neither a string nor an int");
      entries.emplace_back(key.is<int64_t>() ? Key(key.as<int64_t>()) : Key(key.as<std::string>()),
                           value(*objects[i + 1], depth));
    }
    pt::require_distinct_keys(entries);
    return entries;
  }

  /// One call gives one tensor, however often the pickle refers to it.
  Tensor tensor(const Object& call) {
    Tensor& made = tensors_[&call];
    if (made.defined()) return made;
    if (call.text != pt::kRebuildParameter) return made = rebuild(call);
    const Objects& arguments = call.items[0]->items;
    expect(arguments.size() == 3);
    return made = rebuild(of_kind(arguments[0], Kind::Call));
  }

  Tensor rebuild(const Object& call) {
    if (call.text != pt::kRebuild && call.text != pt::kRebuildAs) refuse(call.text);
    const Objects& arguments = call.items[0]->items;
    const size_t required = call.text == pt::kRebuildAs ? 7 : 6;
    expect(arguments.size() == required || arguments.size() == required + 1);
    auto [bytes, dtype] = storage(of_kind(arguments[0], Kind::Persistent).items[0]);
    if (call.text == pt::kRebuildAs) dtype = dtype_named(pt::kDtypes, arguments[6]);
    Layout layout{numbers_of(arguments[2]), numbers_of(arguments[3]),
                  of_kind(arguments[1], Kind::Int).number};
    require(static_cast<size_t>(checked_reach(layout, dtype)) <= bytes.nbytes(),
            "a tensor of sizes {}, strides {} and offset {} reaches past its storage of {} bytes",
            layout.sizes, layout.strides, layout.offset, bytes.nbytes());
    Encoding encoding{dtype};
    if (arguments.size() > required) encoding = with_bits(encoding, arguments.back());
    return {std::move(bytes), std::move(layout), encoding};
  }

  static ScalarType dtype_named(const DtypeNames& names, const Object* name) {
    const std::optional<ScalarType> dtype = names.find(of_kind(name, Kind::Name).text);
    expect(dtype.has_value());
    return *dtype;
  }

  std::pair<Storage, ScalarType> storage(const Object* id) {
    const Objects& parts = of_kind(id, Kind::Tuple).items;
    expect(parts.size() == 5 && of_kind(parts[0], Kind::String).text == "storage");
    const ScalarType dtype =
        parts[1]->text == pt::kUntypedStorage ? kByte : dtype_named(pt::kStorageClasses, parts[1]);
    const std::string_view key = of_kind(parts[2], Kind::String).text;
    const int64_t count = of_kind(parts[4], Kind::Int).number;
    expect(count >= 0 && key.size() <= kMaxKeyBytes);
    auto found = storages_.find(key);
    if (found == storages_.end()) {
      found = storages_.emplace(key, archive_.storage(fmt::format("data/{}", key))).first;
      if (big_endian_) unswapped_.emplace_back(found->second, dtype);
    }
    const size_t nbytes = dense_nbytes(count, static_cast<int64_t>(elementSize(dtype)));
    if (nbytes != found->second.nbytes()) {
      fail("the storage {} should have {} bytes, but has {}", shown(key), nbytes,
           found->second.nbytes());
    }
    return {found->second, dtype};
  }

  /// Keys are short numbers. A long one, shared by many tensors, would be slow to look up.
  static constexpr size_t kMaxKeyBytes = 255;

  ArchiveReader& archive_;
  size_t allowance_;
  bool big_endian_;
  std::unordered_map<std::string_view, Storage> storages_;
  std::vector<std::pair<Storage, ScalarType>> unswapped_;
  std::unordered_map<const Object*, Tensor> tensors_;
};

Value read_pt(const InputFile& file) {
  const std::string start = file.start(4);
  require(start != "\x80\x02\x8a\x0a",
          "it is in the format of PyTorch before 1.6: load it with torch.load and save it again");
  if (!std::string_view("PK\x03\x04").starts_with(start)) file.reject("a file of torch.save");
  ArchiveReader archive(file);
  require(!archive.has("constants.pkl"),
          "it is a TorchScript module, which holds code: save its state_dict() with torch.save");
  const std::string bytes = archive.text("data.pkl");
  const pickle::Graph graph(bytes, check_name);
  return Loader(archive, bytes.size()).load(graph.root());
}

}  // namespace

Value load_pt(const std::filesystem::path& path) {
  return naming_file("load", path, [&] { return read_pt(InputFile(path)); });
}

}  // namespace strided::io
