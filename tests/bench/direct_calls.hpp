#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "oracle/program/table/row.hpp"
#include "tests/bench/libraries.hpp"

// Runs a row of the op table as a C++ user of either library would: a direct call, with arguments
// that already have the library's types. Nothing is boxed or converted while the clock runs.
namespace bench {

/// One argument in a Library's types. Only the members for its parameter's type are set.
template <class Library>
struct Argument {
  using Tensor = Library::Tensor;
  template <class T>
  using As = std::type_identity<T>;

  bool is_none = false;
  Tensor* tensor = nullptr;
  int64_t integer = 0;
  double floating = 0;
  Library::Scalar number;
  Library::IntArrayRef ints;
  std::string_view text;
  Library::ScalarType dtype{};
  Library::MemoryFormat format{};
  std::optional<Tensor> optional_tensor;
  Library::Tensors tensors;
  std::vector<typename Library::TensorIndex> subscript;
  std::vector<double> literal;

  Tensor& get(As<stridecheck::Ref>) const { return *tensor; }
  const auto& get(As<std::optional<stridecheck::Ref>>) const { return optional_tensor; }
  const auto& get(As<stridecheck::Refs>) const { return tensors; }
  bool get(As<bool>) const { return integer != 0; }
  int64_t get(As<int64_t>) const { return integer; }
  double get(As<double>) const { return floating; }
  const auto& get(As<stridecheck::Number>) const { return number; }
  auto get(As<Ints>) const { return ints; }
  auto get(As<std::string>) const { return text; }
  auto get(As<DType>) const { return dtype; }
  auto get(As<stridecheck::MemoryFormat>) const { return format; }
  const auto& get(As<stridecheck::Subscript>) const { return subscript; }
  const auto& get(As<stridecheck::Data>) const { return literal; }
  template <class T>
  auto get(As<std::optional<T>>) const {
    return is_none ? std::nullopt : std::optional(get(As<T>{}));
  }
};

template <class Library>
class DirectCall {
 public:
  using Tensor = Library::Tensor;
  using Tensors = std::vector<Tensor>;
  /// Makes one row's call. Its results go to the list, if there is one.
  using Function = void (*)(const Argument<Library>*, Tensors*);

  template <class Result>
  static void finish(const Result& result, Tensors* kept) {
    benchmark::DoNotOptimize(&result);
    if (kept) keep(result, *kept);
  }

  static Prepared prepare(Function function, const Job& job, const Contents& contents,
                          int threads) {
    const auto call = std::make_shared<DirectCall>(function, job, contents, threads);
    return {call->outputs(), [call](int64_t calls) { return call->time(calls); }};
  }

  DirectCall(Function function, Job job, const Contents& contents, int threads)
      : function_(function), job_(std::move(job)), threads_(threads) {
    const typename Library::Mode mode;
    for (size_t i = 0; i < contents.size(); ++i) inputs_.push_back(make(i, contents[i]));
    for (const auto& value : job_.step.arguments) arguments_.push_back(convert(value));
    if (job_.spends_target()) target_bytes_ = contents.front();
  }

 private:
  /// Fresh targets are made a few at a time, off the clock, so that they stay in the cache.
  static constexpr int64_t kMostTargets = 64;
  static constexpr int64_t kMostTargetBytes = 1 << 14;

  [[gnu::noinline]] static void keep(const Tensor& result, Tensors& kept) { kept = {result}; }
  [[gnu::noinline]] static void keep(const Tensors& results, Tensors& kept) { kept = results; }
  [[gnu::noinline]] static void keep(const std::tuple<Tensor, Tensor>& pair, Tensors& kept) {
    kept = {std::get<0>(pair), std::get<1>(pair)};
  }
  [[gnu::noinline]] static void keep(const Library::Scalar& number, Tensors& kept) {
    kept = {Library::empty({}, {}, DType::kComplex128).fill_(number)};
  }

  Tensor make(size_t position, const std::vector<std::byte>& bytes) const {
    const Input& input = job_.inputs[position];
    Tensor tensor = Library::empty(input.sizes, input.strides, input.dtype);
    std::ranges::copy(bytes, static_cast<std::byte*>(tensor.data_ptr()));
    if (input.flip == Input::Flip::kNone) return tensor;
    return input.flip == Input::Flip::kConj ? tensor.conj() : imag(tensor.conj());
  }

