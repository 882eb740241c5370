#pragma once

#include "oracle/program/table/row.hpp"

namespace stridecheck::table {

template <class Table>
void factory_rows(Table& table) {
  constexpr Traits kFactory{.family = "factory", .spelling = Spelling::kFunction};
  constexpr Traits kRange = kFactory.values("range");
  constexpr Traits kEmpty = kFactory.values("uninitialised");
  constexpr auto kSize = ints("size", "new-shape");
  constexpr auto kStart = number("start", "range-start");
  constexpr auto kEnd = number("end", "range-end");

  table.add(CPP_FUNCTION(tensor), "tensor", kFactory, nested_lists("data", "data"), kDTypeKeyword);
  table.add(CPP_FUNCTION(arange), "arange", kRange, kEnd, kDTypeKeyword);
  table.add(CPP_FUNCTION(arange), "arange.start_step", kRange, kStart, kEnd,
            number("step", "range-step").defaults(1), kDTypeKeyword);
  table.add(CPP_FUNCTION(zeros), "zeros", kFactory, kSize, kDTypeKeyword);
  table.add(CPP_FUNCTION(ones), "ones", kFactory, kSize, kDTypeKeyword);
  table.add(CPP_FUNCTION(full), "full", kFactory, kSize, number("fill_value", "number"),
            kDTypeKeyword);
  table.add(CPP_FUNCTION(empty), "empty.memory_format", kEmpty, kSize, kDTypeKeyword,
            kFormatKeyword);
  table.add(CPP_FUNCTION(empty_strided), "empty_strided", kEmpty, kSize,
            ints("stride", "new-strides"), kDTypeKeyword);
}

}  // namespace stridecheck::table
