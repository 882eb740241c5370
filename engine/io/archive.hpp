#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "file.hpp"

// The ZIP archive of a .pt file: uncompressed records, named from within its one folder.
namespace strided::io {

class ArchiveReader {
 public:
  explicit ArchiveReader(const InputFile& file);
  ~ArchiveReader();

  bool has(const std::string& name) const;
  /// These throw if the record is missing, compressed or fails its checksum, and before they
  /// allocate more, all told, than the file holds.
  std::string text(const std::string& name);
  /// The bytes arrive in `fill_storages`, which reads several at a time.
  Storage storage(const std::string& name);
  void fill_storages();

 private:
  class Zip;
  struct Place {
    std::string name;
    uint64_t index;
    uint64_t nbytes;
    bool has_checksum;
  };

  Place claim(const std::string& name);

  const InputFile& file_;
  std::unique_ptr<Zip> zip_;
  std::string folder_;
  uint64_t unclaimed_;
  std::vector<std::pair<Place, Storage>> unfilled_;
};

struct Record {
  std::string name;
  std::string_view bytes;
};

/// Each record's bytes start at a multiple of 64, as `torch.load(mmap=True)` expects.
void write_archive(Replacement& file, const std::vector<Record>& records);

}  // namespace strided::io
