#include "file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <tuple>
#include <utility>

#include "core/require.hpp"
#include "kernels/parallel.hpp"
#include "text.hpp"

namespace strided::io {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargeWriteBytes = size_t{256} << 10;

void require_success(bool succeeded) {
  if (!succeeded) fail("{}", std::generic_category().message(errno));
}

void require_regular(const struct stat& status) {
  require(!S_ISDIR(status.st_mode), "it is a directory");
  require(S_ISREG(status.st_mode), "it is not a regular file");
}

/// Repeats `step(done)`, a read or write of what is left, until `count` bytes have moved.
template <class Step>
void transfer(uint64_t count, Step step) {
  for (uint64_t done = 0; done < count;) {
    const ssize_t moved = step(done);
    if (moved < 0 && errno == EINTR) continue;
    require_success(moved >= 0);
    require(moved > 0, "the file shrank while it was open");
    done += moved;
  }
}

/// A save goes through a symbolic link, as a plain write would, even one that points to nothing.
fs::path behind_links(fs::path path) {
  constexpr int kMostLinks = 40;
  for (int links = 0; links < kMostLinks; ++links) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

std::optional<struct stat> replaceable(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    require_success(errno == ENOENT);
    return std::nullopt;
  }
  require_regular(status);
  require_success(access(path.c_str(), W_OK) == 0);
  return status;
}

fs::path temporary_beside(const fs::path& path) {
  uint64_t random = 0;
  require_success(getentropy(&random, sizeof random) == 0);
  return path.parent_path() / fmt::format(".strided-{:016x}.tmp", random);
}

}  // namespace

Descriptor::Descriptor(const fs::path& path, int flags, mode_t mode)
    : number_(open(path.c_str(), flags | O_CLOEXEC, mode)) {
  require_success(number_ >= 0);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

void Descriptor::close() { require_success(::close(std::exchange(number_, -1)) == 0); }

// Without O_NONBLOCK, opening a pipe would wait for a writer.
InputFile::InputFile(const fs::path& path) : descriptor_(path, O_RDONLY | O_NONBLOCK) {
  struct stat status{};
  require_success(fstat(descriptor_.get(), &status) == 0);
  require_regular(status);
  size_ = status.st_size;
  require(size_ > 0, "the file is empty");
}

void InputFile::require_range(uint64_t offset, uint64_t count) const {
  require(offset <= size_ && count <= size_ - offset,
          "the file is truncated: it has {} bytes, but should have {} from byte {} on", size_,
          count, offset);
}

void InputFile::reject(std::string_view format) const {
  fail("it is not {}: it starts with {}", format, shown(start(24)));
}

void InputFile::read(uint64_t offset, uint64_t count, void* into) const {
  require_range(offset, count);
  transfer(count, [&](uint64_t done) {
    return pread(descriptor_.get(), static_cast<char*>(into) + done, count - done, offset + done);
  });
}

std::string InputFile::text(uint64_t offset, uint64_t count) const {
  require_range(offset, count);
  std::string bytes(count, '\0');
  read(offset, count, bytes.data());
  return bytes;
}

std::string InputFile::start(uint64_t count) const { return text(0, std::min(count, size_)); }

uint64_t InputFile::number(uint64_t offset, uint64_t count) const {
  uint64_t value = 0;
  read(offset, count, &value);
  return value;
}

Storage InputFile::storage(uint64_t offset, uint64_t count) const {
  require_range(offset, count);
  Storage bytes(count);
  kernels::parallel_for(static_cast<int64_t>(count), 1, [&](int64_t begin, int64_t end) {
    read(offset + begin, end - begin, static_cast<char*>(bytes.mutable_data()) + begin);
  });
  return bytes;
}

std::shared_ptr<std::byte> InputFile::map() const {
  // Without MAP_NORESERVE, a file larger than memory could not be mapped for writing.
  void* data = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE,
                    descriptor_.get(), 0);
  require_success(data != MAP_FAILED);
  return {static_cast<std::byte*>(data), [size = size_](std::byte* bytes) { munmap(bytes, size); }};
}

Replacement::Replacement(const fs::path& path)
    : target_(behind_links(path)),
      old_(replaceable(target_)),
      temporary_(temporary_beside(target_)),
      descriptor_(temporary_, O_WRONLY | O_CREAT | O_EXCL, old_ ? 0600 : 0666) {}

Replacement::~Replacement() {
  if (!committed_) unlink(temporary_.c_str());
}

void Replacement::write_at(uint64_t offset, const void* data, size_t count) const {
  // Blocks claimed ahead are written faster. If that fails, the write will say why.
  if (count >= kLargeWriteBytes) std::ignore = fallocate(descriptor_.get(), 0, offset, count);
  transfer(count, [&](uint64_t done) {
    return pwrite(descriptor_.get(), static_cast<const char*>(data) + done, count - done,
                  offset + done);
  });
}

void Replacement::commit() {
  if (old_) {
    // Only root may give a file away; a member of its group may keep that. If even the group
    // changes, the new one gets no rights.
    const int file = descriptor_.get();
    const bool same_group = fchown(file, old_->st_uid, old_->st_gid) == 0 ||
                            fchown(file, static_cast<uid_t>(-1), old_->st_gid) == 0;
    // Some file systems have no modes to set.
    std::ignore = fchmod(file, old_->st_mode & (same_group ? 0777 : 0707));
    // The old contents go only once the new would survive a power cut.
    require_success(fsync(file) == 0);
  }
  descriptor_.close();
  require_success(rename(temporary_.c_str(), target_.c_str()) == 0);
  committed_ = true;
}

}  // namespace strided::io
