// Members of Tensor that share its storage and copy nothing, unless their comment says so.

/// The same elements in a new shape, of which one size may be -1. Throws if no strides fit.
Tensor view(IntArrayRef size) const;
/// The same bytes as another dtype. If the element size differs, the last dimension is rescaled.
Tensor view(ScalarType dtype) const;
/// `view(other.sizes())`.
Tensor view_as(const Tensor& other) const;
/// As `view` where that succeeds; otherwise a contiguous copy.
Tensor reshape(IntArrayRef shape) const;
Tensor reshape_as(const Tensor& other) const;
/// Merges the dimensions from `start_dim` to `end_dim`, copying as `reshape` does.
Tensor flatten(int64_t start_dim = 0, int64_t end_dim = -1) const;
/// One dimension, contiguous; a copy unless this tensor is contiguous.
Tensor ravel() const;
/// Splits `dim` into `sizes`, of which one may be -1.
Tensor unflatten(int64_t dim, IntArrayRef sizes) const;

/// Dimension i of the result is dimension `dims[i]` of this tensor.
Tensor permute(IntArrayRef dims) const;
/// Swaps two dimensions.
Tensor transpose(int64_t dim0, int64_t dim1) const;
Tensor swapaxes(int64_t axis0, int64_t axis1) const { return transpose(axis0, axis1); }
Tensor swapdims(int64_t dim0, int64_t dim1) const { return transpose(dim0, dim1); }
/// Moves each `source` dimension to its `destination`; the others keep their order.
Tensor movedim(IntArrayRef source, IntArrayRef destination) const;
Tensor moveaxis(IntArrayRef source, IntArrayRef destination) const {
  return movedim(source, destination);
}
/// The transpose of a tensor of rank 2 or less.
Tensor t() const;
/// Python's `.T`: all dimensions reversed.
Tensor numpy_T() const;
/// The last two dimensions swapped; `mH`, `adjoint` and `matrix_H` (Python's `.H`) also conjugate.
Tensor mT() const;
Tensor mH() const;
Tensor adjoint() const;
Tensor matrix_H() const;

/// Without the dimensions of size 1: all of them, or those among the ones named.
Tensor squeeze() const;
Tensor squeeze(int64_t dim) const;
Tensor squeeze(IntArrayRef dim) const;
/// With a new dimension of size 1, which is dimension `dim` of the result.
Tensor unsqueeze(int64_t dim) const;
/// Repeats size-1 and new leading dimensions with stride 0. A size of -1 keeps a dimension.
Tensor expand(IntArrayRef size) const;
Tensor expand_as(const Tensor& other) const { return expand(other.sizes()); }
Tensor broadcast_to(IntArrayRef size) const { return expand(size); }

/// The `length` positions from `start` along `dim`. Unlike `slice`, throws if they are not there.
Tensor narrow(int64_t dim, int64_t start, int64_t length) const;
/// Position `index` along `dim`, which is dropped. A negative one counts from the end.
Tensor select(int64_t dim, int64_t index) const;
/// Python's `start:end:step` along `dim`: bounds are clamped, and `step` is positive.
Tensor slice(int64_t dim = 0, std::optional<int64_t> start = std::nullopt,
             std::optional<int64_t> end = std::nullopt, int64_t step = 1) const;
/// Drops `dim1` and `dim2` and appends their diagonal, `offset` above the main one.
Tensor diagonal(int64_t offset = 0, int64_t dim1 = 0, int64_t dim2 = 1) const;
/// Every `step`th window of `size` along `dimension`; a new last dimension runs along a window.
Tensor unfold(int64_t dimension, int64_t size, int64_t step) const;
/// Any layout that lies within the storage. The offset is this tensor's unless given.
Tensor as_strided(IntArrayRef size, IntArrayRef stride,
                  std::optional<int64_t> storage_offset = std::nullopt) const;

/// Pieces of `split_size` along `dim`, of which the last may be shorter; or of the sizes listed.
std::vector<Tensor> split(int64_t split_size, int64_t dim = 0) const;
std::vector<Tensor> split(IntArrayRef split_size, int64_t dim = 0) const {
  return split_with_sizes(split_size, dim);
}
std::vector<Tensor> split_with_sizes(IntArrayRef split_sizes, int64_t dim = 0) const;
/// At most `chunks` pieces of one size, of which the last may be shorter.
std::vector<Tensor> chunk(int64_t chunks, int64_t dim = 0) const;
/// Exactly `sections` pieces whose sizes differ by at most 1, or the pieces between `indices`.
std::vector<Tensor> tensor_split(int64_t sections, int64_t dim = 0) const;
std::vector<Tensor> tensor_split(IntArrayRef indices, int64_t dim = 0) const;
/// `tensor_split` along dimension 1 (0 at rank 1), 0 and 2; `sections` must divide the size.
std::vector<Tensor> hsplit(int64_t sections) const;
std::vector<Tensor> hsplit(IntArrayRef indices) const;
std::vector<Tensor> vsplit(int64_t sections) const;
std::vector<Tensor> vsplit(IntArrayRef indices) const;
std::vector<Tensor> dsplit(int64_t sections) const;
std::vector<Tensor> dsplit(IntArrayRef indices) const;
/// `select(dim, i)` for every i.
std::vector<Tensor> unbind(int64_t dim = 0) const;

/// A new tensor with the same layout, which in-place layout ops on this one do not reach.
Tensor alias() const;
Tensor detach() const;
/// This tensor itself. Throws for bool.
Tensor positive() const;
/// The conjugate, by flipping the conj bit. A real tensor is returned itself.
Tensor conj() const;

// These change this tensor's layout in place, as their namesakes without the underscore would.
const Tensor& t_() const;
const Tensor& transpose_(int64_t dim0, int64_t dim1) const;
const Tensor& swapaxes_(int64_t axis0, int64_t axis1) const { return transpose_(axis0, axis1); }
const Tensor& swapdims_(int64_t dim0, int64_t dim1) const { return transpose_(dim0, dim1); }
const Tensor& squeeze_() const;
const Tensor& squeeze_(int64_t dim) const;
const Tensor& squeeze_(IntArrayRef dim) const;
const Tensor& unsqueeze_(int64_t dim) const;
const Tensor& as_strided_(IntArrayRef size, IntArrayRef stride,
                          std::optional<int64_t> storage_offset = std::nullopt) const;
/// There is no autograd to detach from, so this only throws, as PyTorch does, if `is_view()`.
const Tensor& detach_() const;
/// Becomes dense in `size`, growing the storage with uninitialised elements if it must. With the
/// present size and no format, the strides stay.
const Tensor& resize_(IntArrayRef size,
                      std::optional<MemoryFormat> memory_format = std::nullopt) const;
const Tensor& resize_as_(const Tensor& the_template,
                         std::optional<MemoryFormat> memory_format = std::nullopt) const;
/// Takes the storage and layout of `source`, or with no argument a new empty storage.
const Tensor& set_(const Tensor& source) const;
const Tensor& set_() const;
