#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/program/op.hpp"
#include "oracle/program/subject.hpp"

namespace stridecheck {

/// What generated programs may be made of.
class Vocabulary {
 public:
  /// Every op and dtype.
  Vocabulary();

  /// Tests only the ops with these Python names or families, and the factories. Other ops may still
  /// lay out an operand, but are neither counted nor blamed. Throws std::invalid_argument, with the
  /// valid choices, for a name that is neither.
  void test_only(std::span<const std::string> names);

  /// Leaves out, for every purpose, what the subject lacks.
  void remove(const Op& op);
  void remove(DType dtype);
  /// The same for all that it does not declare. Throws std::invalid_argument if what is left makes
  /// no program.
  void restrict_to(const Declaration& declaration);

  bool has(const Op& op) const { return uses_[op.index] != Use::kNever; }
  bool has(DType dtype) const;
  bool tests(const Op& op) const { return uses_[op.index] >= Use::kInput; }
  const std::vector<DType>& dtypes() const { return dtypes_; }

  /// The ops to draw steps from, each repeated in proportion to its share.
  const std::vector<const Op*>& lottery() const { return lottery_; }

 private:
  enum class Use : uint8_t { kNever, kScaffolding, kInput, kDrawn };

  void fill_lottery();

  std::vector<Use> uses_;
  std::vector<DType> dtypes_;
  std::vector<const Op*> lottery_;
};

/// The op table's families, in its order.
std::vector<std::string_view> op_families();

}  // namespace stridecheck
