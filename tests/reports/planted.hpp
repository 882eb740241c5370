#pragma once

#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "oracle/program/elements.hpp"
#include "tests/properties/faulty_backend.hpp"

// The engine with a fault planted for every facet, to make real findings of.
namespace stridecheck::testing {

/// Text that would break out of each format, if it were not escaped.
inline const std::string kHostile =
    std::string(R"(</script><script>alert(1)</script><!-- <img src=x> ]]> &amp; | ``` """ \)") +
    "\n```\n# coding: none\rraise SystemExit(9)\n::error::no \x1b[2J\x01" + '\0' +
    "\xff\xc3 \xef\xbf\xbf \xc3\xa9 {{data}}";

/// Calls another op, on the same first operand and with defaults for the rest.
inline Fault instead(const std::string& op, std::string_view overload) {
  return {op, [other = &op_for(overload)](Backend& real, int32_t index, const Step& step) {
            Step call{other, {step.arguments.front()}};
            for (size_t i = 1; i < other->params.size(); ++i) {
              call.arguments.push_back(*other->params[i].default_value);
            }
            return real.call(index, call);
          }};
}

/// Makes the real call, then lets `spoil` at the outcome and at the first result's memory.
inline Fault after(const std::string& op, const std::function<void(Outcome&, TensorInfo)>& spoil) {
  return {op, [spoil](Backend& real, int32_t index, const Step& step) {
            Outcome outcome = real.call(index, step);
            spoil(outcome, outcome.tensors > 0 ? real.inspect({index, 0}) : TensorInfo{});
            return outcome;
          }};
}

inline std::vector<Fault> planted_faults() {
  const auto from_the_start = [](Backend& real, int32_t index, Step step) {
    Outcome outcome = real.call(index, step);
    if (!outcome.returned()) return outcome;
    step.arguments[2] = int64_t{0};
    return real.call(index, step);
  };
  const auto stray_write = [](Outcome&, const TensorInfo& tensor) {
    if (tensor.offset > 0 && tensor.dtype == DType::kInt64 && !tensor.storage.empty()) {
      tensor.storage.front() ^= std::byte{1};
    }
  };
  const auto drift = [](Outcome&, const TensorInfo& tensor) {
    if (tensor.dtype != DType::kFloat32 || tensor.storage.size() < 8) return;
    float second = 0;
    std::memcpy(&second, &tensor.storage[4], 4);
    second *= 1.001F;
    std::memcpy(&tensor.storage[4], &second, 4);
  };
  return {
      instead("detach", "clone"),
      instead("clone", "contiguous"),
      instead("squeeze", "alias"),
      instead("conj", "alias"),
      {"narrow", from_the_start},
      after("zero_", stray_write),
      after("sin", drift),
      after("item", [](Outcome& outcome, const TensorInfo&) { outcome.number = int64_t{7}; }),
      after("unbind", [](Outcome& outcome, const TensorInfo&) { outcome.tensors /= 2; }),
      instead("unflatten", "alias"),
      after("movedim", [](Outcome& outcome,
                          const TensorInfo&) { outcome = Outcome::raised("OSError", "no"); }),
      after("select",
            [](Outcome& outcome, const TensorInfo&) { outcome.error_type = "Exception"; }),
      after("unsqueeze", [](Outcome& outcome, const TensorInfo&) { outcome.message = kHostile; }),
      {"t", nullptr, [](TensorInfo& tensor) { tensor.contiguity.row_major = true; }}};
}

inline std::unique_ptr<Backend> engine_with(const std::vector<Fault>& faults) {
  std::unique_ptr<Backend> backend = make_engine_backend();
  for (const Fault& fault : faults)
    backend = std::make_unique<FaultyBackend>(std::move(backend), fault);
  return backend;
}

/// A seeded run on the ops of `faults`.
inline Report report_on(const std::vector<Fault>& faults, int64_t programs) {
  const auto oracle = make_libtorch_backend(Budget().bytes);
  const auto subject = make_subject(engine_with(faults));
  std::vector<std::string> names;
  names.reserve(faults.size());
  for (const Fault& fault : faults) names.push_back(fault.op);
  Vocabulary vocabulary;
  vocabulary.test_only(names);
  Report report = search({.oracle = *oracle,
                          .subject = *subject,
                          .vocabulary = vocabulary,
                          .source = random_programs(1, vocabulary),
                          .programs = programs});
  report.subject = "planted 1.0";
  report.seed = 1;
  report.command = "stridecheck check --seed 1 --programs " + std::to_string(programs);
  return report;
}

}  // namespace stridecheck::testing
