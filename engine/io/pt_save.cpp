#include <bit>
#include <unordered_map>
#include <utility>

#include "archive.hpp"
#include "json.hpp"
#include "limits.hpp"
#include "pickle.hpp"
#include "pt_format.hpp"
#include "strided/io/pt.hpp"

namespace strided::io {
namespace {

using pickle::Op;

/// Writes protocol 2, the one that `torch.load(weights_only=True)` reads.
class Pickler {
 public:
  struct Saved {
    Storage storage;
    ScalarType dtype;
  };

  explicit Pickler(const Value& root) {
    put(Op::Proto, 2, 1);
    write_value(root);
    put(Op::Stop);
    require_index_size("pickle", bytes_.size());
    require(instructions_ <= kMaxPickleObjects, "its pickle has more than the limit of {} objects",
            kMaxPickleObjects);
  }

  const std::string& bytes() const { return bytes_; }
  /// The key of each is its position.
  const std::vector<Saved>& storages() const { return storages_; }

 private:
  /// An instruction, and an argument of `width` bytes.
  void put(Op op, uint64_t argument = 0, size_t width = 0) {
    ++instructions_;
    bytes_.push_back(static_cast<char>(op));
    bytes_.append(reinterpret_cast<const char*>(&argument), width);
  }

  /// Refers to `identity` if it has been written; otherwise calls `write_first` and remembers.
  template <class Write>
  void write_once(const void* identity, Write write_first) {
    if (const auto found = memo_.find(identity); found != memo_.end()) {
      return put(Op::LongBinGet, found->second, 4);
    }
    write_first();
    put(Op::LongBinPut, memo_.size(), 4);
    memo_.emplace(identity, memo_.size());
  }

  /// `name` is a constant, so its address identifies it.
  void write_name(std::string_view name) {
    write_once(name.data(), [&] {
      const size_t dot = name.rfind('.');
      put(Op::Global);
      bytes_ += fmt::format("{}\n{}\n", name.substr(0, dot), name.substr(dot + 1));
    });
  }

  void write_text(std::string_view text) {
    put(Op::BinUnicode, text.size(), 4);
    bytes_ += text;
  }

  void write_value(const Value& value) {
    require_nesting(depth_++);
    std::visit([this](const auto& content) { this->write(content); }, value.variant());
    --depth_;
  }

  void write(None) { put(Op::None); }
  void write(bool flag) { put(flag ? Op::NewTrue : Op::NewFalse); }
  void write(int64_t number) {
    if (std::in_range<uint8_t>(number)) return put(Op::BinInt1, number, 1);
    if (std::in_range<int32_t>(number)) return put(Op::BinInt, number, 4);
    put(Op::Long1, sizeof number, 1);
    bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
  void write(double number) {
    put(Op::BinFloat, __builtin_bswap64(std::bit_cast<uint64_t>(number)), 8);
  }
  void write(const std::string& text) {
    json_string(text);  // Throws unless it is UTF-8, without which Python could not load the file.
    write_text(text);
  }
  void write(const List& items) {
    put(Op::EmptyList);
    put(Op::Mark);
    for (const Value& item : items) write_value(item);
    put(Op::Appends);
  }
  void write(const Tuple& tuple) {
    put(Op::Mark);
    for (const Value& item : tuple.items) write_value(item);
    put(Op::Tuple);
  }
  void write(const Dict& entries) {
    pt::require_distinct_keys(entries);
    put(Op::EmptyDict);
    put(Op::Mark);
    for (const auto& [key, value] : entries) {
      std::visit([this](const auto& content) { this->write(content); }, key);
      write_value(value);
    }
    put(Op::SetItems);
  }
  void write(const Tensor& tensor) {
    require_rank(tensor.dim());
    write_once(tensor.identity(), [&] { write_rebuild(tensor); });
  }

  void write_rebuild(const Tensor& tensor) {
    const size_t key = key_of(tensor);
    // PyTorch gives a storage one class. A view of it as another dtype names its own.
    const bool names_dtype = storages_[key].dtype != tensor.scalar_type();
    write_name(names_dtype ? pt::kRebuildAs : pt::kRebuild);
    put(Op::Mark);
    write_storage(key);
    write(tensor.storage_offset());
    write_numbers(tensor.sizes());
    write_numbers(tensor.strides());
    write(false);
    write_name(pickle::kOrderedDict);
    put(Op::EmptyTuple);
    put(Op::Reduce);
    if (names_dtype) write_name(pt::kDtypes[tensor.scalar_type()]);
    Dict bits;
    if (tensor.is_conj()) bits.emplace_back("conj", true);
    if (tensor.is_neg()) bits.emplace_back("neg", true);
    if (!bits.empty()) write(bits);
    put(Op::Tuple);
    put(Op::Reduce);
  }

  size_t key_of(const Tensor& tensor) {
    const Storage& storage = tensor.storage();
    const auto [found, is_new] = keys_.emplace(storage.identity(), storages_.size());
    const bool whole_elements = storage.nbytes() % tensor.itemsize() == 0;
    if (is_new) storages_.push_back({storage, whole_elements ? tensor.scalar_type() : kByte});
    return found->second;
  }

  void write_storage(size_t key) {
    const Saved& saved = storages_[key];
    put(Op::Mark);
    write_text("storage");
    write_name(pt::kStorageClasses[saved.dtype]);
    write_text(std::to_string(key));
    write_text("cpu");
    write(static_cast<int64_t>(saved.storage.nbytes() / elementSize(saved.dtype)));
    put(Op::Tuple);
    put(Op::BinPersId);
  }

  void write_numbers(IntArrayRef numbers) {
    put(Op::Mark);
    for (const int64_t number : numbers) write(number);
    put(Op::Tuple);
  }

  std::string bytes_;
  size_t instructions_ = 0;
  int depth_ = 0;
  std::unordered_map<const void*, size_t> memo_;
  std::unordered_map<const void*, size_t> keys_;
  std::vector<Saved> storages_;
};

}  // namespace

void save_pt(const std::filesystem::path& path, const Value& value) {
  naming_file("save", path, [&] {
    const Pickler pickler(value);
    std::vector<Record> records{{"data.pkl", pickler.bytes()}, {"byteorder", "little"}};
    for (size_t key = 0; key < pickler.storages().size(); ++key) {
      const Storage& storage = pickler.storages()[key].storage;
      records.push_back({fmt::format("data/{}", key),
                         {static_cast<const char*>(storage.data()), storage.nbytes()}});
    }
    records.push_back({"version", "3\n"});
    Replacement file(path);
    write_archive(file, records);
    file.commit();
  });
}

}  // namespace strided::io
