#include <gtest/gtest.h>
#include <malloc.h>

#include <cstdlib>
#include <functional>
#include <new>
#include <strided/strided.hpp>
#include <thread>
#include <vector>

namespace {

/// What the thread has asked of `new`, and how much of that it has not yet given back.
struct Usage {
  int64_t allocations;
  int64_t requested;
  int64_t held;
};

thread_local Usage usage;

}  // namespace

void* operator new(size_t nbytes, const std::nothrow_t& /*tag*/) noexcept {
  void* block = std::malloc(nbytes);
  ++usage.allocations;
  usage.requested += static_cast<int64_t>(nbytes);
  usage.held += static_cast<int64_t>(malloc_usable_size(block));
  return block;
}

void* operator new(size_t nbytes) {
  if (void* block = operator new(nbytes, std::nothrow)) return block;
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
  usage.held -= static_cast<int64_t>(malloc_usable_size(block));
  std::free(block);
}

void operator delete(void* block, size_t /*nbytes*/) noexcept { operator delete(block); }

namespace strided {
namespace {

constexpr int64_t kMostMetadata = 255;
/// Elements start on a cache line, and `new` aligns to 16 bytes.
constexpr int64_t kMostPadding = 48;

/// On a new thread, which has no freed blocks to use again.
Usage usage_of(const std::function<void()>& work) {
  set_num_threads(1);
  Usage used{};
  std::thread([&] {
    usage = {};
    work();
    used = usage;
  }).join();
  return used;
}

TEST(Memory, OfATensorIsItsElementsAndASmallHeader) {
  for (const int64_t count : {0, 1, 64, 128, 129, 1000, 60'000}) {
    const Usage used = usage_of([&] { empty({1, 1, 1, 1, 1, count}); });
    EXPECT_GT(used.requested, 4 * count);
    EXPECT_LE(used.requested, 4 * count + kMostMetadata + kMostPadding) << count;
  }
}

TEST(Memory, OfAViewUpToRank6IsOneAllocation) {
  const Tensor x = zeros({2, 3, 1, 4, 2, 2});
  const Tensor five = x.squeeze();
  const Tensor complex = zeros({2, 3, 4, 2, 2}, kComplexFloat);
  const std::vector<std::function<Tensor()>> views{
      [&] { return x.view({2, 3, 2, 2, -1, 1}); },
      [&] { return x.view(kInt); },
      [&] { return x.reshape({3, 2, 2, 2, 2, 2}); },
      [&] { return x.flatten(1, 3); },
      [&] { return x.ravel(); },
      [&] { return five.unflatten(2, {2, 2}); },
      [&] { return x.squeeze(); },
      [&] { return five.unsqueeze(3); },
      [&] { return x.permute({5, 0, 3, 1, 2, 4}); },
      [&] { return x.transpose(0, 5); },
      [&] { return x.movedim(0, 4); },
      [&] { return x.numpy_T(); },
      [&] { return x.mH(); },
      [&] { return x.expand({2, 3, 7, 4, 2, 2}); },
      [&] { return x.narrow(3, 1, 2); },
      [&] { return x.select(3, 1); },
      [&] { return x.slice(3, 1, 4, 2); },
      [&] { return x.diagonal(0, 1, 3); },
      [&] { return five.unfold(2, 2, 1); },
      [&] { return x.as_strided({2, 2, 2, 2, 2, 2}, {1, 2, 3, 4, 5, 6}); },
      [&] { return x.index({1, indexing::None, indexing::Slice(1), "...", 0}); },
      [&] { return x.detach(); },
      [&] { return complex.conj(); },
      [&] { return complex.mH(); },
      [&] { return imag(complex); },
      [&] { return view_as_real(complex); },
      [&] { return view_as_complex(x); }};
  for (size_t i = 0; i < views.size(); ++i) {
    const Usage used = usage_of([&] { views[i](); });
    EXPECT_EQ(used.allocations, 1) << "view " << i;
    EXPECT_LE(used.requested, kMostMetadata) << "view " << i;
  }
}

TEST(Memory, OfAnOpOnMixedLayoutsAndDTypesHoldsNoCopyOfAnOperand) {
  constexpr int64_t kMostWorkingBytes = 256 << 10;
  const std::vector<int64_t> sizes{12, 14, 10, 16, 20};
  const Tensor out = zeros(sizes);
  const Tensor reversed = ones({20, 16, 10, 14, 12}, kHalf).numpy_T();
  const Tensor stepped = ones({12, 14, 10, 16, 40}, kInt).slice(4, 0, 40, 2);
  ASSERT_GT(reversed.numel() * reversed.element_size(), 4 * kMostWorkingBytes);
  EXPECT_LE(usage_of([&] { add_out(out, reversed, stepped); }).requested, kMostWorkingBytes);
  EXPECT_LE(usage_of([&] { out.mul_(reversed); }).requested, kMostWorkingBytes);
  EXPECT_LE(usage_of([&] { out.copy_(reversed); }).requested, kMostWorkingBytes);
  EXPECT_TRUE(out.equal(ones(sizes)));
}

TEST(Memory, ThatIsKeptOfFreedSmallTensorsIsBounded) {
  const Usage used = usage_of([] {
    std::vector<Tensor> tensors(100'000);
    for (int64_t i = 0; i < std::ssize(tensors); ++i) tensors[i] = empty({i % 600}, kByte);
  });
  EXPECT_GT(used.requested, 40 << 20);
  EXPECT_LE(used.held, 384 << 10);
}

TEST(Memory, ThatIsKeptOfFreedLargeTensorsIsBounded) {
  // The pages are never touched, so these take only addresses.
  const Usage used = usage_of([] {
    std::vector<Tensor> tensors;
    for (int64_t mebibytes = 1; mebibytes < 300; mebibytes += 23) {
      tensors.push_back(empty({mebibytes << 20}, kByte));
    }
  });
  EXPECT_GT(used.requested, 1 << 30);
  EXPECT_LE(used.held, (256 + 8 * 2 + 1) << 20);
}

}  // namespace
}  // namespace strided
