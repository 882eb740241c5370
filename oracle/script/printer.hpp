#pragma once

#include <string>

#include "oracle/program/program.hpp"

// Programs as Python, which runs unchanged under PyTorch and reads back as the same program.
namespace stridecheck {

/// The variable that holds a result of `program`: `t3`, or `t3[1]` for one of several.
std::string variable_name(const Program& program, Ref ref);

/// A number as a literal: `2`, `0.5`, `float("nan")`, `complex(1.0, -0.0)`.
std::string python_literal(const Number& number);

/// `(2, 3)`, `(2,)` or `()`.
std::string python_tuple(const Ints& items);

/// Nested lists, or a bare number at rank 0.
std::string python_lists(const Data& data);

/// How an op is called: `x.narrow(dim, start, length)`.
std::string print_signature(const Op& op);

/// One line, without its newline: `t2 = t1.view((2, 3))`.
std::string print_step(const Program& program, int32_t index);

}  // namespace stridecheck
