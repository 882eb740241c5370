#include "strided/io/safetensors.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "elements.hpp"
#include "json.hpp"
#include "layout/dense.hpp"
#include "layout/extent.hpp"
#include "limits.hpp"
#include "text.hpp"

namespace strided::io {
namespace {

using Kind = JsonItem::Kind;

constexpr uint64_t kLengthBytes = 8;
constexpr std::string_view kMetadataKey = "__metadata__";
constexpr DtypeNames kCodes({"BOOL", "U8", "I8", "I16", "I32", "I64", "F16", "BF16", "F32", "F64",
                             "C64", ""});

struct Entry {
  std::string name;
  std::optional<ScalarType> dtype;
  DimVector shape;
  DimVector offsets;
  bool has_shape = false;

  /// Throws "the tensor NAME `fault`" unless the condition holds.
  void must(bool condition, std::string_view fault) const {
    if (!condition) fail("the tensor {} {}", shown(name), fault);
  }
};

/// Gathers `{"NAME": {"dtype": "F32", "shape": [2], "data_offsets": [0, 8]}, "__metadata__": {}}`.
class HeaderReader {
 public:
  std::vector<Entry> entries;
  Metadata metadata;

  void take(const JsonItem& item) {
    if (item.depth == 1) return start_entry(item);
    if (item.depth == 2) return in_metadata_ ? take_metadata(item) : take_field(item);
    if (item.depth == 3 && numbers_ != nullptr) {
      entries.back().must(item.kind == Kind::Count, "has a size or offset that is not a count");
      numbers_->push_back(item.count);
      require_rank(numbers_->size());
    }
  }

 private:
  void start_entry(const JsonItem& item) {
    in_metadata_ = item.key == kMetadataKey;
    if (in_metadata_ && item.kind == Kind::Null) return;
    if (item.kind != Kind::Object) {
      fail("the entry {} of its header is not an object", shown(item.key));
    }
    if (!in_metadata_) entries.push_back({std::string(item.key)});
  }

  void take_metadata(const JsonItem& item) {
    if (item.kind != Kind::String || !metadata.emplace(item.key, item.text).second) {
      fail("the metadata {} is not one string", shown(item.key));
    }
  }

  /// Unknown fields are passed over, as the format's own reader does.
  void take_field(const JsonItem& item) {
    Entry& entry = entries.back();
    numbers_ = nullptr;
    if (item.key == "dtype") {
      entry.must(!entry.dtype, "has two dtypes");
      entry.dtype = kCodes.find(item.text);
      if (!entry.dtype) entry.must(false, "has the unsupported dtype " + shown(item.text));
    } else if (item.key == "shape" || item.key == "data_offsets") {
      const bool is_shape = item.key == "shape";
      const bool repeated =
          is_shape ? std::exchange(entry.has_shape, true) : !entry.offsets.empty();
      entry.must(!repeated && item.kind == Kind::Array,
                 "needs one list each for shape and offsets");
      numbers_ = is_shape ? &entry.shape : &entry.offsets;
    }
  }

