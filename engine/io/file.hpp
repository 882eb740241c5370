#pragma once

#include <sys/stat.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "strided/io/common.hpp"

namespace strided::io {

static_assert(std::endian::native == std::endian::little, "the formats' numbers are copied as is");

/// Runs `job`, and puts `action` and the path in front of any error of the engine's.
template <class Job>
auto naming_file(const char* action, const std::filesystem::path& path, Job job) {
  try {
    return job();
  } catch (const Error& error) {
    throw FileError(std::string("cannot ") + action + " " + path.string() + ": " + error.what());
  }
}

/// Owns a file descriptor.
class Descriptor {
 public:
  /// Throws the system's reason if the file cannot be opened.
  Descriptor(const std::filesystem::path& path, int flags, mode_t mode = 0);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int get() const { return number_; }
  /// Unlike the destructor, reports an error: some file systems report a failed write only now.
  void close();

 private:
  int number_;
};

/// A regular file to read from. A read past its end throws before anything is allocated.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  uint64_t size() const { return size_; }
  /// Throws that the file is truncated unless it has these bytes.
  void require_range(uint64_t offset, uint64_t count) const;
  /// Throws that the file is not `format`, and shows how it starts.
  [[noreturn]] void reject(std::string_view format) const;

  void read(uint64_t offset, uint64_t count, void* into) const;
  std::string text(uint64_t offset, uint64_t count) const;
  /// The first `count` bytes, or all if there are fewer.
  std::string start(uint64_t count) const;
  /// A little-endian unsigned number of up to 8 bytes.
  uint64_t number(uint64_t offset, uint64_t count) const;
  Storage storage(uint64_t offset, uint64_t count) const;
  /// The whole file, copied on write.
  std::shared_ptr<std::byte> map() const;

 private:
  Descriptor descriptor_;
  uint64_t size_;
};

/// A new file that takes the place of `path` at `commit`, and leaves no trace if that never comes.
class Replacement {
 public:
  explicit Replacement(const std::filesystem::path& path);
  ~Replacement();

  /// Several threads may call it at once.
  void write_at(uint64_t offset, const void* data, size_t count) const;
  /// After what was appended before.
  void append(std::string_view bytes) {
    write_at(appended_, bytes.data(), bytes.size());
    appended_ += bytes.size();
  }
  void commit();

 private:
  std::filesystem::path target_;
  std::optional<struct stat> old_;
  std::filesystem::path temporary_;
  Descriptor descriptor_;
  uint64_t appended_ = 0;
  bool committed_ = false;
};

}  // namespace strided::io
