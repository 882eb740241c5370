#include "cli/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "cli/flag_values.hpp"
#include "cli/progress_line.hpp"
#include "oracle/backends/engine.hpp"
#include "oracle/backends/libtorch.hpp"
#include "reports/folder.hpp"
#include "reports/terminal.hpp"

namespace stridecheck::cli {
namespace {

constexpr int kMostJobs = 1024;

std::atomic<bool> interrupted = false;

/// The first Ctrl-C winds the run up; a second one ends the process as usual.
void note_interrupt(int signal) {
  interrupted = true;
  std::signal(signal, SIG_DFL);
}

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

FacetSet parse_facets(const std::string& text) {
  FacetSet facets;
  for (const std::string& name : parse_list(text)) {
    const auto* found = std::ranges::find(kFacetNames, name);
    if (found == kFacetNames.end()) {
      throw std::invalid_argument(
          fmt::format("'{}' is no facet. Facets: {}", name, fmt::join(kFacetNames, ", ")));
    }
    facets.set(found - kFacetNames.begin());
  }
  return facets;
}

}  // namespace

std::string shell_quoted(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+,./:=@").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word)
    quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return quoted + '\'';
}

Comparison::Comparison(const Budget& budget) : budget_(budget), jobs_(usable_cores()) {}

void Comparison::add_flags(std::vector<Flag>& flags) {
  flags.insert(flags.end(),
               {{"--ignore", "FACET,...", "Facets to leave uncompared",
                 [this](const std::string& text) {
                   ignored_ = parse_facets(text);
                   repeat_flags_ += " --ignore " + shell_quoted(text);
                 }},
                {"--jobs", "N", "Worker processes (default: one for each core)",
                 [this](const std::string& text) { jobs_ = parse_number(text, 1, kMostJobs); }},
                {"--out", "DIR", "The report's folder (default: stridecheck-report)",
                 [this](const std::string& text) { out_ = text; }}});
}

Search Comparison::plan(ProgramSource source) {
  prepare_report_folder(out_);
  oracle_ = make_libtorch_backend(budget_.bytes);
  subject_ = make_subject(make_engine_backend());
  return {.oracle = *oracle_,
          .subject = *subject_,
          .vocabulary = vocabulary_,
          .source = std::move(source),
          .budget = budget_,
          .ignored = ignored_,
          .jobs = jobs_,
          .interrupted = &interrupted};
}

ExitStatus Comparison::run(Search plan, const std::function<void(Report&)>& label) const {
  std::signal(SIGINT, note_interrupt);
  std::signal(SIGTERM, note_interrupt);
  plan.on_status = make_progress_line();
  Report report = search(plan);
  plan.on_status = nullptr;

  label(report);
  report.command += repeat_flags_;
  // The files first: a reader that has closed our output must not cost the report.
  write_report_folder(report, out_);
  fmt::print("{}", terminal_text(report));
  return report.findings.empty() ? kAllWell : kFound;
}

}  // namespace stridecheck::cli
