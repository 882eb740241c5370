// Permuted and stepped copies of 100 KB to 100 MB, beside memcpy and NumPy too.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <array>
#include <cstring>
#include <strided/strided.hpp>

#include "tests/bench/comparison.hpp"
#include "tests/bench/numpy_peer.hpp"
#include "tests/bench/shapes.hpp"

namespace bench {
namespace {

using enum DType;

struct Source {
  std::string name;
  Input input;
};

std::vector<Source> listed_sources() {
  return {{"chw_to_hwc", Input::laid_out(kUInt8, {1080, 1920, 3}, {2, 0, 1})},
          {"hwc_to_chw", Input::laid_out(kUInt8, {3, 1080, 1920}, {1, 2, 0})},
          {"reversal", Input::laid_out(kFloat64, {11, 10, 9, 12, 11, 10}, {5, 4, 3, 2, 1, 0})},
          {"patches", Input::laid_out(kFloat32, {8, 14, 14, 16, 16, 3}, {0, 5, 1, 3, 2, 4})},
          {"nhwc_to_nchw", Input::laid_out(kFloat32, {8, 64, 56, 56}, {0, 2, 3, 1})},
          {"nchw_to_nhwc", Input::laid_out(kFloat32, {8, 56, 56, 64}, {0, 3, 1, 2})},
          {"transpose_256", Input::laid_out(kFloat32, {256, 256}, {1, 0})},
          {"transpose_4096", Input::laid_out(kFloat32, {4096, 4096}, {1, 0})},
          {"transpose_odd", Input::laid_out(kFloat16, {1203, 1001}, {1, 0})},
          {"transpose_wide_elements", Input::laid_out(kComplex128, {300, 500}, {1, 0})},
          {"head_split", Input::laid_out(kFloat32, {8, 12, 256, 64}, {0, 2, 1, 3})},
          {"every_second_column", Input::laid_out(kFloat32, {1000, 1000}, {0, 1}, 1, 2)}};
}

Input draw_source(Random& random) {
  const DType dtype = std::array{kUInt8, kFloat16, kFloat32, kFloat64, kComplex128}[random() % 5];
  const int64_t rank = 2 + draw_below(random, 5);
  const double count = draw_between(random, 1e5, 1e8) / static_cast<double>(element_size(dtype));
  return draw_strided(random, dtype, draw_sizes(random, rank, count));
}

Repeat repeat_memcpy(int64_t nbytes, int threads) {
  const strided::Tensor source = strided::ones({nbytes}, strided::kByte);
  const strided::Tensor target = strided::zeros({nbytes}, strided::kByte);
  const int64_t share = nbytes / threads;
  return [=](int64_t calls) {
    return seconds_of(threads, [&] {
      for (int64_t call = 0; call < calls; ++call) {
#pragma omp parallel for num_threads(threads) if (threads > 1)
        for (int part = 0; part < threads; ++part) {
          std::memcpy(target.data_ptr<uint8_t>() + part * share,
                      source.data_ptr<uint8_t>() + part * share, share);
        }
        benchmark::ClobberMemory();
      }
    });
  };
}

void add_copy(const std::string& name, const Input& source) {
  for (const Job& job : {Job::of("copy_", {Input::dense(source.dtype, source.sizes), source}),
                         Job::of("contiguous", {source})}) {
    add_comparison("layouts", fmt::format("{}/{}", job.step.op->name, name), {1, 2},
                   [=](int threads) {
                     Contenders contenders = contenders_for(kinds::kCopies, job, threads);
                     const int64_t nbytes = source.numel() * element_size(source.dtype);
                     contenders.peers.push_back({"memcpy", repeat_memcpy(nbytes, threads)});
                     if (threads == 1)
                       contenders.peers.push_back(
                           {"NumPy", repeat_numpy_copy(source, job.inputs.size() == 1)});
                     return contenders;
                   });
  }
}

const Suite kCopies([](uint64_t seed) {
  Random random(seed);
  const std::vector<Source> listed = listed_sources();
  for (const Source& source : listed) add_copy(source.name, source.input);
  for (size_t i = 0; i < listed.size(); ++i)
    add_copy(fmt::format("drawn_{}", i), draw_source(random));
});

}  // namespace
}  // namespace bench
