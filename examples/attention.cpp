// Causal attention with a KV cache: a prompt at once, then a token at a time.
#include <cmath>
#include <cstdint>
#include <iostream>
#include <strided/strided.hpp>
#include <vector>

namespace {

using strided::Tensor;

constexpr int64_t kHeads = 2;
constexpr int64_t kHeadWidth = 4;
constexpr int64_t kWidth = kHeads * kHeadWidth;
constexpr int64_t kContext = 16;

class Attention {
 public:
  /// `weights` is (3 * kWidth, kWidth): the projections to queries, keys and values.
  explicit Attention(const Tensor& weights) : weights_(weights.t()) {}

  /// Takes the next tokens, (count, kWidth), and gives what each draws from those up to itself.
  Tensor feed(const Tensor& tokens) {
    const int64_t count = tokens.size(0);
    const Tensor qkv = tokens.matmul(weights_).view({count, 3, kHeads, -1}).permute({1, 2, 0, 3});
    // Only the new tokens are copied. The earlier ones are read in place, through a view.
    cache_.narrow(2, length_, count).copy_(qkv.slice(0, 1));
    const Tensor seen = cache_.narrow(2, 0, length_ + count);
    const Tensor future = strided::ones({count, length_ + count}, strided::kBool).triu(length_ + 1);
    length_ += count;

    const Tensor scores = qkv[0].matmul(seen[0].mT()) / std::sqrt(kHeadWidth);
    const Tensor drawn = scores.masked_fill(future, -INFINITY).softmax(-1).matmul(seen[1]);
    return drawn.transpose(0, 1).reshape({count, kWidth});
  }

 private:
  Tensor weights_;
  /// The keys, then the values.
  Tensor cache_ = strided::empty({2, kHeads, kContext, kHeadWidth});
  int64_t length_ = 0;
};

}  // namespace

int main() {
  strided::manual_seed(0);
  Attention attention(strided::rand({3 * kWidth, kWidth}) - 0.5);
  const Tensor tokens = strided::rand({6, kWidth}) * 4 - 2;

  std::vector<Tensor> outputs{attention.feed(tokens.slice(0, 0, 3))};
  for (const Tensor& token : tokens.slice(0, 3).split(1)) outputs.push_back(attention.feed(token));
  std::cout << strided::cat(outputs) << '\n';
}