  bool in_metadata_ = false;
  DimVector* numbers_ = nullptr;
};

/// The format lets no byte of the data belong to two tensors, or to none.
void require_tiling(std::vector<Entry>& entries, const InputFile& file, uint64_t start) {
  for (const Entry& entry : entries) {
    entry.must(entry.dtype && entry.has_shape && entry.offsets.size() == 2,
               "needs a dtype, a shape and two data_offsets");
  }
  std::ranges::sort(entries, {}, [](const Entry& entry) {
    return std::pair(entry.offsets[0], entry.offsets[1]);
  });
  int64_t end = 0;
  for (const Entry& entry : entries) {
    entry.must(entry.offsets[0] == end, "does not start where the one before it ends");
    const auto element_size = static_cast<int64_t>(elementSize(*entry.dtype));
    entry.must(entry.offsets[1] - end == dense_nbytes(entry.shape, element_size),
               "has data_offsets that do not fit its shape and dtype");
    end = entry.offsets[1];
  }
  file.require_range(start, end);
  require(start + end == file.size(), "{} bytes follow its last tensor", file.size() - start - end);
}

Safetensors read_safetensors(const InputFile& file) {
  const uint64_t length = file.number(0, kLengthBytes);
  if (length == 0 || file.text(kLengthBytes, 1) != "{") file.reject("a safetensors file");
  require_index_size("header", length);
  HeaderReader header;
  walk_json(file.text(kLengthBytes, length), [&](const JsonItem& item) { header.take(item); });
  const uint64_t start = kLengthBytes + length;
  require_tiling(header.entries, file, start);

  Safetensors contents{{}, std::move(header.metadata)};
  const std::shared_ptr<std::byte> mapping = file.map();
  for (const Entry& entry : header.entries) {
    const uint64_t first = start + entry.offsets[0];
    const uint64_t nbytes = entry.offsets[1] - entry.offsets[0];
    // A storage each, so that saving one tensor to a .pt file does not bring the others along.
    Storage storage = first % elementSize(toRealValueType(*entry.dtype)) == 0
                          ? Storage(mapping.get() + first, nbytes, [mapping](void*) {})
                          : file.storage(first, nbytes);
    Tensor tensor(std::move(storage), {entry.shape, contiguous_strides(entry.shape)},
                  {*entry.dtype});
    entry.must(contents.tensors.emplace(entry.name, std::move(tensor)).second, "appears twice");
  }
  return contents;
}

using Named = const TensorMap::value_type*;

std::string header_for(const std::vector<Named>& tensors, const Metadata& metadata) {
  std::vector<std::string> entries;
  for (const auto& [key, text] : metadata) {
    entries.push_back(json_string(key) + ":" + json_string(text));
  }
  if (!entries.empty()) {
    entries = {fmt::format("\"{}\":{{{}}}", kMetadataKey, fmt::join(entries, ","))};
  }
  uint64_t end = 0;
  for (const Named named : tensors) {
    const auto& [name, tensor] = *named;
    require(name != kMetadataKey, "the format keeps the name {} for itself", kMetadataKey);
    require_rank(tensor.dim());
    const std::string_view code = kCodes[tensor.scalar_type()];
    if (code.empty()) {
      fail("the tensor {} is {}, which the format lacks", shown(name),
           python_name(tensor.scalar_type()));
    }
    entries.push_back(fmt::format(
        R"({}:{{"dtype":"{}","shape":[{}],"data_offsets":[{},{}]}})", json_string(name), code,
        fmt::join(tensor.sizes().begin(), tensor.sizes().end(), ","), end, end + tensor.nbytes()));
    end += tensor.nbytes();
  }
  std::string json = fmt::format("{{{}}}", fmt::join(entries, ","));
  json.append(-json.size() % kLengthBytes, ' ');
  const uint64_t length = json.size();
  require_index_size("header", length);
  return json.insert(0, reinterpret_cast<const char*>(&length), kLengthBytes);
}

}  // namespace

Safetensors load_safetensors(const std::filesystem::path& path) {
  return naming_file("load", path, [&] { return read_safetensors(InputFile(path)); });
}

void save_safetensors(const std::filesystem::path& path, const TensorMap& tensors,
                      const Metadata& metadata) {
  naming_file("save", path, [&] {
    // Widest elements first: then each tensor is aligned, though the format allows no gaps.
    std::vector<Named> ordered;
    for (const auto& named : tensors) ordered.push_back(&named);
    std::ranges::stable_sort(ordered, std::greater(),
                             [](Named named) { return named->second.element_size(); });
    const std::string header = header_for(ordered, metadata);
    Replacement file(path);
    file.append(header);
    for (const Named named : ordered) append_values(file, named->second);
    file.commit();
  });
}

}  // namespace strided::io
