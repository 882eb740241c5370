#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/program/subject.hpp"

// The messages of docs/protocol.md, as data. Reading one throws ProtocolError, with the cause.
namespace stridecheck::subprocess {

inline constexpr int kProtocolVersion = 1;
/// No patch is sent for a larger storage, or as more values, and no subject need describe one.
inline constexpr int64_t kMostStorageBytesSent = int64_t{1} << 26;
inline constexpr int64_t kMostValuesSent = int64_t{1} << 16;

/// The form in which elements travel.
enum class Memory : uint8_t { kNone, kStorage, kValues };

/// A subject's first reply.
struct Greeting {
  std::string name;
  Declaration declaration;
  Memory memory = Memory::kNone;
};

/// `text` as a JSON string, with its quotes.
std::string json_string(std::string_view text);

std::string greeting_request();
Greeting read_greeting(std::string_view line);

/// The numbers by which a program's tensors go: the oracle's results, counted from 0.
class TensorIds {
 public:
  explicit TensorIds(const Trace& trace);

  int64_t of(Ref ref) const { return first_[ref.step] + ref.item; }
  /// How many tensors the steps before this one made.
  int64_t before(int32_t step) const { return first_[step]; }

 private:
  std::vector<int64_t> first_;
};

/// A step in a batch.
struct Order {
  int32_t step;
  /// Whether the subject is to look at earlier tensors afterwards.
  bool watch;
};

struct Batch {
  int64_t number;
  bool starts_program;
  std::span<const Order> orders;
};

std::string batch_request(const Batch& batch, const Trace& trace, const TensorIds& ids,
                          Memory memory);

/// One tensor as the subject describes it. What it does not declare keeps its default.
struct Description {
  struct Layout {
    DType dtype = DType::kFloat32;
    Ints sizes;
    Ints strides;
    int64_t offset = 0;
    bool conj = false;
    bool neg = false;
    Contiguity contiguity;
    uint64_t object = 0;
    uint64_t storage = 0;
    int64_t nbytes = 0;

    bool operator==(const Layout&) const = default;
  };

  int64_t id = 0;
  Layout layout;
  /// The storage or the values, whichever the subject sends, if it sent them.
  std::optional<Bytes> memory;
};

struct StepReply {
  /// False if the subject lacks an operand, or declines the call.
  bool ran = true;
  Outcome outcome;
  std::vector<Description> tensors;
};

/// One reply for each of the batch's orders.
std::vector<StepReply> read_replies(std::string_view line, const Batch& batch,
                                    const Greeting& greeting);

}  // namespace stridecheck::subprocess
