#include "properties/generators/workbench.hpp"

#include <algorithm>
#include <utility>

#include "properties/generators/numbers.hpp"

namespace stridecheck {
namespace {

/// Larger inputs are made by arange or randint, so that a reproducer stays readable.
constexpr int64_t kMostListedElements = 400;
/// Of a long list of pieces, only this many become operands.
constexpr int32_t kMostLivePieces = 4;

struct InputOps {
  const Op& tensor = op_for("tensor");
  const Op& zeros = op_for("zeros");
  const Op& arange = op_for("arange");
  const Op& randint = op_for("randint.low");
  const Op& view = op_for("view");
  const Op& to = op_for("to.dtype");
  const Op& getitem = op_for("getitem");
  const Op& permute = op_for("permute");
  const Op& expand = op_for("expand");
  const Op& as_strided = op_for("as_strided");
};

const InputOps& ops() {
  static const InputOps found;
  return found;
}

/// The order in which a tensor's dims are to lie in memory, the slowest first.
Ints draw_memory_order(Dice& dice, int64_t rank) {
  Ints order = dice.permutation(rank);
  if (rank >= 4 && rank <= 5 && dice.one_in(2)) {
    std::ranges::sort(order);
    std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  }
  return order;
}

/// Widens `sizes`, and gives the subscript that cuts the original out again.
Subscript add_gaps(Dice& dice, Ints& sizes) {
  Subscript slices(sizes.size(), Slice{});
  for (int gaps = dice.one_in(3) ? 2 : 1; gaps > 0; --gaps) {
    const int64_t d = dice.below(std::ssize(sizes));
    if (slices[d] != Index(Slice{})) continue;
    const int64_t start = dice.between(0, 2);
    const int64_t step = dice.among({1, 1, 2, 2, 3});
    const int64_t stop = start + sizes[d] * step;
    slices[d] = Slice{start, stop, step};
    sizes[d] = stop + dice.between(0, 1);
  }
  return slices;
}

}  // namespace

void Workbench::append(Step step) {
  const auto index = static_cast<int32_t>(recorder_.trace().program.size());
  const int32_t results = recorder_.append(std::move(step)).expected.outcome.tensors;
  const int32_t first = static_cast<int32_t>(dice.between(0, results - kMostLivePieces));
  for (int32_t item = first; item < std::min(results, first + kMostLivePieces); ++item) {
    live_.push_back({index, item});
  }
}

std::optional<Ref> Workbench::try_step(const Op& op, std::vector<Value> arguments) {
  if (!vocabulary_.has(op)) return std::nullopt;
  while (arguments.size() < op.params.size()) {
    arguments.push_back(*op.params[arguments.size()].default_value);
  }
  const Ref result{static_cast<int32_t>(recorder_.trace().program.size())};
  append({&op, std::move(arguments)});
  return recorder_.states().find(result) ? std::optional(result) : std::nullopt;
}

DType Workbench::dtype(bool (*wanted)(DType)) {
  DType drawn = DType::kFloat32;
  for (int attempt = 0; attempt < 24; ++attempt) {
    drawn = dice.one_in(4) ? dice.among({DType::kFloat32, DType::kInt64})
                           : dice.among(vocabulary_.dtypes());
    if (has(drawn) && (!wanted || wanted(drawn))) return drawn;
  }
  return has(drawn) ? drawn : vocabulary_.dtypes().front();
}

std::optional<Ref> Workbench::find(const Filter& wanted) {
  const int64_t count = std::ssize(live_);
  const int64_t start = dice.percent(45) ? count - 1 : dice.below(count);
  // Views of an empty or one-element tensor are all like it, so left alone these would take over.
  const bool takes_dull = dice.percent(40);
  for (int64_t back = 0; back < count; ++back) {
    const TensorState& tensor = (*this)[live_[(start - back + count) % count]];
    if ((takes_dull || tensor.numel() > 1) && has(tensor.dtype) && wanted(tensor))
      return tensor.ref;
  }
  return std::nullopt;
}

std::optional<Ref> Workbench::make_counting(const Ints& sizes, DType dtype) {
  const bool counts_itself = dtype != DType::kBool && !is_complex(dtype);
  if (!vocabulary_.has(ops().view) || (!counts_itself && !has(DType::kUInt8))) return std::nullopt;
  const DType counter = counts_itself ? dtype : DType::kUInt8;
  std::optional<Ref> made = try_step(ops().arange, {Number(product_of(sizes)), counter});
  if (made && !counts_itself) made = try_step(ops().to, {*made, dtype});
  return made && sizes.size() != 1 ? try_step(ops().view, {*made, sizes}) : made;
}

std::optional<Ref> Workbench::make_scrambled(const Ints& sizes, DType dtype) {
  if (is_complex(dtype)) return std::nullopt;
  const int64_t high = dtype == DType::kBool ? 2 : dice.among({2, 10, 100});
  const int64_t low = dtype <= DType::kUInt8 || dice.one_in(3) ? 0 : -high;
  return try_step(ops().randint, {low, high, sizes, dtype});
}

Ref Workbench::make_dense(const Ints& sizes, DType dtype, const Filler& filler) {
  const int64_t count = product_of(sizes);
  std::optional<Ref> made;
  if (count > kMostListedElements && !filler) {
    // A count is sorted, and in 16-bit floats and bools soon stays the same for long stretches.
    const bool counts_badly =
        dtype == DType::kBool || dtype == DType::kFloat16 || dtype == DType::kBFloat16;
    if (dice.percent(counts_badly ? 75 : 25)) made = make_scrambled(sizes, dtype);
    if (!made) made = make_counting(sizes, dtype);
  }
  if (!made && count > 0 && count <= budget().elements) {
    Data data{sizes, filler ? filler(count) : draw_elements(dice, dtype, count)};
    made = try_step(ops().tensor, {std::move(data), dtype});
  }
  if (!made) made = try_step(ops().zeros, {sizes, dtype});
  if (!made) throw Recorder::Stop();
  return *made;
}

Ref Workbench::make(const Ints& sizes, DType dtype, const Filler& filler) {
  return make_laid_out(sizes, dtype, filler, /*may_expand=*/true);
}

Ref Workbench::make_writable(const Ints& sizes, DType dtype) {
  return make_laid_out(sizes, dtype, nullptr, /*may_expand=*/false);
}

Ref Workbench::make_laid_out(const Ints& sizes, DType dtype, const Filler& filler,
                             bool may_expand) {
  const int64_t rank = std::ssize(sizes);
  const int64_t count = product_of(sizes);
  const bool expands = may_expand && rank > 0 && vocabulary_.has(ops().expand) && dice.percent(12);
  const bool permutes = rank > 1 && vocabulary_.has(ops().permute) && dice.percent(45);
  const bool has_gaps = rank > 0 && count < budget().elements / 8 &&
                        vocabulary_.has(ops().getitem) && dice.percent(25);

  Ints base = sizes;
  if (expands) base[dice.below(rank)] = 1;
  Ints to_logical(permutes ? rank : 0);
  if (permutes) {
    const Ints order = draw_memory_order(dice, rank);
    const Ints logical = base;
    for (int64_t i = 0; i < rank; ++i) {
      base[i] = logical[order[i]];
      to_logical[order[i]] = i;
    }
  }
  Subscript slices = has_gaps ? add_gaps(dice, base) : Subscript();

  std::optional<Ref> made = make_dense(base, dtype, filler);
  if (has_gaps) made = try_step(ops().getitem, {*made, std::move(slices)});
  if (made && permutes) made = try_step(ops().permute, {*made, std::move(to_logical)});
  if (made && expands) made = try_step(ops().expand, {*made, sizes});
  if (!made) throw Recorder::Stop();
  return *made;
}

std::optional<Ref> Workbench::make_alias(Ref base, const Ints& sizes) {
  const TensorState& tensor = (*this)[base];
  const int64_t count = product_of(sizes);
  if (count == 0 || count > budget().elements) return std::nullopt;
  Ints strides = tensor.strides;
  if (sizes != tensor.sizes || dice.one_in(2)) {
    strides.resize(sizes.size());
    int64_t stride = dice.one_in(4) ? 2 : 1;
    for (const int64_t d : dice.permutation(std::ssize(sizes))) {
      strides[d] = std::exchange(stride, stride * sizes[d]);
    }
  }
  int64_t room = tensor.storage_bytes / element_size(tensor.dtype) - 1;
  for (size_t d = 0; d < sizes.size(); ++d) room -= (sizes[d] - 1) * strides[d];
  if (room < 0) return std::nullopt;
  return try_step(ops().as_strided, {base, sizes, std::move(strides), dice.between(0, room)});
}

}  // namespace stridecheck
