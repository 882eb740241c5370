#include "reports/folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <set>
#include <system_error>
#include <vector>

#include "properties/findings/json.hpp"
#include "reports/formats.hpp"
#include "reports/wording.hpp"

namespace stridecheck {
namespace {

namespace fs = std::filesystem;

/// Whether we wrote the file under this name. A copy that someone has renamed is theirs.
bool is_reproducer(const fs::directory_entry& entry) {
  const fs::path& path = entry.path();
  if (!entry.is_regular_file() || path.extension() != ".py") return false;
  const std::string mark = fmt::format("{}{}:", kReproducerMark, path.stem().string());
  std::string start(mark.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == mark;
}

void remove_stale_reproducers(const Report& report, const fs::path& folder) {
  std::set<fs::path> current;
  for (const Finding& finding : report.findings) current.insert(folder / reproducer_path(finding));
  std::vector<fs::path> stale;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "reproducers")) {
    // One that was just replayed is this run's input, which the command to repeat it needs.
    const bool is_input = report.command.find(entry.path().filename()) != std::string::npos;
    if (!is_input && !current.contains(entry) && is_reproducer(entry)) stale.push_back(entry);
  }
  for (const fs::path& path : stale) fs::remove(path);
}

}  // namespace

void write_whole(const fs::path& path, std::string_view text) {
  const fs::path draft = fmt::format("{}.{}.tmp", path.string(), getpid());
  std::ofstream file(draft, std::ios::binary);
  file << text;
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (!error) fs::rename(draft, path, error);
  if (!error) return;
  std::error_code ignored;
  fs::remove(draft, ignored);
  throw std::system_error(error, "cannot write " + path.string());
}

void prepare_report_folder(const fs::path& folder) {
  for (const fs::path& each : {folder, folder / "reproducers"}) {
    std::error_code error;
    fs::create_directories(each, error);
    if (!error && access(each.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
    if (error) throw std::system_error(error, "cannot write a report in " + each.string());
  }
}

void write_report_folder(const Report& report, const fs::path& folder) {
  prepare_report_folder(folder);
  // First, since the other files can be made again from it.
  write_whole(folder / "report.json", to_json_text(report));
  const Report shown = printable(report);
  for (const Finding& finding : shown.findings) {
    write_whole(folder / reproducer_path(finding), reproducer_script(shown, finding));
  }
  write_whole(folder / "junit.xml", junit_xml(shown));
  write_whole(folder / "summary.md", summary_markdown(shown));
  write_whole(folder / "report.html", report_html(shown));
  remove_stale_reproducers(report, folder);
}

}  // namespace stridecheck
