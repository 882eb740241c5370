// What the Python peers cannot show: mapping, saves that fail, and the Value type.
#include "strided/io/io.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <functional>
#include <sstream>

#include "strided/strided.hpp"

namespace strided::io {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string bytes_of(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path).rdbuf();
  return bytes.str();
}

class Files : public testing::Test {
 protected:
  Files() { fs::create_directory(folder); }
  ~Files() override { fs::remove_all(folder); }

  auto file_count() const { return std::distance(fs::directory_iterator(folder), {}); }

  const fs::path folder = testing::TempDir() + "strided-io-" + std::to_string(getpid());
  const fs::path path = folder / "tensors";
};

TEST_F(Files, SafetensorsAreMappedAndWritesStayInTheProcess) {
  save_safetensors(path, {{"odd", ones({3}, kByte)}, {"x", arange(5000, kDouble)}});
  fs::permissions(path, fs::perms::owner_read);
  const std::string before = bytes_of(path);
  const auto is_mapped = [&] {
    return bytes_of("/proc/self/maps").find(path) != std::string::npos;
  };

  Tensor x = load_safetensors(path).tensors.at("x");
  EXPECT_TRUE(is_mapped());
  x.slice(0, 1).fill_(-1);
  EXPECT_EQ(x[4999].item<double>(), -1);
  x = {};
  EXPECT_FALSE(is_mapped());
  EXPECT_EQ(bytes_of(path), before);
}

TEST_F(Files, AMappedTensorOutlivesASaveOverItsFile) {
  save_safetensors(path, {{"x", arange(5000)}});
  const Tensor x = load_safetensors(path).tensors.at("x");
  save_safetensors(path, {{"x", x.slice(0, 4000)}});
  EXPECT_EQ(x[4999].item<int64_t>(), 4999);
  EXPECT_EQ(load_safetensors(path).tensors.at("x")[0].item<int64_t>(), 4000);
}

TEST_F(Files, ASaveThatRunsOutOfRoomLeavesTheOldFile) {
  std::ofstream(path) << "old";
  const Tensor large = zeros({1 << 20});
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{100'000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const auto too_large = ThrowsMessage<FileError>(HasSubstr(path.string() + ": File too large"));
  EXPECT_THAT([&] { save_npy(path, large); }, too_large);
  EXPECT_THAT([&] { save_safetensors(path, {{"x", large}}); }, too_large);
  EXPECT_THAT([&] { save_pt(path, large); }, too_large);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(bytes_of(path), "old");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Files, WhatAFormatCannotHoldIsRefused) {
  std::ofstream(path) << "old";
  const auto expect_refused = [](const std::function<void()>& save, const char* cause) {
    EXPECT_THAT(save, ThrowsMessage<FileError>(HasSubstr(cause)));
  };
  const Tensor x = ones({2});
  expect_refused([&] { save_npy(path, x.to(kBFloat16)); }, "NumPy has no bfloat16");
  expect_refused([&] { save_npy(path, Tensor()); }, "undefined tensor");
  expect_refused([&] { save_npy(folder, x); }, "it is a directory");
  expect_refused([&] { save_npy(folder / "none" / "x", x); }, "No such file");
  expect_refused([&] { save_safetensors(path, {{"z", x.to(kComplexDouble)}}); }, "complex128");
  expect_refused([&] { save_safetensors(path, {{"__metadata__", x}}); }, "keeps the name");
  expect_refused([&] { save_safetensors(path, {{"\xff", x}}); }, "not UTF-8");
  expect_refused([&] { save_pt(path, "\xff"); }, "not UTF-8");
  expect_refused([&] { save_pt(path, Dict{{"x", x}, {"x", 1}}); }, "the key \"x\" twice");
  expect_refused([&] { save_pt(path, from_blob(x.data_ptr(), {UINT32_MAX}, kByte)); },
                 "exactly 4294967295 bytes");
  EXPECT_EQ(bytes_of(path), "old");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Files, ASaveKeepsPermissionsAndLinks) {
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  std::ofstream(path) << "old";
  fs::permissions(path, mode);
  fs::create_symlink(path.filename(), folder / "link");
  save_npy(folder / "link", ones({3}));
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(load_npy(path).numel(), 3);
  EXPECT_EQ(fs::status(path).permissions(), mode);
}

TEST_F(Files, AStorageOfBrokenElementsKeepsItsViews) {
  const Tensor bytes = arange(7, kByte);
  save_pt(path, std::vector{bytes.slice(0, 0, 4).view(kInt), bytes});
  const List loaded = load_pt(path).as<List>();
  loaded[0].as<Tensor>().fill_(-1);
  EXPECT_EQ(loaded[1].as<Tensor>()[3].item<int>(), 255);
  EXPECT_EQ(loaded[1].as<Tensor>()[6].item<int>(), 6);
}

TEST(Value, IsReadByKeyIndexAndType) {
  const Tensor x = ones({2});
  const Value value = Dict{{"model", TensorMap{{"w", x}}}, {0, Tuple{{0.5, "text", 7U}}}};
  EXPECT_TRUE(value["model"].state_dict().at("w").is_same(x));
  EXPECT_EQ(value[0][1].as<std::string>(), "text");
  EXPECT_EQ(value[0][-1].as<int64_t>(), 7);
  EXPECT_THAT([&] { value["epoch"]; }, ThrowsMessage<IndexError>("the dict has no key \"epoch\""));
  EXPECT_THAT([&] { value[0][3]; }, ThrowsMessage<IndexError>(HasSubstr("out of range")));
  EXPECT_THAT([&] { value.as<Tensor>(); },
              ThrowsMessage<TypeError>("expected a tensor, but the value is a dict"));
  EXPECT_THAT([&] { value.state_dict(); }, ThrowsMessage<TypeError>(HasSubstr("is a dict")));
}

}  // namespace
}  // namespace strided::io
