#include "kernels/copy.hpp"

#include <cstring>

#include "core/convert.hpp"
#include "strided/dim_vector.hpp"

namespace strided::kernels {
namespace {

template <class Visitor>
void for_each_pair(IntArrayRef sizes, const Strided& target, const Strided& source, Visitor visit) {
  DimVector index(sizes.size());
  for (bool more = true; more;) {
    int64_t to = 0;
    int64_t from = 0;
    for (size_t d = 0; d < sizes.size(); ++d) {
      to += index[d] * target.strides[d];
      from += index[d] * source.strides[d];
    }
    visit(target.data + to * elementSize(target.dtype),
          source.data + from * elementSize(source.dtype));
    more = false;
    for (size_t d = sizes.size(); d-- > 0 && !more;) {
      more = ++index[d] < sizes[d];
      if (!more) index[d] = 0;
    }
  }
}

}  // namespace

void copy(IntArrayRef sizes, const Strided& target, const Strided& source, Flips flips) {
  dispatch(target.dtype, [&]<class To>(std::type_identity<To>) {
    To (*read)(const void*) = dispatch(source.dtype, []<class From>(std::type_identity<From>) {
      return +[](const void* from) { return convert<To>(load_element<From>(from)); };
    });
    for_each_pair(sizes, target, source, [&](std::byte* to, const std::byte* from) {
      To value = read(from);
      if constexpr (kIsComplex<To>) value = flips.conj ? std::conj(value) : value;
      if constexpr (!std::is_same_v<To, bool>) value = flips.neg ? To(-value) : value;
      std::memcpy(to, &value, sizeof value);
    });
  });
}

void fill(IntArrayRef sizes, const Strided& target, const void* element) {
  for_each_pair(sizes, target, target, [&](std::byte* to, const std::byte*) {
    std::memcpy(to, element, elementSize(target.dtype));
  });
}

}  // namespace strided::kernels
