#include "properties/sweep/bounds.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>

namespace stridecheck {
namespace {

using Choices = std::vector<Value>;
using Lists = std::vector<Ints>;

Ints range(int64_t first, int64_t last) {
  Ints numbers(std::max<int64_t>(last - first + 1, 0));
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

Choices from_to(int64_t first, int64_t last) {
  const Ints numbers = range(first, last);
  return {numbers.begin(), numbers.end()};
}

Choices or_none(Choices choices) {
  choices.emplace_back(None{});
  return choices;
}

/// Without repeats, so that no case is counted twice.
Choices distinct(Lists lists, const Lists& more = {}) {
  lists.insert(lists.end(), more.begin(), more.end());
  std::ranges::sort(lists);
  lists.erase(std::unique(lists.begin(), lists.end()), lists.end());
  return {lists.begin(), lists.end()};
}

Lists lists_up_to(const Ints& items, int64_t longest) {
  Lists all;
  for (int64_t length = 0; length <= longest; ++length) {
    const Lists lists = lists_of(items, length);
    all.insert(all.end(), lists.begin(), lists.end());
  }
  return all;
}

int64_t product(const Ints& numbers) {
  return std::reduce(numbers.begin(), numbers.end(), int64_t{1}, std::multiplies());
}

int64_t rank(const PartialCall& call) { return std::ssize(call.sizes); }

/// 0 for a dim that does not exist, since the call fails whatever follows.
int64_t size_along_dim(const PartialCall& call) {
  int64_t dim = std::get<int64_t>(call.step.arguments[1]);
  if (dim < 0) dim += rank(call);
  return dim >= 0 && dim < rank(call) ? call.sizes[dim] : 0;
}

const Ints& previous_list(const PartialCall& call) {
  return std::get<Ints>(call.step.arguments.back());
}

Choices dims(const PartialCall& call) { return from_to(-1, std::max<int64_t>(rank(call), 1)); }

Choices dim_lists(const PartialCall& call) {
  Lists lists{{}, {-1}, {0, 0}, {rank(call)}};
  for (int64_t first = 0; first < rank(call); ++first) {
    lists.push_back({first});
    for (int64_t second = 0; second < first; ++second) lists.push_back({first, second});
  }
  return distinct(lists);
}

Choices destinations(const PartialCall& call) {
  return distinct(lists_of({-1, 0}, std::ssize(previous_list(call))), {{}});
}

Choices permutations(const PartialCall& call) {
  Ints order = range(0, rank(call) - 1);
  Lists lists{range(-rank(call), -1), range(1, rank(call)), range(0, rank(call)),
              Ints(rank(call), 0)};
  do {
    lists.push_back(order);
  } while (std::ranges::next_permutation(order).found);
  return distinct(lists);
}

void add_factorings(int64_t count, int64_t longest, Ints& prefix, Lists& all) {
  if (count == 1) all.push_back(prefix);
  for (int64_t factor = 1; longest > 0 && factor <= count; ++factor) {
    if (count % factor != 0) continue;
    prefix.push_back(factor);
    add_factorings(count / factor, longest - 1, prefix, all);
    prefix.pop_back();
  }
}

Choices shapes(const PartialCall& call) {
  Lists lists{call.sizes, {product(call.sizes) + 1}};
  Ints prefix;
  add_factorings(product(call.sizes), 4, prefix, lists);
  return distinct(lists, lists_up_to({-1, 0, 2}, 2));
}

Choices expansions(const PartialCall& call) {
  Lists lists = lists_of({-1, 2}, rank(call));
  for (const int64_t leading : {-1, 0, 2}) {
    lists.push_back(call.sizes);
    lists.back().insert(lists.back().begin(), leading);
  }
  return distinct(lists, {call.sizes, {}});
}

Choices subscripts(const PartialCall& /*call*/) {
  const std::array<Index, 6> items{int64_t{-1}, int64_t{2},        None{},
                                   Ellipsis{},  Slice{.start = 1}, Slice{.step = 2}};
  Choices all{Subscript{}};
  for (const Index& first : items) {
    all.emplace_back(Subscript{first});
    for (const Index& second : items) all.emplace_back(Subscript{first, second});
  }
  return all;
}

Choices dtypes(const PartialCall& /*call*/) {
  return {DType::kUInt8, DType::kInt16, DType::kInt32, DType::kInt64, DType::kComplex128};
}

Choices other_tensors(const PartialCall& /*call*/) {
  return {swept::kTensor, swept::kReversed, swept::kStorage};
}

Choices tensor_lists(const PartialCall& /*call*/) {
  return {Refs{swept::kTensor}, Refs{swept::kTensor, swept::kReversed},
          Refs{swept::kStorage, swept::kTensor}};
}

using Call = const PartialCall&;

constexpr std::string_view kDims = "-1 to R (to 1 at rank 0)";
constexpr std::string_view kOthers = "the tensor, one of its sizes reversed, its storage";
constexpr std::string_view kSeveral = "the tensor alone, and with each of those two";

constexpr ArgumentBound kReal{"", "float32", [](Call) { return Choices{swept::kTensor}; }};
constexpr ArgumentBound kRealAndComplex{"", "float32 and complex64", [](Call) {
                                          return Choices{swept::kTensor, swept::kComplexTensor};
                                        }};

constexpr auto kBounds = std::to_array<ArgumentBound>({
    {"dim", kDims, dims},
    {"other-dim", "0 to R", [](Call call) { return from_to(0, rank(call)); }},
    {"later-dim", kDims, dims},
    {"new-dim", "-R - 2 to R + 1",
     [](Call call) { return from_to(-rank(call) - 2, rank(call) + 1); }},
    {"dims", "each set of up to two dims, [-1], [0, 0], [R]", dim_lists},
    {"destinations", "as many of -1 and 0 as there are sources, []", destinations},
    {"permutation", "each permutation, [-R..-1], [1..R], [0..R], all zeros", permutations},
    {"same-count", "each shape of N > 0 up to rank 4, its own, [N + 1], up to two of -1, 0, 2",
     shapes},
    {"factors", "[S], [S + 1], [1, S], [S, 1], [-1, 2], [3, -1]",
     [](Call call) {
       const int64_t size = size_along_dim(call);
       return distinct({{size}, {size + 1}, {1, size}, {size, 1}, {-1, 2}, {3, -1}});
     }},
    {"expanded-shape", "-1 or 2 for each dim, its own alone and after -1, 0 or 2, []", expansions},
    {"start", "-1 to S", [](Call call) { return from_to(-1, size_along_dim(call)); }},
    {"length", "-1 to S", [](Call call) { return from_to(-1, size_along_dim(call)); }},
    {"position", "-S - 1 to S",
     [](Call call) { return from_to(-size_along_dim(call) - 1, size_along_dim(call)); }},
    {"slice-start", "-1 to S", [](Call call) { return from_to(-1, size_along_dim(call)); }},
    {"slice-stop", "None, -1", [](Call) { return or_none(from_to(-1, -1)); }},
    {"step", "0 to 2", [](Call) { return from_to(0, 2); }},
    {"window", "0 to S + 1", [](Call call) { return from_to(0, size_along_dim(call) + 1); }},
    {"small-offset", "-1 to 1", [](Call) { return from_to(-1, 1); }},
    {"piece-size", "-1 to 2", [](Call) { return from_to(-1, 2); }},
    {"piece-count", "0 to 3", [](Call) { return from_to(0, 3); }},
    {"even-count", "0 to 3", [](Call) { return from_to(0, 3); }},
    {"piece-sizes", "[], [0, 1], [1, 1], [1, 2], [-1, 1]",
     [](Call) { return distinct({{}, {0, 1}, {1, 1}, {1, 2}, {-1, 1}}); }},
    {"cuts", "[], [1], [-1, 4], [2, 1]", [](Call) { return distinct({{}, {1}, {-1, 4}, {2, 1}}); }},
    {"subscript", "up to two of -1, 2, None, ..., 1:, ::2", subscripts},
    {"dtype", "one of each element size", dtypes},
    {"same-count-tensor", kOthers, other_tensors},
    {"wider-tensor", kOthers, other_tensors},
    {"broadcastable-list", kSeveral, tensor_lists},
    {"vectors", kSeveral, tensor_lists},
    {"indexing", "ij, xy", [](Call) { return Choices{std::string("ij"), std::string("xy")}; }},
    {"fitting-shape", "-1 to 3 for each dim",
     [](Call call) { return distinct(lists_up_to(range(-1, 3), call.window_rank)); }},
    {"fitting-strides", "-1 to 3 for each dim, []",
     [](Call call) {
       return distinct(lists_of(range(-1, 3), std::ssize(previous_list(call))), {{}});
     }},
    {"fitting-offset", "None, -1 to 1", [](Call) { return or_none(from_to(-1, 1)); }},
});

void complete(PartialCall& call, std::vector<Step>& calls) {
  const Op& op = *call.step.op;
  std::vector<Value>& arguments = call.step.arguments;
  if (arguments.size() == op.params.size()) {
    calls.push_back(call.step);
    return;
  }
  for (Value& choice : bound_for(op, op.params[arguments.size()]).choices(call)) {
    arguments.push_back(std::move(choice));
    complete(call, calls);
    arguments.pop_back();
  }
}

}  // namespace

const ArgumentBound& bound_for(const Op& op, const Param& param) {
  // Only the ops without a dim or a shape can tell a complex tensor from a real one.
  if (param.name == "self")
    return op.params.size() == 1 || op.find_param("dtype") ? kRealAndComplex : kReal;
  const auto* bound = std::ranges::find(kBounds, param.role, &ArgumentBound::role);
  if (bound == kBounds.end())
    throw std::logic_error("the sweep has no bound for the role " + std::string(param.role));
  return *bound;
}

std::vector<Step> calls_within_bounds(const Op& op, const Ints& sizes, int64_t window_rank) {
  PartialCall call{sizes, window_rank, {&op}};
  std::vector<Step> calls;
  complete(call, calls);
  return calls;
}

std::vector<Ints> lists_of(const Ints& items, int64_t length) {
  if (length == 0) return {{}};
  Lists lists;
  for (const Ints& shorter : lists_of(items, length - 1)) {
    for (const int64_t item : items) lists.emplace_back(shorter).push_back(item);
  }
  return lists;
}

}  // namespace stridecheck
