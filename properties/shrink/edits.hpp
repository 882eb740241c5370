#pragma once

#include <functional>
#include <vector>

#include "oracle/program/trace.hpp"
#include "properties/generators/vocabulary.hpp"

// The edits that shrinking tries. They may make a program that is no simpler or makes no sense:
// its cost and the test weed those out.
namespace stridecheck {

/// A program to edit, with each tensor as the oracle first showed it.
struct Original {
  Program program;
  StateTable results;
  const Vocabulary& vocabulary;
};

/// An edit is kept as a function, since most are never tried.
using Edit = std::function<void(Program&)>;
using Edits = std::vector<Edit>;

/// Dropping steps, rewiring operands, and putting a plain input in place of a chain.
void add_step_edits(const Original& original, Edits& edits);
/// Dropping a dim, and shortening one, throughout the program.
void add_shape_edits(const Original& original, Edits& edits);
/// Simpler dtypes, numbers and lists, one argument at a time.
void add_argument_edits(const Original& original, Edits& edits);

/// The values that an int may shrink to, the smallest first.
Ints simpler_ints(int64_t value);

/// 0, 1, 2, ... in these sizes.
Data counting_data(const Ints& sizes);

}  // namespace stridecheck
