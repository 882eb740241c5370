#pragma once

#include <map>

#include "oracle/program/observer.hpp"
#include "properties/compare/facet.hpp"
#include "properties/rules/rules.hpp"

// A step is blamed only for what cannot follow from an earlier difference, ignored or not. So that
// a frequent mild difference hides little, a tensor stays in use for all on which the sides agree.
namespace stridecheck {

/// Where the two sides no longer agree on a tensor.
struct Doubt {
  /// Strides, offset, contiguity, sharing, or the conj and neg bits.
  bool layout = false;
  /// Its elements, or others in its storage.
  bool values = false;
  /// Its shape, its dtype, or whether it exists.
  bool everything = false;

  bool any() const { return layout || values || everything; }
  Doubt& operator|=(const Doubt& other) {
    return *this = {layout || other.layout, values || other.values, everything || other.everything};
  }
};

/// The doubts of one program, step by step.
class Doubts {
 public:
  Doubt about(Ref ref) const;
  void add(Ref ref, const Doubt& doubt);
  Doubt about_operands(const Step& step) const;

  /// The facets of the step's own outcome and outputs that no doubt about its operands touches.
  /// `actual` has the subject's tensors before the step.
  FacetSet blamable(const Call& call, const StateTable& actual) const;

  /// Passes doubts on after step `index`, from and to the tensors that share a storage with its
  /// outputs on either side.
  void spread(const Trace& trace, int32_t index, const StateTable& expected,
              const StateTable& actual);

 private:
  std::map<Ref, Doubt> doubts_;
  /// A random op's hidden operand.
  bool generator_differs_ = false;
};

}  // namespace stridecheck
