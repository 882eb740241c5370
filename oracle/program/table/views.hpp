#pragma once

#include "oracle/program/table/row.hpp"

namespace stridecheck::table {

inline constexpr Traits kView{.family = "views", .effect = Effect::kView};
inline constexpr Traits kViewMethod = kView.spelled(Spelling::kMethodOnly);
inline constexpr Traits kViewFunction = kView.spelled(Spelling::kFunction);
inline constexpr Traits kViewProperty = kView.spelled(Spelling::kProperty);

template <class Table>
void regrouping_rows(Table& table) {
  constexpr Traits kViewOrCopy = kView.does(Effect::kCompute);
  constexpr auto kTemplate = operand("other", "same-count-tensor");

  table.add(CPP_METHOD(view), "view", kViewMethod, self(), ints("size", "same-count"));
  table.add(CPP_METHOD(view), "view.dtype", kViewMethod, self(), element_type("dtype", "dtype"));
  table.add(CPP_METHOD(view_as), "view_as", kViewMethod, self(), kTemplate);
  table.add(CPP_METHOD(reshape), "reshape", kViewOrCopy, self(), ints("shape", "same-count"));
  table.add(CPP_METHOD(reshape_as), "reshape_as", kViewOrCopy.spelled(Spelling::kMethodOnly),
            self(), kTemplate);
  table.add(CPP_METHOD(flatten), "flatten.using_ints", kViewOrCopy, self(),
            integer("start_dim", "dim").defaults(0), integer("end_dim", "later-dim").defaults(-1));
  table.add(CPP_METHOD(ravel), "ravel", kViewOrCopy, self());
  table.add(CPP_METHOD(unflatten), "unflatten.int", kView, self("rank-1-up"), kDim,
            ints("sizes", "factors"));
  table.add(CPP_METHOD(squeeze), "squeeze", kView, self());
  table.add(CPP_METHOD(squeeze), "squeeze.dim", kView, self(), kDim);
  table.add(CPP_METHOD(squeeze), "squeeze.dims", kView, self(), ints("dim", "dims"));
  table.add(CPP_METHOD(unsqueeze), "unsqueeze", kView, self(), integer("dim", "new-dim"));
  table.add(CPP_FUNCTION(atleast_1d), "atleast_1d", kViewFunction, self("rank-0-to-2"));
  table.add(CPP_FUNCTION(atleast_2d), "atleast_2d", kViewFunction, self("rank-0-to-2"));
  table.add(CPP_FUNCTION(atleast_3d), "atleast_3d", kViewFunction, self());
}

template <class Table>
void reordering_rows(Table& table) {
  constexpr auto kDim0 = integer("dim0", "dim");
  constexpr auto kDim1 = integer("dim1", "other-dim");
  constexpr auto kSource = integer("source", "dim");
  constexpr auto kDestination = integer("destination", "other-dim");
  constexpr auto kSources = ints("source", "dims");
  constexpr auto kDestinations = ints("destination", "destinations");

  table.add(CPP_METHOD(permute), "permute", kView, self(), ints("dims", "permutation"));
  table.add(CPP_METHOD(transpose), "transpose.int", kView, self(), kDim0, kDim1);
  table.add(CPP_METHOD(swapdims), "swapdims", kView, self(), kDim0, kDim1);
  table.add(CPP_METHOD(swapaxes), "swapaxes", kView, self(), integer("axis0", "dim"),
            integer("axis1", "other-dim"));
  table.add(CPP_METHOD(movedim), "movedim.int", kView, self(), kSource, kDestination);
  table.add(CPP_METHOD(movedim), "movedim.intlist", kView, self(), kSources, kDestinations);
  table.add(CPP_METHOD(moveaxis), "moveaxis.int", kView, self(), kSource, kDestination);
  table.add(CPP_METHOD(moveaxis), "moveaxis.intlist", kView, self(), kSources, kDestinations);
  table.add(CPP_METHOD(t), "t", kView, self("rank-0-to-2"));
  table.add(CPP_METHOD(numpy_T), "numpy_T", kViewProperty.named("T"), self());
  table.add(CPP_METHOD(matrix_H), "matrix_H", kViewProperty.named("H"), self("rank-0-to-2"));
  table.add(CPP_METHOD(mT), "mT", kViewProperty, self());
  table.add(CPP_METHOD(mH), "mH", kViewProperty, self());
  table.add(CPP_METHOD(adjoint), "adjoint", kView, self());
}

template <class Table>
void window_rows(Table& table) {
  constexpr Traits kSeveral = kViewFunction.returning(Returns::kTuple);
  constexpr auto kWider = ints("size", "expanded-shape");

  table.add(CPP_METHOD(expand), "expand", kViewMethod, self(), kWider);
  table.add(CPP_METHOD(expand_as), "expand_as", kViewMethod, self(),
            operand("other", "wider-tensor"));
  table.add(CPP_METHOD(broadcast_to), "broadcast_to", kView, self(), kWider);
  table.add(CPP_FUNCTION(broadcast_tensors), "broadcast_tensors", kSeveral,
            operands("tensors", "broadcastable-list").spread());
  table.add(CPP_FUNCTION(meshgrid), "meshgrid.indexing", kSeveral, operands("tensors", "vectors"),
            text("indexing", "indexing").defaults("ij").keyword());
  table.add(CPP_METHOD(narrow), "narrow", kView, self("rank-1-up"), kDim, integer("start", "start"),
            integer("length", "length"));
  table.add(CPP_METHOD(select), "select.int", kView, self("rank-1-up"), kDim,
            integer("index", "position"));
  table.add(CPP_METHOD(slice), "slice.Tensor", kView.spelled(Spelling::kAten), self("rank-1-up"),
            kDim.defaults(0), integer("start", "slice-start").or_none(),
            integer("end", "slice-stop").or_none(), integer("step", "step").defaults(1));
  table.add(CPP_METHOD(diagonal), "diagonal", kView, self("rank-2-up"),
            integer("offset", "small-offset").defaults(0), integer("dim1", "dim").defaults(0),
            integer("dim2", "other-dim").defaults(1));
  table.add(CPP_METHOD(unfold), "unfold", kViewMethod, self(), integer("dimension", "dim"),
            integer("size", "window"), integer("step", "step"));
  table.add(CPP_METHOD(as_strided), "as_strided", kView, self(), ints("size", "fitting-shape"),
            ints("stride", "fitting-strides"),
            integer("storage_offset", "fitting-offset").or_none());
}

template <class Table>
void piece_rows(Table& table) {
  constexpr Traits kPieces = kView.returning(Returns::kTuple);
  constexpr auto kSelf = self("rank-1-up");
  constexpr auto kAlong = kDim.defaults(0);
  constexpr auto kSections = integer("sections", "even-count");
  constexpr auto kCuts = ints("indices", "cuts");

  table.add(CPP_METHOD(split), "split.Tensor", kPieces, kSelf, integer("split_size", "piece-size"),
            kAlong);
  table.add(CPP_METHOD(split), "split.sizes", kPieces, kSelf, ints("split_size", "piece-sizes"),
            kAlong);
  table.add(CPP_METHOD(split_with_sizes), "split_with_sizes", kPieces, kSelf,
            ints("split_sizes", "piece-sizes"), kAlong);
  table.add(CPP_METHOD(chunk), "chunk", kPieces, kSelf, integer("chunks", "piece-count"), kAlong);
  table.add(CPP_METHOD(tensor_split), "tensor_split.sections", kPieces, kSelf,
            integer("sections", "piece-count"), kAlong);
  table.add(CPP_METHOD(tensor_split), "tensor_split.indices", kPieces, kSelf, kCuts, kAlong);
  table.add(CPP_METHOD(hsplit), "hsplit.int", kPieces, kSelf, kSections);
  table.add(CPP_METHOD(hsplit), "hsplit.array", kPieces, kSelf, kCuts);
  table.add(CPP_METHOD(vsplit), "vsplit.int", kPieces, self("rank-2-up"), kSections);
  table.add(CPP_METHOD(vsplit), "vsplit.array", kPieces, self("rank-2-up"), kCuts);
  table.add(CPP_METHOD(dsplit), "dsplit.int", kPieces, self("rank-3-up"), kSections);
  table.add(CPP_METHOD(dsplit), "dsplit.array", kPieces, self("rank-3-up"), kCuts);
  table.add(CPP_METHOD(unbind), "unbind.int", kPieces, kSelf, kAlong);
}

template <class Table>
void alias_rows(Table& table) {
  constexpr auto kComplex = self("mostly-complex");

  table.add(CPP_METHOD(detach), "detach", kView, self());
  table.add(CPP_METHOD(alias), "alias", kView.spelled(Spelling::kAten), self());
  table.add(CPP_METHOD(positive), "positive", kView, self());
  table.add(CPP_METHOD(conj), "conj", kView, kComplex);
  table.add(CPP_FUNCTION(real), "real", kViewProperty, kComplex);
  table.add(CPP_FUNCTION(real), "real", kViewFunction, kComplex);
  table.add(CPP_FUNCTION(imag), "imag", kViewProperty, kComplex);
  table.add(CPP_FUNCTION(imag), "imag", kViewFunction, kComplex);
  table.add(CPP_FUNCTION(view_as_real), "view_as_real", kViewFunction, kComplex);
  table.add(CPP_FUNCTION(view_as_complex), "view_as_complex", kViewFunction, self("pairs"));
}

template <class Table>
void view_rows(Table& table) {
  regrouping_rows(table);
  reordering_rows(table);
  window_rows(table);
  piece_rows(table);
  alias_rows(table);
}

}  // namespace stridecheck::table
