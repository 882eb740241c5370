#pragma once

#include "oracle/program/table/copies.hpp"
#include "oracle/program/table/elementwise.hpp"
#include "oracle/program/table/factories.hpp"
#include "oracle/program/table/indexing.hpp"
#include "oracle/program/table/matmul.hpp"
#include "oracle/program/table/random.hpp"
#include "oracle/program/table/reductions.hpp"
#include "oracle/program/table/relayouts.hpp"
#include "oracle/program/table/shapes.hpp"
#include "oracle/program/table/subscripts.hpp"
#include "oracle/program/table/views.hpp"

namespace stridecheck::table {

/// Calls `table.add` with every row, in the order of `all_ops()`.
template <class Table>
void all_rows(Table& table) {
  factory_rows(table);
  view_rows(table);
  relayout_rows(table);
  subscript_rows(table);
  copy_rows(table);
  reduction_rows(table);
  matmul_rows(table);
  shape_rows(table);
  random_rows(table);
  indexing_rows(table);
  elementwise_rows(table);
}

}  // namespace stridecheck::table
