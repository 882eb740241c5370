#include <algorithm>
#include <array>
#include <map>

#include "archive.hpp"
#include "core/require.hpp"
#include "kernels/parallel.hpp"
#include "zip_stream.hpp"

namespace strided::io {
namespace {

constexpr uint64_t kAlignment = 64;
/// libzip writes a damaged directory if a size or an offset is exactly this.
constexpr uint64_t kZip64Marker = UINT32_MAX;
/// The extra field that PyTorch pads with: "FB".
constexpr zip_uint16_t kPaddingField = 0x4246;
/// 1980-01-01, the earliest there is, so that equal values give equal files.
constexpr zip_uint16_t kDosDate = 0x21;

class Writer final : public ZipStream {
 public:
  explicit Writer(Replacement& file) : ZipStream(0), file_(file) { open(ZIP_TRUNCATE); }

  void add(const Record& record) {
    require(record.bytes.size() != kZip64Marker,
            "libzip cannot write a storage of exactly {} bytes: make it longer or shorter",
            kZip64Marker);
    const std::string name = "archive/" + record.name;
    zip_source_t* source = zip_source_buffer(get(), record.bytes.data(), record.bytes.size(), 0);
    const zip_int64_t index = source ? zip_file_add(get(), name.c_str(), source, 0) : -1;
    if (index < 0) zip_source_free(source);

    // A local header is 30 bytes, the name, 20 more for ZIP64's sizes, and the padding's own 4.
    end_ += 30 + name.size() + (record.bytes.size() > kZip64Marker ? 20 : 0) + 4;
    auto padding = static_cast<zip_uint16_t>(-end_ % kAlignment);
    if (end_ + padding + record.bytes.size() == kZip64Marker) padding += kAlignment;
    if (record.bytes.size() >= kBufferBytes) large_.emplace(end_ + padding, record.bytes);
    end_ += padding + record.bytes.size();
    static constexpr std::array<zip_uint8_t, 2 * kAlignment> kZeros{};
    if (index < 0 || zip_set_file_compression(get(), index, ZIP_CM_STORE, 0) != 0 ||
        zip_file_set_dostime(get(), index, 0, kDosDate, 0) != 0 ||
        zip_file_extra_field_set(get(), index, kPaddingField, ZIP_EXTRA_FIELD_NEW, kZeros.data(),
                                 padding, ZIP_FL_LOCAL) != 0) {
      throw_error("a record cannot be added", zip_get_error(get()));
    }
  }

  /// libzip's checksums take longer than the writing, so large records are written meanwhile, from
  /// where they lie.
  void finish() {
    const auto write_part = [&](int64_t part) {
      if (part == 0) return write_large_records();
      close();
      flush();
    };
    kernels::parallel_for(2, large_.empty() ? 0 : static_cast<int64_t>(end_ / 2),
                          [&](int64_t part, int64_t end) {
                            for (; part < end; ++part) write_part(part);
                          });
  }

 private:
  static constexpr size_t kBufferBytes = size_t{256} << 10;

  /// In pieces, as each write locks the file against the other thread's.
  void write_large_records() {
    constexpr size_t kPieceBytes = size_t{1} << 20;
    for (const auto& [offset, bytes] : large_) {
      for (size_t done = 0; done < bytes.size(); done += kPieceBytes) {
        file_.write_at(offset + done, &bytes[done], std::min(kPieceBytes, bytes.size() - done));
      }
    }
  }

  bool is_of_large_record(uint64_t offset, std::string_view bytes) const {
    const auto after = large_.upper_bound(offset);
    if (after == large_.begin()) return false;
    const auto& [start, record] = *std::prev(after);
    if (offset >= start + record.size()) return false;
    require(offset + bytes.size() <= start + record.size() &&
                (offset > start || record.starts_with(bytes)),
            "libzip did not put a record where it was expected");
    return true;
  }

  // libzip writes a few kilobytes at a time, and goes back to complete each header. Those are held
  // back, so that this thread seldom waits for the other.
  void write_at(uint64_t offset, std::string_view bytes) override {
    if (is_of_large_record(offset, bytes)) return;
    if (held_bytes_ >= kBufferBytes) flush();
    if (held_.empty() || offset < held_.back().offset ||
        offset > held_.back().offset + held_.back().bytes.size()) {
      held_.push_back({offset});
    }
    held_.back().bytes.replace(offset - held_.back().offset, bytes.size(), bytes);
    held_bytes_ += bytes.size();
  }
  void flush() {
    for (const Stretch& stretch : held_)
      file_.write_at(stretch.offset, stretch.bytes.data(), stretch.bytes.size());
    held_.clear();
    held_bytes_ = 0;
  }

  struct Stretch {
    uint64_t offset;
    std::string bytes;
  };

  Replacement& file_;
  /// By their offsets in the file.
  std::map<uint64_t, std::string_view> large_;
  uint64_t end_ = 0;
  std::vector<Stretch> held_;
  size_t held_bytes_ = 0;
};

}  // namespace

void write_archive(Replacement& file, const std::vector<Record>& records) {
  Writer writer(file);
  for (const Record& record : records) writer.add(record);
  writer.finish();
}

}  // namespace strided::io
