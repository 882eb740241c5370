// The fuzzers' targets without libFuzzer: on the kept inputs, and on seeded damage to them.
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "oracle/backends/subprocess_channel.hpp"
#include "oracle/backends/subprocess_protocol.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace stridecheck::fuzz {
namespace {

namespace fs = std::filesystem;

struct Target {
  const char* name;
  bool (*accepts)(std::string_view);
};

/// By file name. Those that are to be refused start with "bad-".
std::map<std::string, std::string> inputs_of(const Target& target) {
  std::map<std::string, std::string> inputs;
  for (const fs::path& path :
       fs::directory_iterator(fs::path(TESTS_DIR "/fuzz/inputs") / target.name)) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    inputs[path.filename()] = bytes.str();
  }
  return inputs;
}

size_t below(size_t bound) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, bound));
}

/// Puts an extreme number, a byte or another part of the input in the place of a few bytes.
void damage(std::string& bytes) {
  const std::array<std::string, 7> patches{"",
                                           "0",
                                           "-1",
                                           "9223372036854775807",
                                           "\xff\xff\xff\x7f",
                                           std::string(1, static_cast<char>(below(256))),
                                           bytes.substr(below(bytes.size()), below(24))};
  const std::string& patch = patches[below(patches.size())];
  const std::array<size_t, 3> lengths{0, 1, patch.size()};
  size_t at = below(bytes.size());
  // Numbers are where a well-formed input can lie.
  if (below(2) == 0) at = std::min(bytes.find_first_of("0123456789", at), bytes.size() - 1);
  bytes.replace(at, lengths[below(lengths.size())], patch);
}

class Parser : public testing::TestWithParam<Target> {};

TEST_P(Parser, JudgesTheKeptInputs) {
  const auto inputs = inputs_of(GetParam());
  ASSERT_FALSE(inputs.empty());
  for (const auto& [name, bytes] : inputs) {
    EXPECT_EQ(GetParam().accepts(bytes), !name.starts_with("bad-")) << name;
  }
}

TEST_P(Parser, AcceptsOrRefusesDamagedInputs) {
  const auto inputs = inputs_of(GetParam());
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = 20000;
  int accepted = 0;
  const auto result = rc::detail::checkTestable(
      [&] {
        auto [name, bytes] = *std::next(inputs.begin(), below(inputs.size()));
        for (size_t left = 1 + below(3); left > 0 && !bytes.empty(); --left) damage(bytes);
        RC_LOG() << name << " became " << testing::PrintToString(bytes);
        accepted += GetParam().accepts(bytes);
      },
      rc::detail::TestMetadata(), params);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  ASSERT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
  // Damage that is always refused at once, or never noticed, would prove little.
  EXPECT_GT(accepted, params.maxSuccess / 100);
  EXPECT_LT(accepted, params.maxSuccess * 9 / 10);
}

INSTANTIATE_TEST_SUITE_P(Each, Parser,
                         testing::Values(Target{"script", script}, Target{"replies", replies},
                                         Target{"tensor_file", tensor_file}),
                         [](const auto& run) { return run.param.name; });

TEST(Replies, AreRefusedPastTheirLimits) {
  const auto read_with = [](const std::string& extra) {
    return [line = R"({"protocol":1,"name":"n","ops":[],"dtypes":[],"facets":[],"extra":)" + extra +
                   "}"] { subprocess::read_greeting(line); };
  };
  const auto refused = [](const char* cause) {
    return testing::ThrowsMessage<subprocess::ProtocolError>(testing::HasSubstr(cause));
  };
  EXPECT_NO_THROW(read_with(std::string(99, '[') + std::string(99, ']'))());
  EXPECT_NO_THROW(read_with(R"("\")" + std::string(200, '[') + '"')());
  EXPECT_THAT(read_with(std::string(100, '[')), refused("deeper than the limit of 100"));
  EXPECT_THAT(read_with(std::string(4'000'000, ',')), refused("the limit of 4000000 values"));
}

}  // namespace
}  // namespace stridecheck::fuzz
