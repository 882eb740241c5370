#pragma once

#include <memory>

#include "oracle/backends/libtorch.hpp"
#include "properties/generators/programs.hpp"

namespace stridecheck::testing {

/// All that it takes to generate programs.
struct Generating {
  Trace generate(uint64_t seed, int64_t index) {
    return recorder.record(
        [&](Recorder&) { write_program(recorder, vocabulary, random_for(seed, index)); }, progress);
  }

  const std::unique_ptr<Backend> oracle = make_libtorch_backend(Budget().bytes);
  Vocabulary vocabulary;
  Recorder recorder{*oracle, Budget()};
  Progress progress;
};

/// Within a RapidCheck property. Shrinking uses the recorder after the property's fixture has gone.
inline Trace draw_trace() {
  static Generating lasting;
  return lasting.recorder.record(*programs(lasting.recorder, lasting.vocabulary), lasting.progress);
}

}  // namespace stridecheck::testing
