// Writes reports for the Python tests to read:
//   report_driver planted DIR      of a run on the planted faults
//   report_driver reworded DIR     of a run in which every op's every message differs
//   report_driver FILE DIR         of the report.json FILE
#include <cstdio>
#include <exception>

#include "properties/findings/json.hpp"
#include "reports/folder.hpp"
#include "reports/terminal.hpp"
#include "tests/reports/planted.hpp"

namespace stridecheck::testing {
namespace {

Report report_of(const std::string& source) {
  if (source == "planted") return report_on(planted_faults(), 1500);
  if (source != "reworded") return load_report(source);
  std::vector<Fault> faults;
  for (const Op& op : all_ops()) {
    if (&op != ops_named(op.name).front()) continue;
    faults.push_back(after(std::string(op.name),
                           [](Outcome& outcome, const TensorInfo&) { outcome.message = "other"; }));
  }
  return report_on(faults, 150);
}

}  // namespace
}  // namespace stridecheck::testing

int main(int argc, char** argv) {
  using namespace stridecheck;
  try {
    if (argc != 3) throw std::invalid_argument("usage: report_driver planted|reworded|FILE DIR");
    const Report report = testing::report_of(argv[1]);
    write_report_folder(report, argv[2]);
    std::fputs(terminal_text(report, argv[2]).c_str(), stdout);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
