#pragma once

#include "oracle/program/table/row.hpp"

namespace stridecheck::table {

template <class Table>
void random_rows(Table& table) {
  constexpr Traits kRandom{.family = "random", .spelling = Spelling::kFunction};
  constexpr Traits kNormal = kRandom.values("normal-draw");
  constexpr auto kSize = ints("size", "new-shape");
  constexpr auto kLow = integer("low", "random-low");
  constexpr auto kHigh = integer("high", "random-high");
  constexpr auto kInexact = element_type("dtype", "random-real-dtype").or_none().keyword();

  table.add(CPP_FUNCTION(manual_seed), "manual_seed", kRandom.returning(Returns::kNothing),
            integer("seed", "seed"));
  table.add(CPP_FUNCTION(rand), "rand", kRandom, kSize, kInexact);
  table.add(CPP_FUNCTION(randn), "randn", kNormal, kSize, kInexact);
  table.add(CPP_FUNCTION(randint), "randint", kRandom, kHigh, kSize, kDTypeKeyword);
  table.add(CPP_FUNCTION(randint), "randint.low", kRandom, kLow, kHigh, kSize, kDTypeKeyword);
  table.add(CPP_FUNCTION(randperm), "randperm", kRandom, integer("n", "new-length"), kDTypeKeyword);
  table.add(CPP_FUNCTION(rand_like), "rand_like", kRandom, self(), kInexact, kFormatKeyword);
  table.add(CPP_FUNCTION(randn_like), "randn_like", kNormal, self(), kInexact, kFormatKeyword);
  table.add(CPP_FUNCTION(randint_like), "randint_like", kRandom, self(), kHigh, kDTypeKeyword,
            kFormatKeyword);
  table.add(CPP_FUNCTION(randint_like), "randint_like.low_dtype", kRandom, self(), kLow, kHigh,
            kDTypeKeyword, kFormatKeyword);
}

}  // namespace stridecheck::table
