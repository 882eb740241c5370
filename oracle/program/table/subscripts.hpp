#pragma once

#include "oracle/program/table/row.hpp"

namespace stridecheck::table {

/// These are not single ATen ops: oracle/backends/libtorch_lowering.cpp runs them by name.
template <class Table>
void subscript_rows(Table& table) {
  constexpr Traits kRead{
      .family = "views", .effect = Effect::kView, .spelling = Spelling::kSubscript};
  constexpr Traits kAssign{.family = "write",
                           .effect = Effect::kWrite,
                           .spelling = Spelling::kSubscript,
                           .returns = Returns::kNothing};
  constexpr auto kIndices = subscript("indices", "subscript");

  table.add(CPP_METHOD(index), "getitem", kRead, self(), kIndices);
  table.add(CPP_METHOD(index_put_), "setitem.Scalar", kAssign, self("target"), kIndices,
            number("value", "element"));
  // A script's subscripts, picking ones too, all come to the first row that takes them.
  table.add(CPP_METHOD(index_put_), "setitem.Tensor", kAssign.values("any-duplicate"),
            self("target"), kIndices, operand("value", "subscript-source"));

  constexpr Traits kPick{.family = "indexing", .spelling = Spelling::kSubscript};
  constexpr Traits kPut = kAssign.with(&Traits::family, kPick.family);
  constexpr auto kPicks = subscript("indices", "picking-subscript");

  table.add(CPP_METHOD(index), "getitem.picks", kPick, self("indexed"), kPicks);
  table.add(CPP_METHOD(index_put_), "setitem.picks_Scalar", kPut, self("indexed"), kPicks,
            number("value", "element"));
  table.add(CPP_METHOD(index_put_), "setitem.picks_Tensor", kPut.values("any-duplicate"),
            self("indexed"), kPicks, operand("value", "picked-source"));
}

}  // namespace stridecheck::table
