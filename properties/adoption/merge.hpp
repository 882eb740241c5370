#pragma once

#include <string>
#include <vector>

#include "properties/findings/report.hpp"

namespace stridecheck {

struct ShardReport {
  /// Where it came from, for messages.
  std::string name;
  Report report;
};

/// The part of a report's command that names its shard, if it is one of several.
std::string shard_flag(int32_t index, int32_t count);

/// The report that one run of all the shards' programs gives. Throws std::invalid_argument, with
/// the cause, unless these are the shards of one run, each once.
Report merge_shards(std::vector<ShardReport> shards);

}  // namespace stridecheck
