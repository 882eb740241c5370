#pragma once

// The elementwise ops that share a signature. Each list calls X with every name.

/// `x.name()`, `x.name_()`, `name(x)` and `name_out(out, x)`.
// clang-format off
#define STRIDED_UNARY_OPS(X)                                                                    \
  X(neg) X(abs) X(sign) X(reciprocal) X(square) X(floor) X(ceil) X(round) X(trunc) X(sqrt)      \
  X(rsqrt) X(exp) X(log) X(sin) X(cos) X(tanh) X(sigmoid) X(relu) X(logical_not) X(bitwise_not)

/// `x.name(y)`, `x.name_(y)`, `name(x, y)` and `name_out(out, x, y)`.
#define STRIDED_BINARY_OPS(X)                                                                   \
  X(mul) X(div) X(true_divide) X(floor_divide) X(remainder) X(fmod) X(pow)                      \
  X(maximum) X(minimum) X(clamp_min) X(clamp_max) X(eq) X(ne) X(lt) X(le) X(gt) X(ge)           \
  X(logical_and) X(logical_or) X(logical_xor) X(bitwise_and) X(bitwise_or) X(bitwise_xor)       \
  X(bitwise_left_shift) X(bitwise_right_shift)
// clang-format on
