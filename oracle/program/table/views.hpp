#pragma once

#include "oracle/program/table/row.hpp"

namespace stridecheck::table {

inline constexpr Traits kView{.family = "view", .effect = Effect::kView};
inline constexpr Traits kViewMethod = kView.spelled(Spelling::kMethodOnly);

template <class Table>
void view_rows(Table& table) {
  constexpr Traits kViewOrCopy = kView.does(Effect::kCompute);
  constexpr Traits kPieces = kView.returning(Returns::kTuple);

  table.add(CPP_METHOD(view), "view", kViewMethod, self(), ints("size", "same-count"));
  table.add(CPP_METHOD(view), "view.dtype", kViewMethod, self(), element_type("dtype", "dtype"));
  table.add(CPP_METHOD(reshape), "reshape", kViewOrCopy, self(), ints("shape", "same-count"));
  table.add(CPP_METHOD(flatten), "flatten.using_ints", kViewOrCopy, self(),
            integer("start_dim", "dim").defaults(0), integer("end_dim", "later-dim").defaults(-1));
  table.add(CPP_METHOD(permute), "permute", kView, self(), ints("dims", "permutation"));
  table.add(CPP_METHOD(transpose), "transpose.int", kView, self(), integer("dim0", "dim"),
            integer("dim1", "other-dim"));
  table.add(CPP_METHOD(t), "t", kView, self("rank-0-to-2"));
  table.add(CPP_METHOD(squeeze), "squeeze", kView, self());
  table.add(CPP_METHOD(squeeze), "squeeze.dim", kView, self(), kDim);
  table.add(CPP_METHOD(squeeze), "squeeze.dims", kView, self(), ints("dim", "dims"));
  table.add(CPP_METHOD(unsqueeze), "unsqueeze", kView, self(), integer("dim", "new-dim"));
  table.add(CPP_METHOD(expand), "expand", kViewMethod, self(), ints("size", "expanded-shape"));
  table.add(CPP_METHOD(narrow), "narrow", kView, self("rank-1-up"), kDim, integer("start", "start"),
            integer("length", "length"));
  table.add(CPP_METHOD(select), "select.int", kView, self("rank-1-up"), kDim,
            integer("index", "position"));
  table.add(CPP_METHOD(slice), "slice.Tensor", kView.spelled(Spelling::kAten), self("rank-1-up"),
            kDim.defaults(0), integer("start", "slice-start").or_none(),
            integer("end", "slice-stop").or_none(), integer("step", "step").defaults(1));
  table.add(CPP_METHOD(as_strided), "as_strided", kView, self(), ints("size", "fitting-shape"),
            ints("stride", "fitting-strides"),
            integer("storage_offset", "fitting-offset").or_none());
  table.add(CPP_METHOD(split), "split.Tensor", kPieces, self("rank-1-up"),
            integer("split_size", "piece-size"), kDim.defaults(0));
  table.add(CPP_METHOD(split), "split.sizes", kPieces, self("rank-1-up"),
            ints("split_size", "piece-sizes"), kDim.defaults(0));
  table.add(CPP_METHOD(chunk), "chunk", kPieces, self("rank-1-up"),
            integer("chunks", "piece-count"), kDim.defaults(0));
  table.add(CPP_METHOD(detach), "detach", kView, self());
}

}  // namespace stridecheck::table
