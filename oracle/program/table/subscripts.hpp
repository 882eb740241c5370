#pragma once

#include "oracle/program/table/row.hpp"

namespace stridecheck::table {

/// These are not single ATen ops: oracle/backends/libtorch_lowering.cpp runs them by name.
template <class Table>
void subscript_rows(Table& table) {
  constexpr Traits kRead{
      .family = "view", .effect = Effect::kView, .spelling = Spelling::kSubscript};
  constexpr Traits kAssign{.family = "write",
                           .effect = Effect::kWrite,
                           .spelling = Spelling::kSubscript,
                           .returns = Returns::kNothing};
  constexpr auto kIndices = subscript("indices", "subscript");

  table.add(CPP_METHOD(index), "getitem", kRead, self(), kIndices);
  table.add(CPP_METHOD(index_put_), "setitem.Scalar", kAssign, self("target"), kIndices,
            number("value", "element"));
  table.add(CPP_METHOD(index_put_), "setitem.Tensor", kAssign, self("target"), kIndices,
            operand("value", "subscript-source"));
}

}  // namespace stridecheck::table
