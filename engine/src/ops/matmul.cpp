#include "strided/ops/matmul.hpp"

#include <algorithm>
#include <array>

#include "kernels/matmul.hpp"
#include "layout/arithmetic.hpp"
#include "layout/broadcast.hpp"
#include "layout/extent.hpp"
#include "ops/reducing.hpp"
#include "strided/ops/elementwise.hpp"

namespace strided {
namespace {

/// LibTorch multiplies a batch of smaller matrices than this by a kernel with its own messages.
constexpr int64_t kSmallBatchedProduct = 400;

/// The C++ name of the element type, which one of LibTorch's messages uses.
const char* cpp_name(ScalarType dtype) {
  constexpr std::array kNames{
      "bool",  "unsigned char", "signed char",         "short int",
      "int",   "long int",      "c10::Half",           "c10::BFloat16",
      "float", "double",        "c10::complex<float>", "c10::complex<double>"};
  return kNames[static_cast<size_t>(dtype)];
}

IntArrayRef all_but_last(IntArrayRef items, size_t count) {
  return items.slice(0, items.size() - std::min(count, items.size()));
}

/// The two operands as batches of matrices, in which a vector is a row or a column.
struct Operands {
  Operands(const Tensor& left, const Tensor& right)
      : left(left),
        right(right),
        shape{left.dim() > 1 ? left.size(-2) : 1, left.size(-1),
              right.dim() > 1 ? right.size(-1) : 1},
        right_depth(right.size(right.dim() > 1 ? -2 : 0)),
        batch(broadcast_sizes(all_but_last(left.sizes(), 2), all_but_last(right.sizes(), 2))) {}

  const Tensor& left;
  const Tensor& right;
  kernels::ProductShape shape;
  int64_t right_depth;
  DimVector batch;

