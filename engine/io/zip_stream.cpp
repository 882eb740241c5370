#include "zip_stream.hpp"

#include <algorithm>
#include <tuple>

#include "core/require.hpp"

namespace strided::io {

void ZipStream::open(int flags) {
  const auto callback = [](void* self, void* data, zip_uint64_t length,
                           zip_source_cmd_t command) -> zip_int64_t {
    auto& stream = *static_cast<ZipStream*>(self);
    // No exception may pass through libzip, which is C.
    try {
      return stream.serve(command, data, length);
    } catch (...) {
      stream.thrown_ = std::current_exception();
      zip_error_set(&stream.error_, ZIP_ER_INTERNAL, 0);
      return -1;
    }
  };
  zip_error_t error{};
  zip_source_t* source = zip_source_function_create(callback, this, &error);
  if (source != nullptr) archive_.reset(zip_open_from_source(source, flags, &error));
  if (!archive_) {
    zip_source_free(source);
    throw_error("its ZIP directory is truncated or damaged", &error);
  }
}

void ZipStream::close() {
  if (zip_close(get()) != 0) throw_error("its ZIP archive cannot be written", zip_get_error(get()));
  std::ignore = archive_.release();
}

void ZipStream::throw_error(std::string_view what, zip_error_t* error) const {
  if (thrown_) std::rethrow_exception(thrown_);
  const std::string reason = zip_error_strerror(error);
  zip_error_fini(error);
  fail("{}: {}", what, reason);
}

zip_int64_t ZipStream::serve(zip_source_cmd_t command, void* data, zip_uint64_t length) {
  switch (command) {
    case ZIP_SOURCE_SUPPORTS:
      return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_ERROR:
      return zip_error_to_data(&error_, data, length);
    case ZIP_SOURCE_STAT:
      static_cast<zip_stat_t*>(data)->size = size_;
      static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
      return sizeof(zip_stat_t);
    case ZIP_SOURCE_OPEN:
    case ZIP_SOURCE_BEGIN_WRITE:
      position_ = 0;
      return 0;
    case ZIP_SOURCE_TELL:
    case ZIP_SOURCE_TELL_WRITE:
      return static_cast<zip_int64_t>(position_);
    case ZIP_SOURCE_SEEK:
    case ZIP_SOURCE_SEEK_WRITE: {
      const zip_int64_t to =
          zip_source_seek_compute_offset(position_, size_, data, length, &error_);
      if (to < 0) return -1;
      position_ = to;
      return 0;
    }
    case ZIP_SOURCE_READ:
      length = std::min(length, size_ - position_);
      read_at(position_, data, length);
      position_ += length;
      return static_cast<zip_int64_t>(length);
    case ZIP_SOURCE_WRITE:
      write_at(position_, {static_cast<const char*>(data), length});
      position_ += length;
      size_ = std::max(size_, position_);
      return static_cast<zip_int64_t>(length);
    default:
      // Closing, committing and rolling back are left to the owner of the file.
      return 0;
  }
}

}  // namespace strided::io
