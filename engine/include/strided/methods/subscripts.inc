// Members of Tensor for Python's subscripts; see strided/tensor_index.hpp.

/// Python's `x[i, a:b, None, ...]`, written `x.index({i, Slice(a, b), None, Ellipsis})`: a view.
/// With tensors or bools among the indices it is a copy of the elements that they pick. Those
/// broadcast together, and their shape replaces their dimensions, or leads if these are apart.
Tensor index(ArrayRef<indexing::TensorIndex> indices) const;
/// Python's `x[indices] = value`. Where tensors pick the elements, `value` must have this tensor's
/// dtype, and of several values for one element the last in row-major order stays.
const Tensor& index_put_(ArrayRef<indexing::TensorIndex> indices, const Tensor& value) const;
const Tensor& index_put_(ArrayRef<indexing::TensorIndex> indices, const Scalar& value) const;
/// `select(0, index)`.
Tensor operator[](int64_t index) const { return select(0, index); }
/// The same, for an integer tensor of rank 0: `x[x.argmax()]`. Throws IndexError for any other.
Tensor operator[](const Tensor& index) const;
