// Members of Tensor that reduce, scan or order its elements. Each result is a new tensor, and is
// contiguous unless its comment says otherwise. A reduction drops the dims that it reduces, or with
// `keepdim` leaves them at size 1. A `dtype` converts the elements first.

/// No dims, or an empty list, means all. Integers and bools give int64, and wrap. Floats are added
/// pairwise in double (16-bit ones in float32), in an order that does not depend on the number of
/// threads.
Tensor sum(std::optional<ScalarType> dtype = std::nullopt) const;
Tensor sum(OptionalIntArrayRef dim, bool keepdim = false,
           std::optional<ScalarType> dtype = std::nullopt) const;
/// As `sum`, for floats and complex numbers only. The mean of nothing is NaN.
Tensor mean(std::optional<ScalarType> dtype = std::nullopt) const;
Tensor mean(OptionalIntArrayRef dim, bool keepdim = false,
            std::optional<ScalarType> dtype = std::nullopt) const;
/// Integers and bools give int64, and wrap. Floats are multiplied in double.
Tensor prod(std::optional<ScalarType> dtype = std::nullopt) const;
Tensor prod(int64_t dim, bool keepdim = false,
            std::optional<ScalarType> dtype = std::nullopt) const;

/// The largest or smallest element, or NaN if there is one. An empty list of dims means all.
/// Throws if there is no element to choose from, and for complex numbers.
Tensor amax(IntArrayRef dim = {}, bool keepdim = false) const;
Tensor amin(IntArrayRef dim = {}, bool keepdim = false) const;
Tensor max() const;
Tensor min() const;
/// The same along one dim, and the index of the first such element.
std::tuple<Tensor, Tensor> max(int64_t dim, bool keepdim = false) const;
std::tuple<Tensor, Tensor> min(int64_t dim, bool keepdim = false) const;
/// ATen's other names for `maximum` and `minimum`.
Tensor max(const Tensor& other) const;
Tensor min(const Tensor& other) const;
/// That index alone. Without a dim, it counts all elements in row-major order.
Tensor argmax(std::optional<int64_t> dim = std::nullopt, bool keepdim = false) const;
Tensor argmin(std::optional<int64_t> dim = std::nullopt, bool keepdim = false) const;

/// Whether any or all elements are not zero: as bool, or as uint8 for a uint8 tensor. No dims means
/// all, but an empty list means none.
Tensor any() const;
Tensor any(int64_t dim, bool keepdim = false) const;
Tensor any(OptionalIntArrayRef dim, bool keepdim = false) const;
Tensor all() const;
Tensor all(int64_t dim, bool keepdim = false) const;
Tensor all(OptionalIntArrayRef dim, bool keepdim = false) const;

/// The running sum. Integers and bools give int64.
Tensor cumsum(int64_t dim, std::optional<ScalarType> dtype = std::nullopt) const;
/// `exp(x) / sum(exp(x))`, for floats. A line with a NaN or +inf, or with only -inf, is all NaN.
Tensor softmax(int64_t dim, std::optional<ScalarType> dtype = std::nullopt) const;

/// The sorted values and the index that each came from, laid out as by `clone`. NaN is the largest
/// value. Equal elements keep their order, whatever `stable` says.
std::tuple<Tensor, Tensor> sort(int64_t dim = -1, bool descending = false) const;
std::tuple<Tensor, Tensor> sort(std::optional<bool> stable, int64_t dim = -1,
                                bool descending = false) const;
Tensor argsort(int64_t dim = -1, bool descending = false) const;
// A template, so that `argsort(0)` is not ambiguous.
Tensor argsort(std::same_as<bool> auto /*stable*/, int64_t dim = -1,
               bool descending = false) const {
  return argsort(dim, descending);
}
/// The first `k` values and indices of `sort(dim, largest)`, in order whatever `sorted` says.
std::tuple<Tensor, Tensor> topk(int64_t k, int64_t dim = -1, bool largest = true,
                                bool sorted = true) const;

/// Whether the shapes are the same and the elements equal in their common dtype. NaN equals
/// nothing.
bool equal(const Tensor& other) const;
/// Where the two, of one dtype, are equal or at most `atol + rtol * abs(other)` apart. They
/// broadcast, and the result is laid out as that of `eq`.
Tensor isclose(const Tensor& other, double rtol = 1e-5, double atol = 1e-8,
               bool equal_nan = false) const;
/// Whether they are so everywhere.
bool allclose(const Tensor& other, double rtol = 1e-5, double atol = 1e-8,
              bool equal_nan = false) const;
