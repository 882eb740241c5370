#include "elements.hpp"

#include <cstdint>
#include <span>

namespace strided::io {
namespace {

constexpr size_t kPieceBytes = size_t{4} << 20;

template <class Word, class Swap>
void swap_words(const Storage& storage, Swap swap) {
  auto* first = static_cast<Word*>(storage.mutable_data());
  for (Word& word : std::span(first, storage.nbytes() / sizeof(Word))) word = swap(word);
}

}  // namespace

void append_values(Replacement& file, const Tensor& tensor) {
  if (tensor.numel() == 0) return;
  if (tensor.is_contiguous() && !tensor.is_conj() && !tensor.is_neg()) {
    file.append({static_cast<const char*>(tensor.data_ptr()), tensor.nbytes()});
  } else if (tensor.nbytes() <= kPieceBytes) {
    append_values(file, tensor.clone(MemoryFormat::Contiguous));
  } else {
    for (const Tensor& half : tensor.squeeze().chunk(2)) append_values(file, half);
  }
}

void swap_bytes(const Storage& storage, ScalarType dtype) {
  const size_t width = elementSize(toRealValueType(dtype));
  if (width == 2) swap_words<uint16_t>(storage, [](auto word) { return __builtin_bswap16(word); });
  if (width == 4) swap_words<uint32_t>(storage, [](auto word) { return __builtin_bswap32(word); });
  if (width == 8) swap_words<uint64_t>(storage, [](auto word) { return __builtin_bswap64(word); });
}

}  // namespace strided::io
