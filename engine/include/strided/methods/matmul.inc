// Members of Tensor that multiply matrices, on any strides. Each result is a new contiguous tensor.
// Both operands are of one dtype other than bool. Integers wrap; float16 and bfloat16 are added up
// in float32. Floats go through the build's CBLAS, if any, which has a thread count of its own.

/// Python's `@`. The last two dims are the matrices, and those before them broadcast. A vector is a
/// row on the left and a column on the right, and that dim is dropped from the result.
Tensor matmul(const Tensor& other) const;
/// (n, k) by (k, m).
Tensor mm(const Tensor& mat2) const;
/// (b, n, k) by (b, k, m). Nothing broadcasts.
Tensor bmm(const Tensor& mat2) const;
/// Each element of this vector times each of `vec2`. As in `mul`, their dtypes may differ.
Tensor outer(const Tensor& vec2) const;
