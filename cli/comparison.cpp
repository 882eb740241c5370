#include "cli/comparison.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "cli/flag_values.hpp"
#include "cli/progress_line.hpp"
#include "oracle/backends/engine.hpp"
#include "oracle/backends/libtorch.hpp"
#include "properties/adoption/merge.hpp"
#include "properties/search/declared.hpp"
#include "reports/folder.hpp"
#include "reports/terminal.hpp"

namespace stridecheck::cli {
namespace {

constexpr int kMostJobs = 1024;
constexpr int32_t kMostShards = 1'000'000;
constexpr double kMostSecondsToAnswer = 24 * 3600;
constexpr int64_t kMostMebibytes = int64_t{1} << 30;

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

/// Reads I/N. Shard N of N may be called 0 too, since schedulers count from either.
Shard parse_shard(const std::string& text) {
  const size_t slash = text.find('/');
  if (slash == std::string::npos)
    throw std::invalid_argument(fmt::format("'{}' is not of the form I/N, such as 2/8", text));
  const int32_t count = parse_number(text.substr(slash + 1), 1, kMostShards);
  return {(parse_number(text.substr(0, slash), 0, count) + count - 1) % count, count};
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

void Publication::add_flags(std::vector<Flag>& flags) {
  flags.insert(flags.end(),
               {{"--known", "FILE", "Accepted findings, which do not fail the run",
                 [this](const std::string& text) { known_path_ = text; }},
                {"--update-known", "", "Write what is found to that file, and keep its reasons",
                 [this](const std::string&) { updates_known_ = true; }},
                {"--out", "DIR", "The report's folder (default: stridecheck-report)",
                 [this](const std::string& text) { out_ = text; }}});
}

void Publication::prepare() {
  if (updates_known_ && !known_path_)
    throw std::invalid_argument("--update-known needs --known FILE");
  if (known_path_ && exists(*known_path_)) {
    known_ = load_known(*known_path_);
  } else if (known_path_ && !updates_known_) {
    throw std::invalid_argument(
        fmt::format("there is no file {}; --update-known writes it", known_path_->string()));
  }
  if (updates_known_ && access(absolute(*known_path_).parent_path().c_str(), W_OK) != 0)
    throw std::system_error(errno, std::generic_category(),
                            "cannot write " + known_path_->string());
  prepare_report_folder(out_);
}

std::string Publication::repeat_flags() const {
  return known_path_ ? " --known " + shell_quoted(*known_path_) : "";
}

ExitStatus Publication::publish(Report report) {
  const bool updates = updates_known_ && !report.interrupted;
  if (updates) update_known(known_, report);
  if (known_path_) mark_known(report, known_.findings);
  // The files first: a reader that has closed our output must not cost the report.
  write_report_folder(report, out_);
  if (updates) {
    write_whole(weakly_canonical(*known_path_), to_text(known_));
    report.notes.push_back(
        fmt::format("{} now lists {} findings", known_path_->string(), known_.findings.size()));
  } else if (updates_known_) {
    report.notes.push_back(known_path_->string() +
                           " is left as it was, since the run was interrupted");
  }
  fmt::print("{}", terminal_text(report, out_));
  return count_new_findings(report) == 0 ? kAllWell : kFound;
}

Comparison::Comparison(const Budget& budget) : budget_(budget), jobs_(usable_cores()) {}

void Comparison::add_flags(std::vector<Flag>& flags) {
  const auto add_repeated = [&](const Flag& flag) {
    flags.push_back(flag);
    flags.back().take = [this, flag](const std::string& text) {
      flag.take(text);
      repeat_flags_ += fmt::format(" {} {}", flag.name, shell_quoted(text));
    };
  };
  add_repeated({"--subject-cmd", "COMMAND", "Starts the library to check (default: the engine)",
                [this](const std::string& text) {
                  if (text.empty()) throw std::invalid_argument("the command is empty");
                  command_.command = text;
                }});
  add_repeated({"--ignore", "FACET,...", "Facets to leave uncompared",
                [this](const std::string& text) { ignored_ = facets_named(parse_list(text)); }});
  add_repeated(
      {"--timeout", "SECONDS", "A call of --subject-cmd's that takes longer has hung (default: 5)",
       [this](const std::string& text) {
         const std::chrono::duration<double> time(parse_number(text, 0.1, kMostSecondsToAnswer));
         command_.time = duration_cast<std::chrono::milliseconds>(time);
       }});
  add_repeated({"--memory", "MIB", "What each of its processes may use (default: 4096)",
                [this](const std::string& text) {
                  command_.resident_bytes = parse_number<int64_t>(text, 1, kMostMebibytes) << 20;
                }});
  flags.push_back({"--jobs", "N", "Worker processes (default: one for each core)",
                   [this](const std::string& text) { jobs_ = parse_number(text, 1, kMostJobs); }});
  publication_.add_flags(flags);
}

void Comparison::add_selection_flags(std::vector<Flag>& flags, std::string_view ops) {
  flags.push_back({"--ops", "NAME_OR_FAMILY,...",
                   fmt::format("Test only these {}; 'stridecheck ops' lists them", ops),
                   [this](const std::string& text) {
                     vocabulary_.test_only(parse_list(text));
                     ops_flag_ = " --ops " + shell_quoted(text);
                   }});
  flags.push_back({"--shard", "I/N", "Run only the I-th of N parts of the programs",
                   [this](const std::string& text) { shard_ = parse_shard(text); }});
}

Search Comparison::plan(ProgramSource source) {
  if (shard_.count > 1 && publication_.updates_known())
    throw std::invalid_argument("a shard sees only some findings; give --update-known to merge");
  publication_.prepare();
  command_.processes = jobs_;
  subject_ = command_.command.empty() ? make_subject(make_engine_backend())
                                      : make_subprocess_subject(command_);
  vocabulary_.restrict_to(subject_->declaration());
  oracle_ = make_libtorch_backend(budget_.bytes);
  return {.oracle = *oracle_,
          .subject = *subject_,
          .vocabulary = vocabulary_,
          .source = std::move(source),
          .budget = budget_,
          .ignored = ignored_,
          .jobs = jobs_,
          .interrupted = &interrupted,
          .shard = shard_,
          .known = publication_.known()};
}

ExitStatus Comparison::run(Search plan, const std::function<void(Report&)>& label) {
  std::signal(SIGINT, note_interrupt);
  std::signal(SIGTERM, note_interrupt);
  plan.on_status = make_progress_line();
  Report report = search(plan);
  plan.on_status = nullptr;

  label(report);
  report.command += shard_flag(shard_.index, shard_.count) + ops_flag_ + repeat_flags_ +
                    publication_.repeat_flags();
  return publication_.publish(std::move(report));
}

}  // namespace stridecheck::cli
