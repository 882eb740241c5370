// Reading the subject's side of the protocol, none of which is trusted.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <memory_resource>
#include <nlohmann/json.hpp>

#include "oracle/backends/subprocess_channel.hpp"
#include "oracle/backends/subprocess_protocol.hpp"

namespace stridecheck::subprocess {
namespace {

/// A reply is hundreds of small nodes, which all go at once, when the next is read.
std::pmr::monotonic_buffer_resource& node_memory() {
  static std::array<std::byte, 1 << 17> first_block;
  static std::pmr::monotonic_buffer_resource memory(first_block.data(), first_block.size());
  return memory;
}

template <class T>
struct NodeAllocator {
  using value_type = T;

  NodeAllocator() = default;
  template <class Other>
  NodeAllocator(const NodeAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) {
    return std::pmr::polymorphic_allocator<T>(&node_memory()).allocate(count);
  }
  void deallocate(T* /*nodes*/, size_t /*count*/) {}
  bool operator==(const NodeAllocator&) const = default;
};

using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t,
                                  double, NodeAllocator>;

constexpr size_t kLongestName = 200;
constexpr size_t kLongestErrorText = 1 << 16;
constexpr int kDeepestNesting = 100;
constexpr int kMostValues = 4'000'000;

/// A reply with each storage's digits replaced by their position in `cut`. They are most of what a
/// subject writes, and the parser is far slower over them than decoding is.
struct Excerpted {
  std::string rest;
  std::vector<std::string_view> cut;

  explicit Excerpted(std::string_view line) {
    // No string holds this, as its quotes would be escaped there.
    constexpr std::string_view kKey = R"(,"bytes":")";
    while (const void* key = memmem(line.data(), line.size(), kKey.data(), kKey.size())) {
      const size_t start = static_cast<const char*>(key) - line.data() + kKey.size();
      const size_t end = line.find('"', start);
      if (end == std::string_view::npos || std::ssize(cut) > kMostValues) break;
      rest.append(line.substr(0, start - 1)).append(std::to_string(cut.size()));
      cut.push_back(line.substr(start, end - start));
      line.remove_prefix(end + 1);
    }
    rest += line;
  }
};

/// A JSON value, and the key that it came under, for messages.
class Field {
 public:
  Field(const Json& json, std::string_view key) : json_(json), key_(key) {}

  void require(bool holds, std::string_view wanted) const {
    if (!holds) throw ProtocolError(fmt::format("\"{}\" must be {}", key_, wanted));
  }

  std::optional<Field> find(std::string_view key) const {
    require(json_.is_object(), "an object");
    const auto found = json_.find(key);
    if (found == json_.end() || found->is_null()) return std::nullopt;
    return Field(*found, key);
  }
  Field operator[](std::string_view key) const {
    if (const std::optional<Field> found = find(key)) return *found;
    throw ProtocolError(fmt::format("\"{}\" is missing", key));
  }

  /// What `read` makes of each item.
  template <class Read>
  auto map(Read read) const {
    require(json_.is_array(), "an array");
    std::vector<std::invoke_result_t<Read, const Field&>> items;
    items.reserve(json_.size());
    for (const Json& item : json_) items.push_back(std::invoke(read, Field(item, key_)));
    return items;
  }

  bool flag() const {
    require(json_.is_boolean(), "true or false");
    return json_.get<bool>();
  }
  uint64_t identity() const {
    require(json_.is_number_integer(), "an integer of 64 bits");
    return json_.get<uint64_t>();
  }
  int64_t integer() const {
    const auto value = static_cast<int64_t>(identity());
    require(value >= 0 || !json_.is_number_unsigned(), "below 2^63");
    return value;
  }
  std::string_view text() const {
    require(json_.is_string(), "a string");
    return json_.get_ref<const std::string&>();
  }
  Declaration::Names names() const {
    Declaration::Names all;
    for (const std::string_view name : map(&Field::text)) all.emplace(name);
    return all;
  }

  double real() const {
    if (json_.is_number()) return json_.get<double>();
    const Field tagged = (*this)["float"];
    const std::string_view name = tagged.text();
    tagged.require(name == "nan" || name == "inf" || name == "-inf", "nan, inf or -inf");
    return std::stod(std::string(name));
  }
  Number number() const {
    if (json_.is_boolean()) return flag();
    if (json_.is_number_integer()) return integer();
    const std::optional<Field> complex = json_.is_object() ? find("complex") : std::nullopt;
    if (!complex) return real();
    const std::vector<double> parts = complex->map(&Field::real);
    complex->require(parts.size() == 2, "two numbers");
    return std::complex(parts[0], parts[1]);
  }

