#include "tests/bench/copies.hpp"
#include "tests/bench/elementwise.hpp"
#include "tests/bench/small_ops.hpp"

namespace bench {
namespace {

const Suite kBesideLibTorch([](uint64_t seed) {
  add_copies(seed);
  add_views();
  add_small_copies();
  add_dense_elementwise();
  add_mixed_elementwise();
});

}  // namespace
}  // namespace bench
