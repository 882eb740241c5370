#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "oracle/program/program.hpp"
#include "properties/generators/vocabulary.hpp"
#include "properties/search/search.hpp"

namespace stridecheck {

/// The layouts that a sweep tries: every combination of these.
struct SweepDepth {
  std::string_view name;
  int64_t largest_size = 0;
  /// The strides at rank 1, 2, and so on, up to the highest rank.
  std::vector<Ints> strides;
  Ints offsets;
  /// `as_strided` reads no layout. It gets vectors of up to this size, and makes up to this rank.
  int64_t largest_vector = 0;
  int64_t window_rank = 0;
};

/// `quick` and `full`.
const std::array<SweepDepth, 2>& sweep_depths();

/// Every layout of a depth against every call within bounds, cut into numbered programs.
/// A case is one call on one layout.
class Sweep {
 public:
  /// Of the view ops that `vocabulary` tests. Throws std::invalid_argument if there is none, or
  /// if it cannot make the layouts.
  Sweep(const SweepDepth& depth, const Vocabulary& vocabulary);
  Sweep(const Sweep&) = delete;
  Sweep& operator=(const Sweep&) = delete;

  const SweepDepth& depth() const { return depth_; }
  int64_t layouts() const { return layouts_; }
  int64_t programs() const { return programs_; }
  /// By row of the op table, in its order.
  const std::map<const Op*, int64_t>& cases() const { return cases_; }

  /// The steps that make one layout, and then some of the calls on it.
  Program program(int64_t index);

 private:
  /// The layouts of one shape, which all get the same calls.
  struct Group {
    Ints sizes;
    const std::vector<Ints>* strides;
    const std::vector<const Op*>* ops;
    int64_t first_program;
    int64_t programs_per_layout;
  };

  std::vector<Step> calls_of(const Group& group) const;
  /// Returns its number of layouts.
  int64_t add_group(Ints sizes, const std::vector<Ints>& strides,
                    const std::vector<const Op*>& ops);

  const SweepDepth& depth_;
  std::vector<const Op*> layout_ops_;
  std::vector<const Op*> storage_ops_;
  std::vector<std::vector<Ints>> strides_by_rank_;
  std::vector<Ints> unit_stride_{{1}};
  std::vector<Group> groups_;
  std::map<const Op*, int64_t> cases_;
  int64_t layouts_ = 0;
  int64_t programs_ = 0;
  /// Programs are asked for in order, so one group's calls serve thousands.
  const Group* listed_ = nullptr;
  std::vector<Step> listed_calls_;
};

/// `sweep` must outlive the source.
ProgramSource programs_of(Sweep& sweep);

}  // namespace stridecheck
