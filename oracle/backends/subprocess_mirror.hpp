#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "oracle/backends/subprocess_protocol.hpp"

namespace stridecheck::subprocess {

/// The subject's tensors in one program, as it has described them so far. It is a Backend to its
/// own Observer, so that a subject in another process is observed just as one in this is.
class Mirror final : private Backend {
 public:
  Mirror(const Trace& trace, const TensorIds& ids, Memory memory);

  /// Takes in the reply to a step. Throws ProtocolError if it does not fit the step.
  Observation observe(int32_t index, StepReply reply);

  /// Whether some tensor changed where no change was expected, so that the step that did it is
  /// known only if every step was watched.
  bool saw_stray_change() const { return saw_stray_change_; }

 private:
  struct Storage {
    std::optional<Bytes> bytes;
    /// Stands in for the bytes where they are not known: it changes when any values on it do.
    uint64_t revision = 0;
  };
  struct Tensor {
    Description::Layout layout;
    std::shared_ptr<const Bytes> values;
    const void* identity = nullptr;
    Storage* storage = nullptr;
  };

  std::string name() const override { return {}; }
  Outcome call(int32_t /*index*/, const Step& /*step*/) override { return outcome_; }
  TensorInfo inspect(Ref ref) const override;
  void release(Ref /*tensor*/) override {}
  void reset() override {}

  /// True if this changes what was known.
  bool take(Description described);
  State with_memory_as_sent(const State& state) const;
  bool is_as_on_the_oracle(const TensorState& state, int32_t index) const;

  const Trace& trace_;
  const TensorIds& ids_;
  Memory memory_;
  std::vector<Tensor> tensors_;
  std::map<uint64_t, Storage> storages_;
  std::set<uint64_t> objects_;
  Outcome outcome_;
  bool saw_stray_change_ = false;
  Observer observer_;
};

}  // namespace stridecheck::subprocess
