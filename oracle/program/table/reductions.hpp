#pragma once

#include "oracle/program/table/row.hpp"

namespace stridecheck::table {

template <class Table>
void reduction_rows(Table& table) {
  constexpr Traits kExact{.family = "reduction"};
  constexpr Traits kSum = kExact.values("sum");
  constexpr Traits kProduct = kExact.values("product");
  constexpr Traits kExtreme = kExact.values("extreme");
  constexpr Traits kPair = kExact.returning(Returns::kValuesAndIndices);
  constexpr Traits kVerdict = kExact.returning(Returns::kNumber);

  constexpr auto kTerms = self("terms");
  constexpr auto kOrdered = self("ordered");
  constexpr auto kTruths = self("truths");
  constexpr auto kKeepDim = flag("keepdim", "flag").defaults(false);
  constexpr auto kTotalDType = element_type("dtype", "total-dtype").or_none();
  constexpr auto kFloatDType = element_type("dtype", "float-dtype").or_none();
  constexpr auto kDimsOrAll = ints("dim", "dims").defaults(std::span<const int64_t>());
  constexpr auto kLastDim = integer("dim", "sorted-dim").defaults(-1);
  constexpr auto kDescending = flag("descending", "flag").defaults(false);
  constexpr auto kStable = flag("stable", "flag").keyword();
  // It may be None, but must be given.
  auto dims_or_none = ints("dim", "dims-or-none").or_none();
  dims_or_none.spec.has_default = false;

  table.add(CPP_METHOD(sum), "sum", kSum, kTerms, kTotalDType.keyword());
  table.add(CPP_METHOD(sum), "sum.dim_IntList", kSum, kTerms, dims_or_none, kKeepDim,
            kTotalDType.keyword());
  table.add(CPP_METHOD(mean), "mean", kSum, self("float-terms"), kFloatDType.keyword());
  table.add(CPP_METHOD(mean), "mean.dim", kSum, self("float-terms"), dims_or_none, kKeepDim,
            kFloatDType.keyword());
  table.add(CPP_METHOD(prod), "prod", kProduct, self("product-terms"), kTotalDType.keyword());
  table.add(CPP_METHOD(prod), "prod.dim_int", kProduct, self("product-terms"), kDim, kKeepDim,
            kTotalDType.keyword());

  table.add(CPP_METHOD(amax), "amax", kExtreme, kOrdered, kDimsOrAll, kKeepDim);
  table.add(CPP_METHOD(amin), "amin", kExtreme, kOrdered, kDimsOrAll, kKeepDim);
  table.add(CPP_METHOD(max), "max", kExtreme, kOrdered);
  table.add(CPP_METHOD(min), "min", kExtreme, kOrdered);
  table.add(CPP_METHOD(max), "max.other", kExtreme, kOrdered, operand("other", "peer"));
  table.add(CPP_METHOD(min), "min.other", kExtreme, kOrdered, operand("other", "peer"));
  table.add(CPP_METHOD(max), "max.dim", kPair, kOrdered, kDim, kKeepDim);
  table.add(CPP_METHOD(min), "min.dim", kPair, kOrdered, kDim, kKeepDim);
  table.add(CPP_METHOD(argmax), "argmax", kExact, kOrdered, kDim.or_none(), kKeepDim);
  table.add(CPP_METHOD(argmin), "argmin", kExact, kOrdered, kDim.or_none(), kKeepDim);

  table.add(CPP_METHOD(any), "any", kExact, kTruths);
  table.add(CPP_METHOD(any), "any.dim", kExact, kTruths, kDim, kKeepDim);
  table.add(CPP_METHOD(any), "any.dims", kExact, kTruths, ints("dim", "dims").or_none(), kKeepDim);
  table.add(CPP_METHOD(all), "all", kExact, kTruths);
  table.add(CPP_METHOD(all), "all.dim", kExact, kTruths, kDim, kKeepDim);
  table.add(CPP_METHOD(all), "all.dims", kExact, kTruths, ints("dim", "dims").or_none(), kKeepDim);

  table.add(CPP_METHOD(cumsum), "cumsum", kExact, kTerms, kDim, kTotalDType.keyword());
  table.add(CPP_METHOD(softmax), "softmax.int", kExact.values("softmax"), self("logits"), kDim,
            kFloatDType);

  table.add(CPP_METHOD(sort), "sort", kPair.values("order"), kOrdered, kLastDim, kDescending);
  table.add(CPP_METHOD(argsort), "argsort", kExact.values("order"), kOrdered, kLastDim,
            kDescending);
  // Python takes these by keyword only, while C++ takes `stable` first.
  table.add(CPP_METHOD(sort), "sort.stable", kPair.values("order"), kOrdered, kStable,
            kLastDim.keyword(), kDescending.keyword());
  table.add(CPP_METHOD(argsort), "argsort.stable", kExact.values("order"), kOrdered, kStable,
            kLastDim.keyword(), kDescending.keyword());
  table.add(CPP_METHOD(topk), "topk", kPair.values("order"), kOrdered, integer("k", "how-many"),
            kLastDim, flag("largest", "flag").defaults(true),
            flag("sorted", "mostly").defaults(true));

  constexpr auto kNearCopy = operand("other", "near-copy");
  constexpr auto kRelative = floating("rtol", "closeness").defaults(1e-5);
  constexpr auto kAbsolute = floating("atol", "closeness").defaults(1e-8);
  constexpr auto kEqualNaN = flag("equal_nan", "flag").defaults(false);
  table.add(CPP_METHOD(equal), "equal", kVerdict, kTerms, kNearCopy);
  table.add(CPP_METHOD(isclose), "isclose", kExact, kTerms, kNearCopy, kRelative, kAbsolute,
            kEqualNaN);
  table.add(CPP_METHOD(allclose), "allclose", kVerdict, kTerms, kNearCopy, kRelative, kAbsolute,
            kEqualNaN);
}

}  // namespace stridecheck::table
