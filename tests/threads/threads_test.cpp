// Many threads may read one tensor and make views of it. `./dev sanitize thread` runs this under
// ThreadSanitizer, which sees a race even where the answers come out right.
#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <strided/strided.hpp>
#include <thread>
#include <utility>
#include <vector>

namespace strided {
namespace {

constexpr int kThreads = 8;

template <class Body>
void on_all_threads(Body body) {
  std::latch ready(kThreads);
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      ready.arrive_and_wait();
      body(thread);
    });
  }
}

TEST(Threads, MakeViewsOfOneTensor) {
  const Tensor shared = arange(kThreads * 12).view({kThreads, 3, 4});
  on_all_threads([&](int thread) {
    for (int round = 0; round < 200; ++round) {
      const Tensor row = shared.permute({2, 0, 1}).select(1, thread).t().view({12});
      EXPECT_EQ(row.unfold(0, 2, 2).select(0, 5).select(0, 1).item<int64_t>(), thread * 12 + 11);
      EXPECT_TRUE(shared.unbind(0)[thread].expand({2, 3, 4}).is_alias_of(row));
      EXPECT_TRUE(shared.contiguous().is_same(shared));
      EXPECT_THROW(shared.view({5, -1}), RuntimeError);
    }
  });
}

TEST(Threads, ComputeFromOneTensor) {
  // The small one's results come from each thread's own lists, the large one's from a shared one.
  for (const int64_t side : {4, 300}) {
    const Tensor shared = arange(side * side, kFloat).view({side, side}).t();
    const Tensor rows = arange(side).flip({0});
    const auto compute = [&] {
      return std::vector{shared.contiguous(),
                         shared.to(kHalf),
                         (shared + shared.t()).sqrt(),
                         shared.sum({0}),
                         shared.index_select(0, rows),
                         cat({shared, shared}, 1),
                         shared.narrow(0, 0, 4).argsort(1),
                         shared.narrow(0, 0, 2).to(kLong).matmul(rows)};
    };
    // The threads go first, so that they also meet in whatever is set up on first use.
    std::vector<std::vector<Tensor>> results(kThreads);
    on_all_threads([&](int thread) {
      for (int round = 0; round < 3; ++round) results[thread] = compute();
    });
    const std::vector<Tensor> expected = compute();
    for (const std::vector<Tensor>& actual : results) {
      for (size_t i = 0; i < expected.size(); ++i) EXPECT_TRUE(actual[i].equal(expected[i])) << i;
    }
  }
}

TEST(Threads, TheLastToLetGoFreesTheStorage) {
  for (int round = 0; round < 50; ++round) {
    std::atomic<int> deletions = 0;
    const auto deleter = [&](void* data) {
      delete[] static_cast<float*>(data);
      ++deletions;
    };
    std::vector<Tensor> handles(kThreads, from_blob(new float[2]{1, 2}, {2}, deleter, kFloat));
    on_all_threads([&](int thread) {
      const Tensor view = std::exchange(handles[thread], Tensor()).select(0, 1);
      EXPECT_EQ(view.item<float>(), 2);
    });
    EXPECT_EQ(deletions, 1);
  }
}

// The thread that made a tensor counts its handles in another way than the rest do.
TEST(Threads, TheMakerAndOthersCountHandlesAtOnce) {
  for (int round = 0; round < 200; ++round) {
    std::atomic<int> deletions = 0;
    float cell = 1;
    const auto copy_and_let_go = [&](Tensor own) {
      for (int copies = 0; copies < 500; ++copies) own = Tensor(own).alias();
      EXPECT_EQ(deletions, 0);
    };
    Tensor made = from_blob(&cell, {1}, [&](void*) { ++deletions; }, kFloat);
    std::jthread other(copy_and_let_go, made);
    copy_and_let_go(std::move(made));
    other.join();
    EXPECT_EQ(deletions, 1);
  }
}

TEST(Threads, ShareTheRandomGenerator) {
  manual_seed(1);
  std::vector<Tensor> drawn(kThreads);
  on_all_threads([&](int thread) { drawn[thread] = rand({500}); });
  manual_seed(1);
  EXPECT_TRUE(std::get<0>(cat(drawn).sort()).equal(std::get<0>(rand({kThreads * 500}).sort())));
}

}  // namespace
}  // namespace strided
