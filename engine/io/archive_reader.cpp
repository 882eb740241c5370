#include <algorithm>
#include <atomic>
#include <optional>

#include "archive.hpp"
#include "kernels/parallel.hpp"
#include "limits.hpp"
#include "text.hpp"
#include "zip_stream.hpp"

namespace strided::io {

/// libzip's handles are for one thread each.
class ArchiveReader::Zip final : public ZipStream {
 public:
  explicit Zip(const InputFile& file) : ZipStream(file.size()), file_(file) { open(ZIP_RDONLY); }

  void read(const Place& place, void* into) {
    const auto damaged = [&](zip_error_t* error) {
      throw_error(fmt::format("its record {} is damaged", shown(place.name)), error);
    };
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> record(
        zip_fopen_index(get(), place.index, 0), zip_fclose);
    if (!record) damaged(zip_get_error(get()));
    for (uint64_t done = 0; done < place.nbytes;) {
      const zip_int64_t count = zip_fread(record.get(), static_cast<char*>(into) + done,
                                          std::min(kPieceBytes, place.nbytes - done));
      if (count <= 0) damaged(zip_file_get_error(record.get()));
      done += count;
    }
    // libzip compares the checksum once a read finds the end.
    char beyond = 0;
    if (place.has_checksum && zip_fread(record.get(), &beyond, 1) != 0) {
      damaged(zip_file_get_error(record.get()));
    }
  }

 private:
  /// Small enough to be still in the cache when its checksum is taken.
  static constexpr uint64_t kPieceBytes = uint64_t{256} << 10;

  void read_at(uint64_t offset, void* into, uint64_t count) override {
    file_.read(offset, count, into);
  }

  const InputFile& file_;
};

ArchiveReader::ArchiveReader(const InputFile& file)
    : file_(file), zip_(std::make_unique<Zip>(file)), unclaimed_(file.size()) {
  const char* first = zip_get_name(zip_->get(), 0, ZIP_FL_ENC_RAW);
  const std::string_view name = first != nullptr ? first : "";
  folder_ = name.substr(0, name.find('/') + 1);
  if (!has("data.pkl")) {
    fail("it is a ZIP archive with no data.pkl, so not from torch.save: it starts with {}",
         shown(name));
  }
}

ArchiveReader::~ArchiveReader() = default;

bool ArchiveReader::has(const std::string& name) const {
  return zip_name_locate(zip_->get(), (folder_ + name).c_str(), 0) >= 0;
}

ArchiveReader::Place ArchiveReader::claim(const std::string& name) {
  zip_stat_t record;
  const auto must = [&](bool condition, const char* fault) {
    if (!condition) fail("its record {} {}", shown(name), fault);
  };
  must(zip_stat(zip_->get(), (folder_ + name).c_str(), 0, &record) == 0, "is missing");
  must(record.comp_method == ZIP_CM_STORE, "is compressed, which torch.save never does");
  must(record.size == record.comp_size && record.size <= unclaimed_,
       "claims more bytes than the file holds");
  unclaimed_ -= record.size;
  // After `torch.serialization.set_crc32_options(False)`, every checksum is written as 0.
  return {name, record.index, record.size, record.crc != 0};
}

std::string ArchiveReader::text(const std::string& name) {
  const Place place = claim(name);
  require_index_size(name.c_str(), place.nbytes);
  std::string bytes(place.nbytes, '\0');
  zip_->read(place, bytes.data());
  return bytes;
}

Storage ArchiveReader::storage(const std::string& name) {
  const Place place = claim(name);
  return unfilled_.emplace_back(place, Storage(place.nbytes)).second;
}

void ArchiveReader::fill_storages() {
  if (unfilled_.empty()) return;
  // Each further thread reads the whole directory again, which pays only for large records.
  constexpr uint64_t kDirectoryCostPerRecord = 16 << 10;
  const uint64_t bytes_each = (file_.size() - unclaimed_) / unfilled_.size();
  const int threads = bytes_each < kDirectoryCostPerRecord
                          ? 1
                          : kernels::threads_for(std::ssize(unfilled_), bytes_each);
  std::atomic<size_t> next = 0;
  kernels::run_parts(threads, [&](int part) {
    std::optional<Zip> own;
    Zip& zip = part == 0 ? *zip_ : own.emplace(file_);
    for (size_t i = next++; i < unfilled_.size(); i = next++) {
      zip.read(unfilled_[i].first, unfilled_[i].second.mutable_data());
    }
  });
  unfilled_.clear();
}

}  // namespace strided::io