  Bytes bytes(__int128_t count, const Excerpted& reply) const {
    const bool was_cut = json_.is_number_unsigned() && identity() < reply.cut.size();
    const std::string_view digits = was_cut ? reply.cut[identity()] : text();
    require(digits.size() == 2 * count, "two hexadecimal digits for each byte that it holds");
    static constexpr auto kValues = [] {
      std::array<uint8_t, 256> values{};
      values.fill(16);
      for (uint8_t value = 0; value < 16; ++value)
        values["0123456789abcdef"[value]] = values["0123456789ABCDEF"[value]] = value;
      return values;
    }();
    Bytes decoded(digits.size() / 2);
    uint8_t seen = 0;
    for (const char* digit = digits.data(); std::byte& byte : decoded) {
      const uint8_t high = kValues[static_cast<uint8_t>(*digit++)];
      const uint8_t low = kValues[static_cast<uint8_t>(*digit++)];
      seen |= high | low;
      byte = static_cast<std::byte>(high << 4 | low);
    }
    require(seen < 16, "hexadecimal");
    return decoded;
  }

 private:
  const Json& json_;
  std::string_view key_;
};

/// A parsed value takes up to a hundred times the room of its text, so they are counted first.
void require_within_limits(std::string_view line) {
  int depth = 0;
  int values = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    const char next = line[at];
    if (next == '"') {
      for (++at; at < line.size() && line[at] != '"'; ++at) at += line[at] == '\\';
    } else if (next == ']' || next == '}') {
      --depth;
    } else if ((next == '[' || next == '{') && ++depth > kDeepestNesting) {
      throw ProtocolError(fmt::format("it nests deeper than the limit of {}", kDeepestNesting));
    } else if ((next == '[' || next == '{' || next == ',') && ++values > kMostValues) {
      throw ProtocolError(fmt::format("it has more than the limit of {} values", kMostValues));
    }
  }
}

Json parse(std::string_view line) {
  require_within_limits(line);
  node_memory().release();
  try {
    if (std::ranges::all_of(line, [](unsigned char byte) { return byte < 0x80; })) {
      return Json::parse(line);
    }
    // A library's message may hold bytes that are not UTF-8, which quoting turns into U+FFFD.
    return Json::parse(Json::parse(json_string(line)).get<std::string>());
  } catch (const Json::exception& error) {
    // The text starts with the library's own code for the error, and may end in all that it read.
    const std::string_view text = error.what();
    throw ProtocolError(std::string(text.substr(text.find(' ') + 1, kLongestName)));
  }
}

/// Reads descriptions, asking for the fields that the subject's declaration calls for.
class DescriptionReader {
 public:
  DescriptionReader(const Greeting& greeting, const Excerpted& reply)
      : reply_(reply), memory_(greeting.memory) {
    const auto has = [&](const char* facet) { return greeting.declaration.has_facet(facet); };
    const bool by_storage = memory_ == Memory::kStorage;
    has_strides_ = by_storage || has("strides") || has("inert-strides");
    has_offset_ = by_storage || has("offset");
    has_contiguity_ = has("contiguity");
    has_objects_ = has("sharing");
    has_storages_ = by_storage || has_objects_;
  }

