// Writes reports for the Python tests to read:
//   report_driver planted DIR      of a run on the planted faults
//   report_driver reworded DIR     of a run in which every op's every message differs
//   report_driver miscomputed DIR  of a run in which ops that make values get the last one wrong
//   report_driver FILE DIR         of the report.json FILE
#include <cstdio>
#include <exception>

#include "properties/findings/json.hpp"
#include "reports/folder.hpp"
#include "reports/terminal.hpp"
#include "tests/reports/planted.hpp"

namespace stridecheck::testing {
namespace {

/// A run with `spoil` planted in each op for which `is_wanted` holds.
Report report_on_each(bool (*is_wanted)(const Op&), void (*spoil)(Outcome&, TensorInfo)) {
  std::vector<Fault> faults;
  for (const Op& op : all_ops()) {
    if (&op == ops_named(op.name).front() && is_wanted(op)) {
      faults.push_back(after(std::string(op.name), spoil));
    }
  }
  return report_on(faults, 400);
}

Report report_of(const std::string& source) {
  if (source == "planted") return report_on(planted_faults(), 1500);
  if (source == "reworded") {
    return report_on_each([](const Op&) { return true; },
                          [](Outcome& outcome, TensorInfo) { outcome.message = "other"; });
  }
  if (source == "miscomputed") {
    // Inputs are made by factories and views, and a step with a wrong input is never blamed.
    return report_on_each(
        [](const Op& op) { return op.effect != Effect::kView && op.family != "factory"; },
        [](Outcome&, TensorInfo tensor) {
          if (!tensor.storage.empty() && tensor.dtype != DType::kBool) {
            tensor.storage.back() ^= std::byte{0x20};
          }
        });
  }
  return load_report(source);
}

}  // namespace
}  // namespace stridecheck::testing

int main(int argc, char** argv) {
  using namespace stridecheck;
  try {
    if (argc != 3) throw std::invalid_argument("usage: report_driver KIND|FILE DIR");
    const Report report = testing::report_of(argv[1]);
    write_report_folder(report, argv[2]);
    std::fputs(terminal_text(report, argv[2]).c_str(), stdout);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
