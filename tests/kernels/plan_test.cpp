#include "kernels/plan.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <set>
#include <stdexcept>
#include <strided/error.hpp>
#include <strided/storage.hpp>

#include "kernels/parallel.hpp"
#include "tests/kernels/buffers.hpp"

namespace strided::kernels {
namespace {

class Threads : public testing::TestWithParam<int> {
  void SetUp() override { set_num_threads(GetParam()); }
  void TearDown() override { set_num_threads(before_); }

  int before_ = get_num_threads();
};
INSTANTIATE_TEST_SUITE_P(Kernels, Threads, testing::Values(1, 2, 3, 7));

TEST(Plan, OrdersAndMergesAxes) {
  const Plan plan({4, 1, 2, 3},
                  {{nullptr, {1, 99, 12, 4}, kFloat}, {nullptr, {6, 0, 3, 1}, kByte}});
  ASSERT_EQ(plan.rank(), 2);
  EXPECT_EQ(plan.axis(0).size, 4);
  EXPECT_EQ(plan.axis(0).steps, (std::array<int64_t, 4>{4, 6}));
  EXPECT_EQ(plan.axis(1).size, 6);
  EXPECT_EQ(plan.axis(1).steps, (std::array<int64_t, 4>{16, 1}));
}

TEST(Plan, TakesAnyRank) {
  Ints sizes(200, 1);
  Ints strides(200, 5);
  for (size_t d = 0; d < 62; ++d) sizes[3 * d] = 2;
  const Plan plan(sizes, {{nullptr, strides, kByte}});
  EXPECT_EQ(plan.numel(), int64_t{1} << 62);
  EXPECT_TRUE(plan.target_may_share_cells());
}

TEST(Plan, VisitsInRowMajorOrderWhenAsked) {
  Draws draws(1);
  for (int round = 0; round < 300; ++round) {
    const Ints sizes = draws.sizes(500);
    Buffer buffer = draws.buffer(sizes, draws.strides(sizes, true), kShort);
    std::vector<std::byte*> expected;
    std::vector<std::byte*> visited;
    in_row_major_order(sizes, [&](const Ints& index) { expected.push_back(buffer.at(index)); });
    Plan(sizes, {buffer.elements()}, Order::RowMajor).run([&](const Block& block) {
      for (int64_t row = 0; row < block.outer.size; ++row) {
        for (int64_t i = 0; i < block.inner.size; ++i) visited.push_back(block.at(0, row, i));
      }
    });
    ASSERT_EQ(visited, expected);
  }
}

TEST_P(Threads, ReduceWithoutSharingACell) {
  Draws draws(2);
  for (int round = 0; round < 200; ++round) {
    const Ints sizes = draws.sizes(20'000);
    Ints strides = draws.strides(sizes, false);
    for (int64_t& stride : strides) stride *= draws.below(2);
    Buffer sums = draws.buffer(sizes, strides, kByte);
    Buffer terms = draws.buffer(sizes, draws.strides(sizes, true), kByte);
    const auto add = [](std::byte* sum, const std::byte* term) {
      *sum = static_cast<std::byte>(std::to_integer<int>(*sum) + std::to_integer<int>(*term));
    };
    Buffer expected = sums;
    in_row_major_order(sizes, [&](const Ints& index) { add(expected.at(index), terms.at(index)); });
    Plan plan(sizes, {sums.elements(), terms.elements()}, Order::Source);
    plan.tile(1 + draws.below(40), 1 + draws.below(40));
    plan.run_parallel(
        [&](const Block& block) {
          for (int64_t row = 0; row < block.outer.size; ++row) {
            for (int64_t i = 0; i < block.inner.size; ++i) {
              add(block.at(0, row, i), block.at(1, row, i));
            }
          }
        },
        {.weight = 1000});
    ASSERT_TRUE(sums.bytes == expected.bytes) << describe(sizes, sums, terms);
  }
}

/// The sizes of each thread's part, the slowest first.
std::multiset<Ints> parts_of(const Plan& plan, Effort effort = {}) {
  const int before = get_num_threads();
  set_num_threads(2);
  std::multiset<Ints> parts;
  std::mutex mutex;
  plan.divide(
      [&](const Plan& part) {
        const DimVector sizes = part.sizes();
        const std::scoped_lock lock(mutex);
        parts.emplace(sizes.begin(), sizes.end());
      },
      effort);
  set_num_threads(before);
  return parts;
}

TEST(Plan, IsCutWhereThreadsShareTheFewestLines) {
  using Parts = std::multiset<Ints>;
  std::vector<std::byte> target(size_t{4} << 20);
  std::vector<std::byte> source(target.size());
  const auto plan = [&](const Ints& sizes, const Ints& to, const Ints& from) {
    return Plan(sizes, {{target.data(), to, kFloat}, {source.data(), from, kFloat}});
  };
  // An uneven cut between rows beats an even one through each.
  EXPECT_EQ(parts_of(plan({255, 512}, {512, 1}, {600, 1})), Parts({{127, 512}, {128, 512}}));
  // Each thread would read all of the source for its channel.
  EXPECT_EQ(parts_of(plan({2, 100'000}, {100'000, 1}, {1, 2})), Parts({{2, 50'000}, {2, 50'000}}));
  // Short columns that are written again and again stay with one thread, but not ones written once.
  const Plan columns = plan({160}, {1}, {1});
  EXPECT_EQ(parts_of(columns, {.weight = 2000, .writes = 1000}), Parts({Ints{160}}));
  EXPECT_EQ(parts_of(columns, {.weight = 2000}), Parts({Ints{80}, Ints{80}}));
}

TEST_P(Threads, CoverARangeOnce) {
  std::vector<int> visits(1001);
  std::atomic<int> calls = 0;
  parallel_for(std::ssize(visits), kBytesPerThread, [&](int64_t begin, int64_t end) {
    ++calls;
    for (int64_t i = begin; i < end; ++i) ++visits[i];
  });
  EXPECT_EQ(calls, GetParam());
  EXPECT_EQ(visits, std::vector<int>(1001, 1));
}

TEST_P(Threads, PassOnTheLowestPartsException) {
  try {
    run_parts(GetParam(), [](int part) { throw std::runtime_error(std::to_string(part)); });
    FAIL() << "nothing was thrown";
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "0");
  }
}

TEST_P(Threads, WorkInAForkedChild) {
  std::atomic<int> calls = 0;
  run_parts(GetParam(), [&](int) { ++calls; });
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    run_parts(GetParam(), [&](int) { ++calls; });
    _exit(calls);
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  ASSERT_TRUE(WIFEXITED(status));
  EXPECT_EQ(WEXITSTATUS(status), 2 * GetParam());
}

TEST(ThreadCount, MustBePositive) { EXPECT_THROW(set_num_threads(0), RuntimeError); }

TEST(Allocator, GivesAlignedBlocksThatAreApart) {
  Draws draws(3);
  std::vector<std::pair<Storage, int>> alive;
  for (int round = 0; round < 200; ++round) {
    const Storage storage((600 << draws.below(14)) + draws.below(100));
    ASSERT_EQ(reinterpret_cast<uintptr_t>(storage.data()) % 64, 0);
    std::memset(storage.mutable_data(), round, storage.nbytes());
    alive.emplace_back(storage, round);
    if (alive.size() < 12) continue;
    const auto leaving = alive.begin() + draws.below(12);
    const auto* bytes = static_cast<const uint8_t*>(leaving->first.data());
    ASSERT_EQ(bytes[0], leaving->second);
    ASSERT_EQ(bytes[leaving->first.nbytes() - 1], leaving->second);
    alive.erase(leaving);
  }
}

TEST(Allocator, RefusesWhatNoMachineHas) { EXPECT_THROW(Storage(SIZE_MAX - 8), RuntimeError); }

}  // namespace
}  // namespace strided::kernels