  Description read(const Field& tensor, DType dtype) const {
    Description described{.id = tensor["id"].integer()};
    Description::Layout& layout = described.layout;
    layout.dtype = dtype;
    layout.sizes = tensor["shape"].map(&Field::integer);
    layout.strides =
        has_strides_ ? tensor["strides"].map(&Field::integer) : Ints(layout.sizes.size());
    if (layout.strides.size() != layout.sizes.size())
      throw ProtocolError(R"("strides" must be as many as "shape" has sizes)");
    if (has_offset_) layout.offset = tensor["offset"].integer();
    if (const auto conj = tensor.find("conj")) layout.conj = conj->flag();
    if (const auto neg = tensor.find("neg")) layout.neg = neg->flag();
    if (has_contiguity_) {
      const Field answers = tensor["contiguous"];
      const std::vector<bool> is = answers.map(&Field::flag);
      answers.require(is.size() == 3, "three booleans");
      layout.contiguity = {is[0], is[1], is[2]};
    }
    layout.object = has_objects_ ? tensor["object"].identity() : described.id;
    layout.storage = has_storages_ ? tensor["storage"].identity() : described.id;
    if (has_storages_) layout.nbytes = tensor["nbytes"].integer();
    if (memory_ == Memory::kStorage) {
      if (const auto bytes = tensor.find("bytes"))
        described.memory = bytes->bytes(layout.nbytes, reply_);
    } else if (const auto values = tensor.find("values"); values && memory_ == Memory::kValues) {
      const int64_t count = TensorState{.sizes = layout.sizes}.numel();
      described.memory = values->bytes(__int128_t{count} * element_size(dtype), reply_);
    }
    return described;
  }

 private:
  const Excerpted& reply_;
  Memory memory_;
  bool has_strides_;
  bool has_offset_;
  bool has_contiguity_;
  bool has_objects_;
  bool has_storages_;
};

StepReply read_reply(const Field& result, const DescriptionReader& reader) {
  StepReply reply;
  const Field status = result["status"];
  const std::string_view word = status.text();
  if (word == "returned") {
    const Field count = result["count"];
    count.require(count.integer() >= 0 && count.integer() <= std::numeric_limits<int32_t>::max(),
                  "from 0 to 2^31 - 1");
    reply.outcome.tensors = static_cast<int32_t>(count.integer());
    if (const auto number = result.find("number")) reply.outcome.number = number->number();
  } else if (word == "raised") {
    reply.outcome =
        Outcome::raised(std::string(result["error"].text().substr(0, kLongestName)),
                        std::string(result["message"].text().substr(0, kLongestErrorText)));
  } else {
    status.require(word == "skipped" || word == "unsupported",
                   "returned, raised, skipped or unsupported");
    reply.ran = false;
    if (word == "unsupported") reply.outcome = unsupported_step().outcome;
  }

  const std::optional<Field> tensors = result.find("tensors");
  if (!tensors) return reply;
  for (const Field& tensor : tensors->map([](const Field& item) { return item; })) {
    const std::string_view dtype = tensor["dtype"].text();
    const auto* known = std::ranges::find(kDTypeNames, dtype);
    if (known == kDTypeNames.end()) {
      reply.outcome =
          Outcome::raised(std::string(kUnknownDType), std::string(dtype.substr(0, kLongestName)));
      continue;
    }
    reply.tensors.push_back(reader.read(tensor, static_cast<DType>(known - kDTypeNames.begin())));
  }
  return reply;
}

}  // namespace

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

Greeting read_greeting(std::string_view line) {
  const Json json = parse(line);
  const Field reply(json, "the reply");
  if (const int64_t version = reply["protocol"].integer(); version != kProtocolVersion) {
    throw ProtocolError(fmt::format("it speaks version {}, and this stridecheck speaks version {}",
                                    version, kProtocolVersion));
  }
  Greeting greeting{.name = std::string(reply["name"].text().substr(0, kLongestName)),
                    .declaration = {.ops = reply["ops"].names(),
                                    .dtypes = reply["dtypes"].names(),
                                    .facets = reply["facets"].names()}};
  if (const auto except = reply.find("except")) greeting.declaration.except = except->names();
  if (greeting.declaration.has_facet("values")) {
    const Field memory = reply["memory"];
    memory.require(memory.text() == "storage" || memory.text() == "values", "storage or values");
    greeting.memory = memory.text() == "storage" ? Memory::kStorage : Memory::kValues;
  }
  return greeting;
}

std::vector<StepReply> read_replies(std::string_view line, const Batch& batch,
                                    const Greeting& greeting) {
  const Excerpted excerpted(line);
  const Json json = parse(excerpted.rest);
  const Field reply(json, "the reply");
  reply["batch"].require(reply["batch"].integer() == batch.number, "the request's");
  const DescriptionReader reader(greeting, excerpted);
  const Field results = reply["results"];
  auto replies = results.map([&](const Field& result) { return read_reply(result, reader); });
  results.require(replies.size() == batch.orders.size(), "one for each step");
  return replies;
}

}  // namespace stridecheck::subprocess
