#include "plan/facts.hpp"

#include <bit>
#include <span>

namespace strided::plan {

Candidate Candidate::exactly(const Shape& shape) {
  Candidate candidate{shape.size()};
  std::ranges::transform(shape, candidate.extents.begin(), Range::exactly);
  return candidate;
}

size_t Candidate::unknown_axes() const {
  return axes - std::ranges::count_if(std::span(extents).first(axes), &Range::is_known);
}

Shape Candidate::shape() const {
  Shape values(axes);
  for (size_t axis = 0; axis < axes; ++axis) values[axis] = extents[axis].least;
  return values;
}

Wide Candidate::known_product() const {
  Wide product = 1;
  for (size_t axis = 0; axis < axes && product <= kInt64Max; ++axis) {
    if (extents[axis].is_known()) product *= extents[axis].least;
  }
  return product;
}

void Candidate::widen(const Candidate& other) {
  for (size_t axis = 0; axis < axes; ++axis) {
    extents[axis] = {std::min(extents[axis].least, other.extents[axis].least),
                     std::max(extents[axis].most, other.extents[axis].most)};
  }
  if (count != other.count) count.reset();
}

Facts Facts::exactly(const Shape& shape) {
  Facts facts{Ranks().set(shape.size() - 1)};
  facts.candidates[shape.size() - 1] = Candidate::exactly(shape);
  return facts;
}

const Candidate& Facts::lowest() const { return candidates[std::countr_zero(ranks.to_ulong())]; }

const Candidate& Facts::highest() const { return candidates[std::bit_width(ranks.to_ulong()) - 1]; }

std::string format_as(Range range) {
  if (range.is_known()) return fmt::to_string(range.least);
  if (range.is_bounded()) return fmt::format("{}..{}", range.least, range.most);
  return range.least > 1 ? fmt::format("{}+", range.least) : "?";
}

std::string format_as(const Candidate& candidate) {
  std::string text = "[B";
  for (size_t axis = 0; axis < candidate.axes; ++axis) {
    text.append(", ").append(format_as(candidate.extents[axis]));
  }
  return text + ']';
}

std::string rank_list(Ranks ranks) {
  std::string text;
  for (size_t bit = 0; bit < kMostAxes; ++bit) {
    if (!ranks[bit]) continue;
    if (!text.empty()) text += ranks.count() == 1 ? " or " : ", ";
    text += fmt::to_string(bit + 2);
    ranks.reset(bit);
  }
  return text;
}

}  // namespace strided::plan
