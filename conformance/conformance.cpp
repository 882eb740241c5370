#include "stridecheck/conformance.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "oracle/backends/libtorch.hpp"
#include "properties/compare/compare.hpp"
#include "properties/search/declared.hpp"
#include "properties/search/search.hpp"
#include "reports/folder.hpp"
#include "reports/terminal.hpp"

namespace stridecheck {
namespace {

class FamilyTest final : public testing::Test {
 public:
  FamilyTest(ConformanceSuite suite, std::string family)
      : suite_(std::move(suite)), family_(std::move(family)) {}

  void TestBody() override {
    const auto is_declared_member = [&](const Op& op) {
      return op.family == family_ && suite_.declaration.has(op);
    };
    if (std::ranges::none_of(all_ops(), is_declared_member))
      GTEST_SKIP() << "the library has no op of this family";

    const bool is_first_update = suite_.update_known && !exists(suite_.known);
    KnownFile known =
        suite_.known.empty() || is_first_update ? KnownFile() : load_known(suite_.known);
    const std::filesystem::path folder = suite_.out.empty() ? suite_.out : suite_.out / family_;
    if (!folder.empty()) prepare_report_folder(folder);

    Report report = find_differences(known.findings);
    if (suite_.update_known) {
      update_known(known, report);
      write_whole(weakly_canonical(suite_.known), to_text(known));
      mark_known(report, known.findings);
    }
    if (!folder.empty()) write_report_folder(report, folder);
    const std::string text = terminal_text(report, folder);
    if (count_new_findings(report) > 0) GTEST_FAIL() << text;
    fmt::print("{}", text);
  }

 private:
  Report find_differences(const std::vector<KnownFinding>& known) const {
    Vocabulary vocabulary;
    vocabulary.test_only({&family_, 1});
    vocabulary.restrict_to(suite_.declaration);
    const auto oracle = make_libtorch_backend(Budget().bytes);
    const auto subject = make_subject(suite_.make_backend(), suite_.declaration);
    Report report = search({.oracle = *oracle,
                            .subject = *subject,
                            .vocabulary = vocabulary,
                            .source = random_programs(suite_.seed, vocabulary),
                            .ignored = facets_named(suite_.ignore),
                            .programs = suite_.programs,
                            .jobs = suite_.jobs,
                            .known = known});
    // Factories make every family's inputs, and have a test of their own.
    std::erase_if(report.findings, [&](const Finding& finding) {
      return family_ != "factory" && op_for(finding.overload).family == "factory" &&
             !describes_a_fault(finding.actual);
    });
    report.seed = suite_.seed;
    report.command = fmt::format("--gtest_filter={}.{}", suite_.name, family_);
    return report;
  }

  ConformanceSuite suite_;
  std::string family_;
};

}  // namespace

void register_conformance_tests(const ConformanceSuite& suite) {
  for (const std::string_view name : op_families()) {
    const std::string family(name);
    testing::RegisterTest(suite.name.c_str(), family.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [=]() -> testing::Test* { return new FamilyTest(suite, family); });
  }
}

}  // namespace stridecheck
