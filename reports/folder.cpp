#include "reports/folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>

#include "properties/findings/json.hpp"

namespace stridecheck {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

void prepare_report_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error) throw std::system_error(error, "cannot write a report in " + folder.string());
}

void write_report_folder(const Report& report, const fs::path& folder) {
  write_whole(folder / "report.json", to_json_text(report));
}

}  // namespace stridecheck
