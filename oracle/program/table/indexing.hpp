#pragma once

#include "oracle/program/table/row.hpp"

namespace stridecheck::table {

template <class Table>
void indexing_rows(Table& table) {
  constexpr Traits kRead{.family = "indexing"};
  constexpr Traits kWrite = kRead.does(Effect::kWrite).spelled(Spelling::kMethodOnly);
  constexpr auto kSelf = self("indexed");
  constexpr auto kSlices = operand("index", "slice-positions");
  constexpr auto kSource = operand("source", "slice-source");
  constexpr auto kAlpha = number("alpha", "alpha").defaults(1).keyword();
  constexpr auto kElements = operand("index", "element-positions");
  constexpr auto kSrc = operand("src", "element-source");
  constexpr auto kNumber = number("value", "element");
  constexpr auto kValue = operand("value", "zero-dim-source");
  constexpr auto kIndices = operands("indices", "index-list");
  constexpr auto kValues = operand("values", "picked-source");
  constexpr auto kAccumulate = flag("accumulate", "flag").defaults(false);
  constexpr auto kMask = operand("mask", "mask");

  table.add(CPP_METHOD(index_select), "index_select", kRead, kSelf, kDim, kSlices);
  table.add(CPP_METHOD(index_add), "index_add", kRead.values("index-sum"), kSelf, kDim, kSlices,
            kSource, kAlpha);
  table.add(CPP_METHOD(index_add_), "index_add_", kWrite.values("index-sum"), kSelf, kDim, kSlices,
            kSource, kAlpha);
  table.add(CPP_METHOD(index_copy), "index_copy", kRead, kSelf, kDim, kSlices, kSource);
  table.add(CPP_METHOD(index_copy_), "index_copy_", kWrite, kSelf, kDim, kSlices, kSource);
  table.add(CPP_METHOD(index_fill), "index_fill.int_Scalar", kRead, kSelf, kDim, kSlices, kNumber);
  table.add(CPP_METHOD(index_fill), "index_fill.int_Tensor", kRead, kSelf, kDim, kSlices, kValue);
  table.add(CPP_METHOD(index_fill_), "index_fill_.int_Scalar", kWrite, kSelf, kDim, kSlices,
            kNumber);
  table.add(CPP_METHOD(index_fill_), "index_fill_.int_Tensor", kWrite, kSelf, kDim, kSlices,
            kValue);
  table.add(CPP_METHOD(index_put), "index_put", kRead.values("any-duplicate"), kSelf, kIndices,
            kValues, kAccumulate);
  table.add(CPP_METHOD(index_put_), "index_put_",
            kWrite.spelled(Spelling::kMethod).values("any-duplicate"), kSelf, kIndices, kValues,
            kAccumulate);

  table.add(CPP_METHOD(gather), "gather", kRead, kSelf, kDim, kElements,
            flag("sparse_grad", "rarely").defaults(false).keyword());
  table.add(CPP_METHOD(scatter), "scatter.src", kRead, kSelf, kDim, kElements, kSrc);
  table.add(CPP_METHOD(scatter), "scatter.value", kRead, kSelf, kDim, kElements, kNumber);
  table.add(CPP_METHOD(scatter_), "scatter_.src", kWrite, kSelf, kDim, kElements, kSrc);
  table.add(CPP_METHOD(scatter_), "scatter_.value", kWrite, kSelf, kDim, kElements, kNumber);
  table.add(CPP_METHOD(scatter_add), "scatter_add", kRead, kSelf, kDim, kElements, kSrc);
  table.add(CPP_METHOD(scatter_add_), "scatter_add_", kWrite, kSelf, kDim, kElements, kSrc);
  table.add(CPP_METHOD(take), "take", kRead, kSelf, operand("index", "flat-positions"));

  table.add(CPP_METHOD(masked_fill), "masked_fill.Scalar", kRead, kSelf, kMask, kNumber);
  table.add(CPP_METHOD(masked_fill), "masked_fill.Tensor", kRead, kSelf, kMask, kValue);
  table.add(CPP_METHOD(masked_fill_), "masked_fill_.Scalar", kWrite, kSelf, kMask, kNumber);
  table.add(CPP_METHOD(masked_fill_), "masked_fill_.Tensor", kWrite, kSelf, kMask, kValue);
  table.add(CPP_METHOD(masked_select), "masked_select", kRead, kSelf, kMask);
  table.add(CPP_METHOD(nonzero), "nonzero", kRead, self("often-zero"));
  table.add(CPP_METHOD(nonzero_numpy), "nonzero_numpy",
            kRead.spelled(Spelling::kAten).returning(Returns::kTuple), self("often-zero"));
  table.add(CPP_FUNCTION(where), "where",
            kRead.spelled(Spelling::kFunction).returning(Returns::kTuple),
            operand("condition", "often-zero"));
}

}  // namespace stridecheck::table
