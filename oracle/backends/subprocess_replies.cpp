// Reading the subject's side of the protocol, none of which is trusted.
#include <fmt/format.h>

#include <algorithm>
#include <array>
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

  Bytes bytes(__int128_t count) const {
    const std::string_view digits = text();
    require(digits.size() == 2 * count, "two hexadecimal digits for each byte that it holds");
    Bytes decoded(digits.size() / 2);
    bool valid = true;
    const auto value_of = [&](char digit) {
      valid &= (digit >= '0' && digit <= '9') || ((digit | 32) >= 'a' && (digit | 32) <= 'f');
      return (digit & 15) + (digit > '9' ? 9 : 0);
    };
    for (size_t i = 0; i < decoded.size(); ++i)
      decoded[i] =
          static_cast<std::byte>(value_of(digits[2 * i]) << 4 | value_of(digits[2 * i + 1]));
    require(valid, "hexadecimal");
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
  explicit DescriptionReader(const Greeting& greeting) : memory_(greeting.memory) {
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
      if (const auto bytes = tensor.find("bytes")) described.memory = bytes->bytes(layout.nbytes);
    } else if (const auto values = tensor.find("values"); values && memory_ == Memory::kValues) {
      const int64_t count = TensorState{.sizes = layout.sizes}.numel();
      described.memory = values->bytes(__int128_t{count} * element_size(dtype));
    }
    return described;
  }

 private:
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
  return Json(text).dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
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
  const Json json = parse(line);
  const Field reply(json, "the reply");
  reply["batch"].require(reply["batch"].integer() == batch.number, "the request's");
  const DescriptionReader reader(greeting);
  const Field results = reply["results"];
  auto replies = results.map([&](const Field& result) { return read_reply(result, reader); });
  results.require(replies.size() == batch.orders.size(), "one for each step");
  return replies;
}

}  // namespace stridecheck::subprocess