  DimVector result_sizes() const {
    DimVector sizes = batch;
    if (left.dim() > 1) sizes.push_back(shape.rows);
    if (right.dim() > 1) sizes.push_back(shape.columns);
    return sizes;
  }
};

/// The stride at which the rows of all the matrices follow each other, if there is one.
std::optional<int64_t> common_row_stride(const Layout& layout) {
  std::optional<int64_t> stride;
  int64_t rows = 1;
  for (int64_t d = layout.rank() - 2; d >= 0; --d) {
    if (layout.sizes[d] == 1) continue;
    if (!stride) stride = layout.strides[d];
    if (layout.strides[d] != *stride * rows) return std::nullopt;
    rows *= layout.sizes[d];
  }
  return stride.value_or(0);
}

/// The strides that read an operand as `batch` matrices. A vector gets a new dim at `vector_dim`.
DimVector matrix_strides(const Tensor& operand, DimVector batch, size_t vector_dim) {
  Layout layout = operand.geometry();
  if (layout.rank() == 1) {
    layout.sizes.insert_at(vector_dim, 1);
    layout.strides.insert_at(vector_dim, 0);
  }
  for (const int64_t d : {layout.rank() - 2, layout.rank() - 1}) batch.push_back(layout.sizes[d]);
  return broadcast_strides(layout, batch);
}

/// Unchecked. The result has the right operand's dtype, and `addend` broadcasts to it.
Tensor product(const Operands& operands, const Tensor* addend = nullptr) {
  const ScalarType dtype = operands.right.scalar_type();
  const DimVector sizes = operands.result_sizes();
  if (checked_numel(sizes) == 0 || operands.shape.depth == 0) {
    const Tensor result = allocate_contiguous(sizes, dtype);
    return addend ? result.copy_(*addend) : result.zero_();
  }
  Tensor result = allocate_contiguous(sizes, dtype);
  if (addend) copy_values(result, *addend);
  const Tensor left = plain_values(operands.left, dtype);
  const Tensor right = plain_values(operands.right, dtype);

  DimVector batch = operands.batch;
  kernels::ProductShape shape = operands.shape;
  DimVector left_strides;
  // One tall product is faster than many short ones.
  if (const auto stride = right.dim() <= 2 ? common_row_stride(left.geometry()) : std::nullopt) {
    batch = {};
    shape.rows = left.numel() / shape.depth;
    left_strides = {*stride, left.strides().back()};
  } else {
    left_strides = matrix_strides(left, batch, 0);
  }
  DimVector matrices = batch;
  matrices.push_back(shape.rows);
  matrices.push_back(shape.columns);
  kernels::multiply(batch, shape, elements_of(result, contiguous_strides(matrices)),
                    elements_of(left, left_strides),
                    elements_of(right, matrix_strides(right, batch, 1)), addend != nullptr);
  return result;
}

// LibTorch hands each pair of ranks to another op, and each of those has its own words.

void check_dot(const Tensor& left, const Tensor& right) {
  require(left.scalar_type() == right.scalar_type(),
          "dot : expected both vectors to have same dtype, but found {} and {}", left.scalar_type(),
          right.scalar_type());
  require(
      left.numel() == right.numel(),
      "inconsistent tensor size, expected tensor [{0}] and src [{1}] to have the same number of "
      "elements, but got {0} and {1} elements respectively",
      left.numel(), right.numel());
  require_kernel(left.scalar_type() != kBool, "dot", kBool);
}

/// `matrix` may be a batch, which counts as one tall matrix.
void check_matrix_by_vector(const Tensor& matrix, const Tensor& vector) {
  const int64_t rows = checked_numel(all_but_last(matrix.sizes(), 1));
  require(matrix.size(-1) == vector.numel(),
          "size mismatch, got input ({0}), mat ({0}x{1}), vec ({2})", rows, matrix.size(-1),
          vector.numel());
  require(matrix.scalar_type() == vector.scalar_type(),
          "addmv input tensors must have the same dtype, but got {0}, {1}, and {0}",
          vector.scalar_type(), matrix.scalar_type());
  require_kernel(matrix.scalar_type() != kBool || matrix.numel() == 0, "addmv_impl_cpu", kBool);
}

void require_same_depth(const Tensor& left, const Tensor& right) {
  require(
      left.size(-1) == right.size(0), "mat1 and mat2 shapes cannot be multiplied ({}x{} and {}x{})",
      checked_numel(all_but_last(left.sizes(), 1)), left.size(-1), right.size(0), right.size(1));
}

void check_matrix_dtypes(const Tensor& left, const Tensor& right) {
  require(left.scalar_type() == right.scalar_type(),
          "expected m1 and m2 to have the same dtype, but got: {} != {}",
          cpp_name(left.scalar_type()), cpp_name(right.scalar_type()));
  require_kernel(left.scalar_type() != kBool || left.numel() == 0 || right.numel() == 0,
                 "addmm_impl_cpu_", kBool);
}

void require_same_batch(int64_t count, int64_t depth, int64_t right_count, int64_t right_depth) {
  require(count == right_count && depth == right_depth,
          "Expected size for first two dimensions of batch2 tensor to be: [{}, {}] but got: [{}, "
          "{}].",
          count, depth, right_count, right_depth);
}

void check_batches(const Operands& operands) {
  const auto [rows, depth, columns] = operands.shape;
  const int64_t count = checked_numel(operands.batch);
  require_same_batch(count, depth, count, operands.right_depth);
  const int64_t work = saturating_product(saturating_product(rows, depth), columns);
  if (count == 0 || work == 0) return;
  if (work >= kSmallBatchedProduct) return check_matrix_dtypes(operands.left, operands.right);
  const ScalarType dtype = operands.left.scalar_type();
  require_kernel(dtype != kBool, "bmm", kBool);
  require(dtype == operands.right.scalar_type(), "expected scalar type {} but found {}", dtype,
          operands.right.scalar_type());
}

/// Whether LibTorch takes a batch for one tall matrix.
bool counts_as_matrix(const Tensor& batch) {
  return batch.numel() == 0 || common_row_stride(batch.geometry());
}

void require_some_dims(const Tensor& left, const Tensor& right, std::string_view op) {
  require(left.dim() > 0 && right.dim() > 0,
          "both arguments to {} need to be at least 1D, but they are {}D and {}D", op, left.dim(),
          right.dim());
}

/// Whether LibTorch adds the bias within the product, which has stricter checks than `add_`.
bool fuses_bias(const Tensor& input, const Tensor& bias) {
  const bool is_one_run = bias.dim() == 1 || bias.dim() - std::ranges::count(bias.sizes(), 1) == 1;
  return input.dim() == 2 || (is_one_run && bias.is_contiguous() && input.is_contiguous());
}

Tensor product_plus(const Tensor& left, const Tensor& right, const Tensor& addend) {
  const ScalarType dtype = right.scalar_type();
  for (const auto& [name, operand] : {std::pair("self", &addend), std::pair("mat1", &left)}) {
    require(operand->scalar_type() == dtype,
            "{} and mat2 must have the same dtype, but got {} and {}", name, operand->scalar_type(),
            dtype);
  }
  require(right.dim() == 2, "mat2 must be a matrix, got {}-D tensor", right.dim());
  require_same_depth(left, right);
  const Layout result = expanded(addend.geometry(), {left.size(0), right.size(1)}, dtype);
  check_matrix_dtypes(left, right);
  require(dtype != kBool || checked_numel(result.sizes) == 0,
          "result type Long can't be cast to the desired output type Bool");
  return product(Operands(left, right), &addend);
}

}  // namespace

Tensor Tensor::matmul(const Tensor& other) const {
  require_some_dims(*this, other, "matmul");
  const Operands operands(*this, other);
  if (dim() == 1 && other.dim() == 1) {
    // LibTorch swaps the two if only the second has the conj bit, and its messages show that.
    const bool swaps = is_complex() && !is_conj() && other.is_conj();
    swaps ? check_dot(other, *this) : check_dot(*this, other);
    // As in PyTorch, this result has the conj bit too, and is no view.
    if (is_conj() && other.is_conj()) return conj().matmul(other.conj()).conj().detach();
  } else if (other.dim() == 1 && counts_as_matrix(*this)) {
    check_matrix_by_vector(*this, other);
  } else if (other.dim() == 2 && counts_as_matrix(*this)) {
    require_same_depth(*this, other);
    check_matrix_dtypes(*this, other);
  } else if (dim() == 1 && counts_as_matrix(other.mT())) {
    check_matrix_by_vector(other.mT(), *this);
  } else {
    check_batches(operands);
  }
  return product(operands);
}

Tensor Tensor::mm(const Tensor& mat2) const {
  require(dim() == 2, "self must be a matrix");
  require(mat2.dim() == 2, "mat2 must be a matrix");
  return matmul(mat2);
}

Tensor Tensor::bmm(const Tensor& mat2) const {
  require(dim() == 3, "batch1 must be a 3D tensor");
  require(mat2.dim() == 3, "batch2 must be a 3D tensor");
  require_same_batch(size(0), size(2), mat2.size(0), mat2.size(1));
  return matmul(mat2);
}

Tensor Tensor::outer(const Tensor& vec2) const {
  require(dim() == 1, "outer: Expected 1-D argument self, but got {}-D", dim());
  require(vec2.dim() == 1, "outer: Expected 1-D argument vec2, but got {}-D", vec2.dim());
  return reshape({size(0), 1}) * vec2;
}

Tensor linear(const Tensor& input, const Tensor& weight, const std::optional<Tensor>& bias) {
  require_some_dims(input, weight, "linear");
  const Tensor right = weight.t();
  if (!bias || !bias->defined()) return input.matmul(right);
  if (!fuses_bias(input, *bias)) return input.matmul(right).add_(*bias);
  if (input.dim() == 2) return product_plus(input, right, *bias);

  DimVector sizes(input.sizes());
  const Tensor rows = input.view({checked_numel(all_but_last(sizes, 1)), sizes.back()});
  const Tensor result = product_plus(rows, right, *bias);
  sizes.back() = result.size(1);
  return result.view(sizes);
}

}  // namespace strided
