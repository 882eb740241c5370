// Members of Tensor that read or write the elements that other tensors pick.
//
// Results are new and contiguous unless stated. A write checks every position and reads every
// input before it changes anything; of several values for one element, the last in row-major order
// stays, and sums are made in that order. A name without the `_` does the same to a copy.

/// The slices along `dim` at the positions in the vector `index`, which are not negative.
Tensor index_select(int64_t dim, const Tensor& index) const;
/// Slice `index[i]` along `dim` gains `alpha` times slice `i` of `source`.
const Tensor& index_add_(int64_t dim, const Tensor& index, const Tensor& source,
                         const Scalar& alpha = 1) const;
Tensor index_add(int64_t dim, const Tensor& index, const Tensor& source,
                 const Scalar& alpha = 1) const;
/// Slice `index[i]` along `dim` becomes slice `i` of `source`.
const Tensor& index_copy_(int64_t dim, const Tensor& index, const Tensor& source) const;
Tensor index_copy(int64_t dim, const Tensor& index, const Tensor& source) const;
/// Fills the slices at `index`, which may count from the end. The copy is laid out as by `clone`.
const Tensor& index_fill_(int64_t dim, const Tensor& index, const Scalar& value) const;
const Tensor& index_fill_(int64_t dim, const Tensor& index, const Tensor& value) const;
Tensor index_fill(int64_t dim, const Tensor& index, const Scalar& value) const;
Tensor index_fill(int64_t dim, const Tensor& index, const Tensor& value) const;

/// `x[indices] = values`, or with `accumulate` a sum in which repeated positions all count. An
/// undefined tensor stands for `:`. The copy is laid out as by `clone`.
const Tensor& index_put_(TensorList indices, const Tensor& values, bool accumulate) const;
Tensor index_put(TensorList indices, const Tensor& values, bool accumulate = false) const;

/// For `dim` 0, `result[i][j] = x[index[i][j]][j]`. Positions are not negative, and along the other
/// dims `index` may be the shorter. `sparse_grad` has no effect.
Tensor gather(int64_t dim, const Tensor& index, bool sparse_grad = false) const;
/// For `dim` 0, `x[index[i][j]][j] = src[i][j]`. `src` may be larger than `index`.
const Tensor& scatter_(int64_t dim, const Tensor& index, const Tensor& src) const;
const Tensor& scatter_(int64_t dim, const Tensor& index, const Scalar& value) const;
Tensor scatter(int64_t dim, const Tensor& index, const Tensor& src) const;
Tensor scatter(int64_t dim, const Tensor& index, const Scalar& value) const;
/// The same with `+=`. Float16 and bfloat16 are summed as float32.
const Tensor& scatter_add_(int64_t dim, const Tensor& index, const Tensor& src) const;
Tensor scatter_add(int64_t dim, const Tensor& index, const Tensor& src) const;

/// The elements at row-major positions, which may count from the end, in the shape of `index`.
Tensor take(const Tensor& index) const;

/// Writes `value` wherever the bool `mask`, broadcast, is true. The copy may be broadcast too.
const Tensor& masked_fill_(const Tensor& mask, const Scalar& value) const;
const Tensor& masked_fill_(const Tensor& mask, const Tensor& value) const;
Tensor masked_fill(const Tensor& mask, const Scalar& value) const;
Tensor masked_fill(const Tensor& mask, const Tensor& value) const;
/// A vector of the elements where the bool `mask` is true, the two broadcast together.
Tensor masked_select(const Tensor& mask) const;
/// A row of coordinates for each element that is not 0, in row-major order. It is column-major.
Tensor nonzero() const;
/// Python's `nonzero(as_tuple=True)`: the columns of `nonzero`. Rank 0 counts as one element.
std::vector<Tensor> nonzero_numpy() const;
