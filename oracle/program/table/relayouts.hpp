#pragma once

#include "oracle/program/table/row.hpp"

namespace stridecheck::table {

template <class Table>
void relayout_rows(Table& table) {
  constexpr Traits kRelayout{
      .family = "relayout", .effect = Effect::kRelayout, .spelling = Spelling::kMethodOnly};
  constexpr Traits kResize = kRelayout.values("kept");
  constexpr auto kDim0 = integer("dim0", "dim");
  constexpr auto kDim1 = integer("dim1", "other-dim");

  table.add(CPP_METHOD(t_), "t_", kRelayout, self("rank-0-to-2"));
  table.add(CPP_METHOD(transpose_), "transpose_", kRelayout, self(), kDim0, kDim1);
  table.add(CPP_METHOD(swapdims_), "swapdims_", kRelayout, self(), kDim0, kDim1);
  table.add(CPP_METHOD(swapaxes_), "swapaxes_", kRelayout, self(), integer("axis0", "dim"),
            integer("axis1", "other-dim"));
  table.add(CPP_METHOD(squeeze_), "squeeze_", kRelayout, self());
  table.add(CPP_METHOD(squeeze_), "squeeze_.dim", kRelayout, self(), kDim);
  table.add(CPP_METHOD(squeeze_), "squeeze_.dims", kRelayout, self(), ints("dim", "dims"));
  table.add(CPP_METHOD(unsqueeze_), "unsqueeze_", kRelayout, self(), integer("dim", "new-dim"));
  table.add(CPP_METHOD(as_strided_), "as_strided_", kRelayout, self(),
            ints("size", "fitting-shape"), ints("stride", "fitting-strides"),
            integer("storage_offset", "fitting-offset").or_none());
  table.add(CPP_METHOD(resize_), "resize_", kResize, self(), ints("size", "new-shape"),
            kFormatKeyword);
  table.add(CPP_METHOD(resize_as_), "resize_as_", kResize, self(),
            operand("the_template", "tensor"), kFormatKeyword);
  table.add(CPP_METHOD(set_), "set_.source_Tensor", kRelayout, self(),
            operand("source", "same-dtype-tensor"));
  table.add(CPP_METHOD(set_), "set_", kRelayout, self());
  table.add(CPP_METHOD(detach_), "detach_", kRelayout, self());
}

}  // namespace stridecheck::table
