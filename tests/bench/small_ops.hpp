#pragma once

#include "tests/bench/both_libraries.hpp"

// Calls whose time is all overhead: views, and ops on 64 elements.
namespace bench {

/// `call` gets a float32 tensor of shape (2, 1, 4, 8).
template <class Call>
void add_small(const char* group, const char* name, Call call) {
  compare({group, name}, [=](auto library) {
    return [call, x = library.random({2, 1, 4, 8})] { return call(x); };
  });
}

inline void add_views() {
  const auto add = [](const char* name, auto call) { add_small("views", name, call); };
  add("view", [](const auto& x) { return x.view({8, -1}); });
  add("reshape", [](const auto& x) { return x.reshape({4, 16}); });
  add("flatten", [](const auto& x) { return x.flatten(1); });
  add("unflatten", [](const auto& x) { return x.unflatten(3, {2, 4}); });
  add("permute", [](const auto& x) { return x.permute({3, 0, 2, 1}); });
  add("transpose", [](const auto& x) { return x.transpose(0, 2); });
  add("movedim", [](const auto& x) { return x.movedim(0, 2); });
  add("squeeze", [](const auto& x) { return x.squeeze(1); });
  add("unsqueeze", [](const auto& x) { return x.unsqueeze(2); });
  add("expand", [](const auto& x) { return x.expand({2, 5, 4, 8}); });
  add("narrow", [](const auto& x) { return x.narrow(3, 2, 4); });
  add("select", [](const auto& x) { return x.select(2, 1); });
  add("slice", [](const auto& x) { return x.slice(3, 1, 7, 2); });
  add("diagonal", [](const auto& x) { return x.diagonal(0, 2, 3); });
  add("unfold", [](const auto& x) { return x.unfold(3, 3, 2); });
  add("as_strided", [](const auto& x) { return x.as_strided({4, 4}, {8, 2}); });
  add("detach", [](const auto& x) { return x.detach(); });
  add("split", [](const auto& x) { return x.split(2, 3); });
  add("chunk", [](const auto& x) { return x.chunk(2, 2); });
  add("unbind", [](const auto& x) { return x.unbind(2); });
}

inline void add_small_copies() {
  const auto add = [](const char* name, auto call) { add_small("small_copies", name, call); };
  add("clone", [](const auto& x) { return x.clone(); });
  add("transpose_contiguous", [](const auto& x) { return x.transpose(2, 3).contiguous(); });
  add("fill_", [](const auto& x) { return x.fill_(2.5); });
  compare({"small_copies", "to_float64"}, [](auto library) {
    return [x = library.random({8, 8}), dtype = library.dtype(strided::kDouble)] {
      return x.to(dtype);
    };
  });
  compare({"small_copies", "copy_"}, [](auto library) {
    return [x = library.random({8, 8}).t(), to = library.empty({8, 8})] { return to.copy_(x); };
  });
}

}  // namespace bench
