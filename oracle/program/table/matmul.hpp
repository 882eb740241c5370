#pragma once

#include "oracle/program/table/row.hpp"

namespace stridecheck::table {

template <class Table>
void matmul_rows(Table& table) {
  constexpr Traits kMatmul{.family = "linalg", .value_rule = "dot-product"};

  table.add(CPP_METHOD(matmul), "matmul", kMatmul, self("matrices"),
            operand("other", "right-matrices"));
  table.add(CPP_METHOD(mm), "mm", kMatmul, self("matrix"), operand("mat2", "right-of-same-rank"));
  table.add(CPP_METHOD(bmm), "bmm", kMatmul, self("matrix-batch"),
            operand("mat2", "right-of-same-rank"));
  table.add(CPP_METHOD(outer), "outer", kMatmul.values("complex-rounding"), self("vector"),
            operand("vec2", "vector"));
  table.add(CPP_FUNCTION(linear), "linear", kMatmul.spelled(Spelling::kFunctional),
            operand("input", "matrices"), operand("weight", "weights"),
            operand("bias", "biases").or_none());
}

}  // namespace stridecheck::table
