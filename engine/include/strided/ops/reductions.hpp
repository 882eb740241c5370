#pragma once

#include <concepts>
#include <optional>
#include <tuple>

#include "strided/tensor.hpp"

// ATen's function forms of the members in strided/methods/reductions.inc.
namespace strided {

inline Tensor sum(const Tensor& self, std::optional<ScalarType> dtype = std::nullopt) {
  return self.sum(dtype);
}
inline Tensor sum(const Tensor& self, OptionalIntArrayRef dim, bool keepdim = false,
                  std::optional<ScalarType> dtype = std::nullopt) {
  return self.sum(dim, keepdim, dtype);
}
inline Tensor mean(const Tensor& self, std::optional<ScalarType> dtype = std::nullopt) {
  return self.mean(dtype);
}
inline Tensor mean(const Tensor& self, OptionalIntArrayRef dim, bool keepdim = false,
                   std::optional<ScalarType> dtype = std::nullopt) {
  return self.mean(dim, keepdim, dtype);
}
inline Tensor prod(const Tensor& self, std::optional<ScalarType> dtype = std::nullopt) {
  return self.prod(dtype);
}
inline Tensor prod(const Tensor& self, int64_t dim, bool keepdim = false,
                   std::optional<ScalarType> dtype = std::nullopt) {
  return self.prod(dim, keepdim, dtype);
}
inline Tensor amax(const Tensor& self, IntArrayRef dim = {}, bool keepdim = false) {
  return self.amax(dim, keepdim);
}
inline Tensor amin(const Tensor& self, IntArrayRef dim = {}, bool keepdim = false) {
  return self.amin(dim, keepdim);
}
inline Tensor max(const Tensor& self) { return self.max(); }
inline Tensor min(const Tensor& self) { return self.min(); }
inline std::tuple<Tensor, Tensor> max(const Tensor& self, int64_t dim, bool keepdim = false) {
  return self.max(dim, keepdim);
}
inline std::tuple<Tensor, Tensor> min(const Tensor& self, int64_t dim, bool keepdim = false) {
  return self.min(dim, keepdim);
}
inline Tensor max(const Tensor& self, const Tensor& other) { return self.max(other); }
inline Tensor min(const Tensor& self, const Tensor& other) { return self.min(other); }
inline Tensor argmax(const Tensor& self, std::optional<int64_t> dim = std::nullopt,
                     bool keepdim = false) {
  return self.argmax(dim, keepdim);
}
inline Tensor argmin(const Tensor& self, std::optional<int64_t> dim = std::nullopt,
                     bool keepdim = false) {
  return self.argmin(dim, keepdim);
}
inline Tensor any(const Tensor& self) { return self.any(); }
inline Tensor any(const Tensor& self, int64_t dim, bool keepdim = false) {
  return self.any(dim, keepdim);
}
inline Tensor any(const Tensor& self, OptionalIntArrayRef dim, bool keepdim = false) {
  return self.any(dim, keepdim);
}
inline Tensor all(const Tensor& self) { return self.all(); }
inline Tensor all(const Tensor& self, int64_t dim, bool keepdim = false) {
  return self.all(dim, keepdim);
}
inline Tensor all(const Tensor& self, OptionalIntArrayRef dim, bool keepdim = false) {
  return self.all(dim, keepdim);
}
inline Tensor cumsum(const Tensor& self, int64_t dim,
                     std::optional<ScalarType> dtype = std::nullopt) {
  return self.cumsum(dim, dtype);
}
inline Tensor softmax(const Tensor& self, int64_t dim,
                      std::optional<ScalarType> dtype = std::nullopt) {
  return self.softmax(dim, dtype);
}
inline std::tuple<Tensor, Tensor> sort(const Tensor& self, int64_t dim = -1,
                                       bool descending = false) {
  return self.sort(dim, descending);
}
inline std::tuple<Tensor, Tensor> sort(const Tensor& self, std::optional<bool> stable,
                                       int64_t dim = -1, bool descending = false) {
  return self.sort(stable, dim, descending);
}
inline Tensor argsort(const Tensor& self, int64_t dim = -1, bool descending = false) {
  return self.argsort(dim, descending);
}
inline Tensor argsort(const Tensor& self, std::same_as<bool> auto stable, int64_t dim = -1,
                      bool descending = false) {
  return self.argsort(stable, dim, descending);
}
inline std::tuple<Tensor, Tensor> topk(const Tensor& self, int64_t k, int64_t dim = -1,
                                       bool largest = true, bool sorted = true) {
  return self.topk(k, dim, largest, sorted);
}
inline bool equal(const Tensor& self, const Tensor& other) { return self.equal(other); }
inline Tensor isclose(const Tensor& self, const Tensor& other, double rtol = 1e-5,
                      double atol = 1e-8, bool equal_nan = false) {
  return self.isclose(other, rtol, atol, equal_nan);
}
inline bool allclose(const Tensor& self, const Tensor& other, double rtol = 1e-5,
                     double atol = 1e-8, bool equal_nan = false) {
  return self.allclose(other, rtol, atol, equal_nan);
}

}  // namespace strided