  Argument<Library> convert(const stridecheck::Value& value) {
    using namespace stridecheck;
    Argument<Library> made;
    const auto add_index =
        Overloaded{[&](const Slice& slice) { made.subscript.push_back(Library::convert(slice)); },
                   [&](Ref ref) { made.subscript.emplace_back(inputs_[ref.step]); },
                   [](const auto&) {
                     throw std::logic_error("only slices and tensors are timed as indices");
                   }};
    std::visit(
        Overloaded{[&](None) { made.is_none = true; },
                   [&](Ref ref) { made.optional_tensor = *(made.tensor = &inputs_[ref.step]); },
                   [&](const Refs& refs) {
                     for (const Ref ref : refs) made.tensors.push_back(inputs_[ref.step]);
                   },
                   [&](bool flag) { made.integer = flag; },
                   [&](int64_t integer) { made.integer = integer; },
                   [&](double floating) { made.floating = floating; },
                   [&](const Number& number) { made.number = Library::convert(number); },
                   [&](const Ints& ints) { made.ints = ints; },
                   [&](const std::string& text) { made.text = text; },
                   [&](DType dtype) { made.dtype = Library::convert(dtype); },
                   [&](MemoryFormat format) { made.format = Library::convert(format); },
                   [&](const Subscript& subscript) {
                     for (const Index& index : subscript) std::visit(add_index, index);
                   },
                   [&](const Data& data) {
                     for (const Number& item : data.items)
                       made.literal.push_back(std::get<double>(item));
                   }},
        value);
    return made;
  }

  std::vector<Output> outputs() {
    const typename Library::Mode mode;
    Library::seed();
    Tensors results;
    function_(arguments_.data(), &results);
    if (const auto target = target_of(job_.step)) results = {inputs_[target->step]};
    std::vector<Output> all;
    for (const Tensor& result : results) {
      const Tensor plain = result.resolve_conj().resolve_neg();
      all.push_back({Library::dtype_of(plain),
                     plain.sizes().vec(),
                     plain.strides().vec(),
                     {std::make_shared<Tensor>(plain), plain.data_ptr()}});
    }
    return all;
  }

  double time(int64_t calls) {
    const typename Library::Mode mode;
    if (!job_.spends_target()) {
      return seconds_of(threads_, [&] {
        for (int64_t call = 0; call < calls; ++call) function_(arguments_.data(), nullptr);
      });
    }
    const int64_t at_once =
        std::clamp<int64_t>(kMostTargetBytes / (std::ssize(target_bytes_) + 1), 1, kMostTargets);
    double seconds = 0;
    for (; calls > 0; calls -= at_once) {
      Tensors targets(std::min(calls, at_once));
      for (Tensor& target : targets) target = make(0, target_bytes_);
      seconds += seconds_of(threads_, [&] {
        for (Tensor& target : targets) {
          arguments_.front().tensor = &target;
          function_(arguments_.data(), nullptr);
        }
      });
    }
    return seconds;
  }

  Function function_;
  Job job_;
  int threads_;
  Tensors inputs_;
  std::vector<Argument<Library>> arguments_;
  std::vector<std::byte> target_bytes_;
};

/// The table's rows as functions. `Library::call<CppCall>` takes the arguments and makes the call.
template <class Library>
struct DirectCalls {
  using Call = DirectCall<Library>;

  std::vector<typename Call::Function> by_op;

  template <class CppCall, class... Types>
  static void run(const Argument<Library>* arguments, Call::Tensors* kept) {
    [&]<size_t... Position>(std::index_sequence<Position...>) {
      const auto invoke = [&]() -> decltype(auto) {
        return Library::template call<CppCall>(
            arguments[Position].get(std::type_identity<Types>{})...);
      };
      if constexpr (std::is_void_v<decltype(invoke())>) {
        invoke();
      } else {
        Call::finish(invoke(), kept);
      }
    }(std::index_sequence_for<Types...>{});
  }

  template <class CppCall, class... Types>
  void add(CppCall /*call*/, std::string_view /*overload*/, const stridecheck::Traits& /*traits*/,
           const stridecheck::table::Typed<Types>&... /*params*/) {
    append(&run<CppCall, Types...>);
  }
  [[gnu::noinline]] void append(Call::Function function) { by_op.push_back(function); }
};

}  // namespace bench
