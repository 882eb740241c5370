// Members of Tensor for Python's subscripts; see strided/tensor_index.hpp.

/// Python's `x[i, a:b, None, ...]`, written `x.index({i, Slice(a, b), None, Ellipsis})`: a view.
Tensor index(ArrayRef<indexing::TensorIndex> indices) const;
/// Python's `x[indices] = value`.
const Tensor& index_put_(ArrayRef<indexing::TensorIndex> indices, const Tensor& value) const;
const Tensor& index_put_(ArrayRef<indexing::TensorIndex> indices, const Scalar& value) const;
/// `select(0, index)`.
Tensor operator[](int64_t index) const { return select(0, index); }
