// Lets the Python tests use strided::io. Each line in is "SOURCE" or "SOURCE<tab>TARGET": load a
// file, and describe it or save it again. Each line out is a Python expression (the description, or
// the seconds that loading and saving took), or "error: WHAT".
#include <fmt/ranges.h>

#include <chrono>
#include <iostream>
#include <map>
#include <span>
#include <string>

#include "strided/io/io.hpp"

namespace {

using namespace strided;
using std::filesystem::path;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

std::string hex(const void* data, size_t count) {
  const std::span bytes(static_cast<const unsigned char*>(data), count);
  return fmt::format("bytes.fromhex('{:02x}')", fmt::join(bytes, ""));
}

class Describer {
 public:
  std::string of(const io::Value& value) { return std::visit(*this, value.variant()); }

  std::string operator()(io::None) { return "None"; }
  std::string operator()(bool flag) { return flag ? "True" : "False"; }
  std::string operator()(int64_t number) { return std::to_string(number); }
  std::string operator()(double number) { return fmt::format("float('{}')", number); }
  std::string operator()(const std::string& text) {
    return hex(text.data(), text.size()) + ".decode()";
  }
  std::string operator()(const io::List& items) { return "[" + listed(items) + "]"; }
  std::string operator()(const io::Tuple& tuple) { return "(" + listed(tuple.items) + ")"; }
  std::string operator()(const io::Dict& entries) {
    std::string text = "{";
    for (const auto& [key, value] : entries) text += std::visit(*this, key) + ":" + of(value) + ",";
    return text + "}";
  }
  std::string operator()(const Tensor& tensor) {
    // A damaged file may describe a vast tensor of stride 0.
    const Tensor shown = tensor.numel() > 10'000'000 ? tensor.as_strided({0}, {1}) : tensor;
    const Tensor values = shown.clone(MemoryFormat::Contiguous);
    const size_t storage =
        storages_.emplace(tensor.storage().identity(), storages_.size()).first->second;
    return fmt::format("Seen('{}', {}, {}, {}, {}, {})", python_name(tensor.scalar_type()),
                       tensor.sizes().vec(), hex(values.data_ptr(), values.nbytes()),
                       tensor.strides().vec(), tensor.storage_offset(), storage);
  }

 private:
  std::string listed(const io::List& items) {
    std::string text;
    for (const io::Value& item : items) text += of(item) + ",";
    return text;
  }

  std::map<const void*, size_t> storages_;
};

/// A safetensors file's metadata travels under the key that the format gives it.
constexpr const char* kMetadata = "__metadata__";

io::Value load(const path& source) {
  if (source.extension() == ".npy") return io::load_npy(source);
  if (source.extension() == ".pt") return io::load_pt(source);
  const auto [tensors, metadata] = io::load_safetensors(source);
  io::Dict entries(tensors.begin(), tensors.end());
  if (!metadata.empty())
    entries.emplace_back(kMetadata, io::Dict(metadata.begin(), metadata.end()));
  return entries;
}

void save(const path& target, const io::Value& value) {
  if (target.extension() == ".npy") return io::save_npy(target, value.as<Tensor>());
  if (target.extension() == ".pt") return io::save_pt(target, value);
  io::Dict tensors;
  io::Metadata metadata;
  for (const auto& entry : value.as<io::Dict>()) {
    if (entry.first != io::Key(kMetadata)) {
      tensors.push_back(entry);
      continue;
    }
    for (const auto& [key, text] : entry.second.as<io::Dict>()) {
      metadata[std::get<std::string>(key)] = text.as<std::string>();
    }
  }
  io::save_safetensors(target, io::Value(tensors).state_dict(), metadata);
}

std::string answer(const std::string& line) {
  const size_t tab = line.find('\t');
  try {
    const auto start = Clock::now();
    const io::Value value = load(line.substr(0, tab));
    const auto loaded = Clock::now();
    if (tab == std::string::npos) return Describer().of(value);
    save(line.substr(tab + 1), value);
    return fmt::format("{}, {}", Seconds(loaded - start).count(),
                       Seconds(Clock::now() - loaded).count());
  } catch (const io::FileError& error) {
    return std::string("error: ") + error.what();
  }
}

}  // namespace

int main() {
  for (std::string line; std::getline(std::cin, line);)
    std::cout << answer(line) << '\n' << std::flush;
}
