#pragma once

#include <array>

#include "oracle/program/table/row.hpp"

namespace stridecheck::table {

inline constexpr Traits kShape{.family = "shape"};
inline constexpr Traits kShapeFunction = kShape.spelled(Spelling::kFunction);

template <class Table>
void joining_rows(Table& table) {
  constexpr auto kParts = operands("tensors", "parts");
  constexpr auto kAlong = integer("dim", "joining-dim").defaults(0);

  table.add(CPP_FUNCTION(cat), "cat", kShapeFunction, kParts, kAlong);
  table.add(CPP_FUNCTION(stack), "stack", kShapeFunction, operands("tensors", "layers"),
            integer("dim", "stacking-dim").defaults(0));
  table.add(CPP_FUNCTION(hstack), "hstack", kShapeFunction, kParts);
  table.add(CPP_FUNCTION(vstack), "vstack", kShapeFunction, kParts);
  table.add(CPP_FUNCTION(dstack), "dstack", kShapeFunction, kParts);
}

template <class Table>
void rearranging_rows(Table& table) {
  static constexpr std::array<int64_t, 0> kNoDims{};
  static constexpr std::array<int64_t, 2> kFirstPlane{0, 1};
  constexpr auto kOptionalDim = kDim.or_none();
  constexpr auto kOutputSize = integer("output_size", "repeated-size").or_none().keyword();
  constexpr auto kCounts = operand("repeats", "repeat-counts");

  table.add(CPP_METHOD(flip), "flip", kShape, self(), ints("dims", "dims"));
  table.add(CPP_METHOD(roll), "roll", kShape, self(), ints("shifts", "roll-shifts"),
            ints("dims", "roll-dims").defaults(kNoDims));
  table.add(CPP_METHOD(rot90), "rot90", kShape, self("rank-2-up"),
            integer("k", "quarter-turns").defaults(1), ints("dims", "plane").defaults(kFirstPlane));
  table.add(CPP_FUNCTION(pixel_shuffle), "pixel_shuffle", kShapeFunction, self("shuffled-image"),
            integer("upscale_factor", "pixel-factor"));
  table.add(CPP_FUNCTION(pixel_unshuffle), "pixel_unshuffle", kShapeFunction,
            self("shuffled-image"), integer("downscale_factor", "pixel-factor"));
  table.add(CPP_METHOD(repeat), "repeat", kShape.spelled(Spelling::kMethodOnly), self(),
            ints("repeats", "tiling"));
  table.add(CPP_METHOD(tile), "tile", kShape, self(), ints("dims", "tiling"));
  table.add(CPP_METHOD(repeat_interleave), "repeat_interleave.self_int", kShape, self(),
            integer("repeats", "repeat-count"), kOptionalDim, kOutputSize);
  table.add(CPP_METHOD(repeat_interleave), "repeat_interleave.self_Tensor", kShape, self(), kCounts,
            kOptionalDim, kOutputSize);
  table.add(CPP_FUNCTION(repeat_interleave), "repeat_interleave.Tensor", kShapeFunction, kCounts,
            kOutputSize);
}

template <class Table>
void inset_rows(Table& table) {
  constexpr auto kDiagonal = integer("diagonal", "diagonal").defaults(0);
  constexpr auto kOffset = integer("offset", "small-offset").defaults(0);
  constexpr auto kPad = ints("pad", "margins");
  constexpr auto kInset = operand("src", "inset");

  table.add(CPP_METHOD(tril), "tril", kShape, self("rank-2-up"), kDiagonal);
  table.add(CPP_METHOD(triu), "triu", kShape, self("rank-2-up"), kDiagonal);
  table.add(CPP_METHOD(diag), "diag", kShape, self("vector-or-matrix"), kDiagonal);
  table.add(CPP_METHOD(diag_embed), "diag_embed", kShape, self("rank-1-up"), kOffset,
            integer("dim1", "new-dim").defaults(-2), integer("dim2", "other-new-dim").defaults(-1));
  table.add(CPP_FUNCTION(pad), "pad", kShape.spelled(Spelling::kFunctional), self(), kPad,
            text("mode", "never").defaults("constant"),
            floating("value", "margin-value").or_none());
  table.add(CPP_FUNCTION(constant_pad_nd), "constant_pad_nd", kShapeFunction, self(), kPad,
            number("value", "element").defaults(0));
  table.add(CPP_METHOD(narrow_copy), "narrow_copy", kShape, self("rank-1-up"), kDim,
            integer("start", "start"), integer("length", "length"));
  table.add(CPP_METHOD(slice_scatter), "slice_scatter", kShape, self("rank-1-up"), kInset,
            kDim.defaults(0), integer("start", "slice-start").or_none(),
            integer("end", "slice-stop").or_none(), integer("step", "step").defaults(1));
  table.add(CPP_METHOD(select_scatter), "select_scatter", kShape, self("rank-1-up"), kInset, kDim,
            integer("index", "position"));
  table.add(CPP_METHOD(diagonal_scatter), "diagonal_scatter", kShape, self("rank-2-up"), kInset,
            kOffset, integer("dim1", "dim").defaults(0), integer("dim2", "other-dim").defaults(1));
  table.add(CPP_METHOD(as_strided_scatter), "as_strided_scatter", kShape, self(), kInset,
            ints("size", "fitting-shape"), ints("stride", "fitting-strides"),
            integer("storage_offset", "fitting-offset").or_none());
}

template <class Table>
void making_rows(Table& table) {
  constexpr Traits kNew = kShape.spelled(Spelling::kMethodOnly);
  constexpr auto kSize = ints("size", "new-shape");
  constexpr auto kFill = number("fill_value", "element");
  constexpr auto kRows = integer("n", "matrix-side");

  table.add(CPP_FUNCTION(empty_like), "empty_like", kShapeFunction.values("uninitialised"), self(),
            kDTypeKeyword, kFormatKeyword);
  table.add(CPP_FUNCTION(zeros_like), "zeros_like", kShapeFunction, self(), kDTypeKeyword,
            kFormatKeyword);
  table.add(CPP_FUNCTION(ones_like), "ones_like", kShapeFunction, self(), kDTypeKeyword,
            kFormatKeyword);
  table.add(CPP_FUNCTION(full_like), "full_like", kShapeFunction, self(), kFill, kDTypeKeyword,
            kFormatKeyword);
  table.add(CPP_METHOD(new_empty), "new_empty", kNew.values("uninitialised"), self(), kSize,
            kDTypeKeyword);
  table.add(CPP_METHOD(new_empty_strided), "new_empty_strided", kNew.values("uninitialised"),
            self(), kSize, ints("stride", "new-strides"), kDTypeKeyword);
  table.add(CPP_METHOD(new_zeros), "new_zeros", kNew, self(), kSize, kDTypeKeyword);
  table.add(CPP_METHOD(new_ones), "new_ones", kNew, self(), kSize, kDTypeKeyword);
  table.add(CPP_METHOD(new_full), "new_full", kNew, self(), kSize, kFill, kDTypeKeyword);
  table.add(CPP_FUNCTION(eye), "eye", kShapeFunction, kRows, kDTypeKeyword);
  table.add(CPP_FUNCTION(eye), "eye.m", kShapeFunction, kRows, integer("m", "matrix-side"),
            kDTypeKeyword);
  table.add(CPP_FUNCTION(linspace), "linspace", kShapeFunction.values("linspace"),
            number("start", "linspace-end"), number("end", "linspace-end"),
            integer("steps", "new-length"), kDTypeKeyword);
}

template <class Table>
void shape_rows(Table& table) {
  joining_rows(table);
  rearranging_rows(table);
  inset_rows(table);
  making_rows(table);
}

}  // namespace stridecheck::table
