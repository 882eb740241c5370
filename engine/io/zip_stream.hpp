#pragma once

#include <zip.h>

#include <cstdint>
#include <exception>
#include <memory>
#include <string_view>

namespace strided::io {

/// An open archive whose bytes come from, or go to, a subclass rather than a path.
class ZipStream {
 public:
  ZipStream(const ZipStream&) = delete;
  ZipStream& operator=(const ZipStream&) = delete;

  zip_t* get() const { return archive_.get(); }

 protected:
  explicit ZipStream(uint64_t size) : size_(size) {}
  ~ZipStream() = default;

  void open(int flags);
  /// Writes the archive out.
  void close();
  /// Throws what a subclass threw inside libzip, or else `what` and libzip's reason.
  [[noreturn]] void throw_error(std::string_view what, zip_error_t* error) const;

  virtual void read_at(uint64_t /*offset*/, void* /*into*/, uint64_t /*count*/) {}
  virtual void write_at(uint64_t /*offset*/, std::string_view /*bytes*/) {}

 private:
  zip_int64_t serve(zip_source_cmd_t command, void* data, zip_uint64_t length);

  uint64_t size_;
  uint64_t position_ = 0;
  zip_error_t error_{};
  std::exception_ptr thrown_;
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_{nullptr, zip_discard};
};

}  // namespace strided::io
