#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "oracle/program/subject.hpp"

namespace stridecheck {

/// How to check a library that implements Backend. docs/subjects.md has an example.
struct ConformanceSuite {
  /// GoogleTest's name for the suite. Each test is named after its op family.
  std::string name;
  std::function<std::unique_ptr<Backend>()> make_backend;
  Declaration declaration;

  /// As the flags of `stridecheck check`. `programs` is for each family.
  uint64_t seed = 1;
  int64_t programs = 2000;
  int jobs = 1;
  std::vector<std::string> ignore;
  std::filesystem::path known;
  bool update_known = false;
  /// If given, each family's report goes into a folder within it.
  std::filesystem::path out;
};

/// Adds a test for each op family, which is skipped if the library has no op in it. Call it before
/// RUN_ALL_TESTS. The tests fork, so none before them may leave a thread pool running.
void register_conformance_tests(const ConformanceSuite& suite);

}  // namespace stridecheck
