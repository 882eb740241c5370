#include "strided/io/npy.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "elements.hpp"
#include "layout/dense.hpp"
#include "layout/extent.hpp"
#include "limits.hpp"
#include "text.hpp"

namespace strided::io {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kDataAlignment = 64;
constexpr DtypeNames kCodes({"b1", "u1", "i1", "i2", "i4", "i8", "f2", "", "f4", "f8", "c8",
                             "c16"});

struct Header {
  std::optional<std::string_view> descr;
  std::optional<bool> fortran_order;
  std::optional<DimVector> shape;
};

/// Reads the Python literal `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }`.
class HeaderReader {
 public:
  explicit HeaderReader(std::string_view text) : rest_(text) {}

  Header read() {
    Header header;
    expect("{");
    items_until("}", [&] {
      const std::string_view key = string();
      expect(":");
      if (key == "descr" && !header.descr) {
        require(!accept("["), "structured dtypes are not supported");
        header.descr = string();
      } else if (key == "fortran_order" && !header.fortran_order) {
        header.fortran_order = accept("True");
        if (!*header.fortran_order) expect("False");
      } else if (key == "shape" && !header.shape) {
        header.shape = shape();
      } else {
        fail("its header has an unknown or repeated key {}", shown(key));
      }
    });
    skip_space();
    if (!rest_.empty()) malformed("the end");
    require(header.descr && header.fortran_order && header.shape,
            "its header lacks one of descr, fortran_order and shape");
    return header;
  }

 private:
  [[noreturn]] void malformed(std::string_view wanted) const {
    fail("its header is malformed: expected {} at {}", wanted, shown(rest_.substr(0, 20)));
  }
  void skip_space() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }
  bool accept(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  void expect(std::string_view token) {
    if (!accept(token)) malformed(token);
  }
  template <class ReadItem>
  void items_until(std::string_view closer, ReadItem read_item) {
    while (!accept(closer)) {
      read_item();
      if (!accept(",")) return expect(closer);
    }
  }

  std::string_view string() {
    const char quote = accept("\"") ? '"' : '\'';
    if (quote == '\'') expect("'");
    const size_t length = rest_.find(quote);
    if (length == std::string_view::npos) malformed("a whole string");
    const std::string_view text = rest_.substr(0, length);
    rest_.remove_prefix(length + 1);
    return text;
  }

  DimVector shape() {
    DimVector sizes;
    expect("(");
    items_until(")", [&] {
      int64_t size = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), size);
      if (error != std::errc() || size < 0) malformed("a size");
      rest_.remove_prefix(end - rest_.data());
      accept("L");  // Python 2's long integers.
      sizes.push_back(size);
      require_rank(sizes.size());
    });
    return sizes;
  }

  std::string_view rest_;
};

ScalarType dtype_of(std::string_view descr) {
  const bool has_order = descr.find_first_of("<>|=") == 0;
  const std::string_view code = descr.substr(has_order ? 1 : 0);
  require(!code.starts_with('O'), "it holds pickled Python objects, which are not supported");
  const std::optional<ScalarType> dtype = kCodes.find(code);
  if (!dtype) fail("NumPy's dtype {} is not supported", shown(descr));
  return *dtype;
}

Tensor read_npy(const InputFile& file) {
  if (!kMagic.starts_with(file.start(kMagic.size()))) file.reject("a .npy file");
  const uint64_t major = file.number(6, 1);
  const uint64_t minor = file.number(7, 1);
  require(major >= 1 && major <= 3 && minor == 0, "format version {}.{} is not supported", major,
          minor);
  const uint64_t length_bytes = major == 1 ? 2 : 4;
  const uint64_t length = file.number(8, length_bytes);
  require_index_size("header", length, kMaxNpyHeaderBytes);
  const std::string text = file.text(8 + length_bytes, length);
  Header header = HeaderReader(text).read();

  const ScalarType dtype = dtype_of(*header.descr);
  DimVector& sizes = *header.shape;
  const uint64_t start = 8 + length_bytes + length;
  const uint64_t nbytes = dense_nbytes(sizes, static_cast<int64_t>(elementSize(dtype)));
  file.require_range(start, nbytes);
  require(start + nbytes == file.size(),
          "{} bytes follow the array of shape {}: the header is wrong, or more was saved after it",
          file.size() - start - nbytes, IntArrayRef(sizes).vec());

  if (*header.fortran_order) std::ranges::reverse(sizes);
  const Tensor tensor(file.storage(start, nbytes), {sizes, contiguous_strides(sizes)}, {dtype});
  if (header.descr->starts_with('>')) swap_bytes(tensor.storage(), dtype);
  return *header.fortran_order ? tensor.numpy_T() : tensor;
}

/// Format 1 always serves: with at most kMaxRank sizes, the header's length fits two bytes.
std::string header_for(const Tensor& tensor, bool fortran_order) {
  const std::string_view code = kCodes[tensor.scalar_type()];
  require(!code.empty(), "NumPy has no {}: convert the tensor first",
          python_name(tensor.scalar_type()));
  require_rank(tensor.dim());
  std::string text = fmt::format(
      "{{'descr': '{}{}', 'fortran_order': {}, 'shape': ({}{}), }}",
      tensor.element_size() == 1 ? '|' : '<', code, fortran_order ? "True" : "False",
      fmt::join(tensor.sizes().begin(), tensor.sizes().end(), ", "), tensor.dim() == 1 ? "," : "");
  const size_t unpadded = kMagic.size() + 4 + text.size() + 1;
  text.append(-unpadded % kDataAlignment, ' ').push_back('\n');
  const std::string version_and_length{1, 0, static_cast<char>(text.size()),
                                       static_cast<char>(text.size() >> 8)};
  return fmt::format("{}{}{}", kMagic, version_and_length, text);
}

}  // namespace

Tensor load_npy(const std::filesystem::path& path) {
  return naming_file("load", path, [&] { return read_npy(InputFile(path)); });
}

void save_npy(const std::filesystem::path& path, const Tensor& tensor) {
  naming_file("save", path, [&] {
    const bool fortran_order = !tensor.is_contiguous() && tensor.numpy_T().is_contiguous();
    const std::string header = header_for(tensor, fortran_order);
    Replacement file(path);
    file.append(header);
    append_values(file, fortran_order ? tensor.numpy_T() : tensor);
    file.commit();
  });
}

}  // namespace strided::io
