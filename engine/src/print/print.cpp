#include "strided/print.hpp"

#include <algorithm>
#include <ostream>
#include <vector>

#include "core/convert.hpp"
#include "core/require.hpp"
#include "layout/arithmetic.hpp"
#include "print/number_style.hpp"

namespace strided {
namespace {

// The defaults of torch.set_printoptions.
constexpr int64_t kSummaryThreshold = 1000;
constexpr int64_t kEdgeItems = 3;
constexpr int64_t kLineWidth = 80;

constexpr int64_t kMostShown = int64_t{1} << 22;
constexpr int64_t kHighestRank = 1000;
constexpr std::string_view kPrefix = "tensor(";

/// One dimension, as far as it is shown.
struct Axis {
  int64_t shown;
  int64_t skipped;
  int64_t stride;

  bool has_gap_before(int64_t position) const { return skipped > 0 && position == kEdgeItems; }
  int64_t distance_to(int64_t position) const {
    return (position < kEdgeItems ? position : position + skipped) * stride;
  }
};

std::vector<Axis> shown_axes(const Layout& layout) {
  require(layout.rank() <= kHighestRank, "cannot print a tensor of rank {}: the limit is {}",
          layout.rank(), kHighestRank);
  const bool summarise = layout.numel() > kSummaryThreshold;
  std::vector<Axis> axes;
  int64_t count = 1;
  for (int64_t dim = 0; dim < layout.rank(); ++dim) {
    const int64_t size = layout.sizes[dim];
    const int64_t shown = summarise ? std::min(size, 2 * kEdgeItems) : size;
    axes.push_back({shown, size - shown, layout.strides[dim]});
    count = saturating_product(count, shown);
  }
  require(count <= kMostShown,
          "cannot print a tensor of shape {}: its summary has {} elements, and the limit is {}",
          layout.sizes, count, kMostShown);
  return axes;
}

void append_offsets(std::span<const Axis> axes, int64_t offset, std::vector<int64_t>& offsets) {
  if (axes.empty()) {
    offsets.push_back(offset);
    return;
  }
  for (int64_t position = 0; position < axes.front().shown; ++position) {
    append_offsets(axes.subspan(1), offset + axes.front().distance_to(position), offsets);
  }
}

/// The elements shown, in order, with the conj and neg bits applied.
struct Elements {
  std::vector<int64_t> integers;
  std::vector<double> real;
  std::vector<double> imaginary;

  Elements(const Tensor& tensor, std::span<const Axis> axes) {
    std::vector<int64_t> offsets;
    append_offsets(axes, tensor.storage_offset(), offsets);
    const auto* bytes = static_cast<const std::byte*>(tensor.storage().data());
    const Encoding encoding = tensor.encoding();
    dispatch(encoding.dtype, [&]<class T>(std::type_identity<T>) {
      for (const int64_t offset : offsets) {
        append(load_element<T>(bytes + offset * sizeof(T)), encoding);
      }
    });
  }

  template <class T>
  void append(T value, Encoding encoding) {
    if constexpr (std::is_integral_v<T>) {
      integers.push_back(encoding.neg ? static_cast<T>(0 - static_cast<uint64_t>(value)) : value);
    } else {
      const auto wide = convert<std::complex<double>>(value);
      real.push_back(encoding.neg ? -wide.real() : wide.real());
      if constexpr (kIsComplex<T>) {
        imaginary.push_back(encoding.neg != encoding.conj ? -wide.imag() : wide.imag());
      }
    }
  }
};

/// Writes the nested brackets of a tensor that has elements.
class BodyWriter {
 public:
  BodyWriter(const Tensor& tensor, std::string& out)
      : out_(out),
        is_bool_(tensor.dtype() == kBool),
        axes_(shown_axes(tensor.geometry())),
        elements_(tensor, axes_),
        real_style_(elements_.real),
        imaginary_style_(elements_.imaginary),
        width_(real_style_.width()) {
    for (const int64_t value : elements_.integers) width_ = std::max(width_, text(value).size());
  }

  void write(size_t dim = 0) {
    if (dim == axes_.size()) return write_element();
    const auto indent = static_cast<int64_t>(kPrefix.size() + dim);
    const size_t inner_rank = axes_.size() - dim - 1;
    const int64_t per_line = inner_rank > 0 ? 1 : elements_per_line(indent);
    int64_t written = 0;
    const auto separate = [&] {
      if (written++ == 0) return;
      if ((written - 1) % per_line != 0) {
        out_ += ", ";
      } else {
        out_.append(",").append(std::max<size_t>(inner_rank, 1), '\n').append(indent + 1, ' ');
      }
    };
    out_ += '[';
    for (int64_t position = 0; position < axes_[dim].shown; ++position) {
      if (axes_[dim].has_gap_before(position)) {
        separate();
        out_ += inner_rank > 0 ? "..." : " ...";
      }
      separate();
      write(dim + 1);
    }
    out_ += ']';
  }

 private:
  std::string text(int64_t value) const {
    if (is_bool_) return value != 0 ? "True" : "False";
    return fmt::to_string(value);
  }

  int64_t elements_per_line(int64_t indent) const {
    const size_t imaginary_width = elements_.imaginary.empty() ? 0 : imaginary_style_.width() + 1;
    const auto room = static_cast<int64_t>(width_ + imaginary_width + 2);
    return std::max<int64_t>(1, (kLineWidth - indent) / room);
  }

  void write_element() {
    const size_t index = next_++;
    const std::string number = elements_.real.empty() ? text(elements_.integers[index])
                                                      : real_style_.text(elements_.real[index]);
    out_.append(width_ - std::min(width_, number.size()), ' ').append(number);
    if (elements_.imaginary.empty()) return;
    const std::string imaginary = imaginary_style_.text(elements_.imaginary[index]);
    out_.append(imaginary.starts_with('-') ? "" : "+").append(imaginary).append("j");
  }

  std::string& out_;
  bool is_bool_;
  std::vector<Axis> axes_;
  Elements elements_;
  NumberStyle real_style_;
  NumberStyle imaginary_style_;
  size_t width_;
  size_t next_ = 0;
};

/// What the elements shown do not tell.
std::vector<std::string> suffixes_of(const Tensor& tensor) {
  std::vector<std::string> suffixes;
  const ScalarType dtype = tensor.dtype();
  const bool is_empty = tensor.numel() == 0;
  if (is_empty && tensor.dim() != 1) {
    const std::string list = format_as(tensor.sizes());
    suffixes.push_back(fmt::format("size=({})", list.substr(1, list.size() - 2)));
  }
  const bool is_evident = !is_empty && (dtype == kLong || dtype == kBool || dtype == kComplexFloat);
  if (dtype != kFloat && !is_evident) {
    suffixes.push_back(fmt::format("dtype=torch.{}", python_name(dtype)));
  }
  return suffixes;
}

}  // namespace

std::string to_string(const Tensor& tensor) {
  std::string out(kPrefix);
  if (tensor.numel() == 0) {
    out += "[]";
  } else {
    BodyWriter(tensor, out).write();
  }
  // PyTorch takes the body's last line to be two columns longer than it is.
  size_t column = out.size() - (out.rfind('\n') + 1) + 2;
  for (const std::string& suffix : suffixes_of(tensor)) {
    column += suffix.size() + 2;
    if (column > kLineWidth) {
      out.append(",\n").append(kPrefix.size(), ' ');
      column = kPrefix.size() + suffix.size();
    } else {
      out += ", ";
    }
    out += suffix;
  }
  out += ')';
  return out;
}

std::ostream& operator<<(std::ostream& out, const Tensor& tensor) {
  return out << to_string(tensor);
}

std::ostream& operator<<(std::ostream& out, IntArrayRef items) { return out << format_as(items); }

std::ostream& operator<<(std::ostream& out, ScalarType dtype) { return out << toString(dtype); }

}  // namespace strided
