#include "properties/adoption/known.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <tuple>
#include <utility>

#include "oracle/script/script.hpp"

namespace stridecheck {
namespace {

constexpr std::string_view kFormat = "stridecheck known findings 1";
constexpr std::string_view kBlanks = " \t";
constexpr std::string_view kIndent = "    ";
constexpr size_t kLongestSide = 200;

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(" \t\n") + 1));
}

/// The start of a subject's text, as one line of plain characters.
std::string summary_of(std::string_view text) {
  std::string line(text.substr(0, std::min(text.find('\n'), kLongestSide)));
  std::ranges::replace_if(
      line, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return trimmed(line);
}

/// `key: text`, with any further lines of the text indented.
std::string field(std::string_view key, const std::string& text) {
  std::istringstream lines(text);
  std::string line;
  std::getline(lines, line);
  std::string written = fmt::format("{}:{}{}\n", key, line.empty() ? "" : " ", line);
  while (std::getline(lines, line))
    written += fmt::format("{}{}\n", line.empty() ? "" : kIndent, line);
  return written;
}

class Reader {
 public:
  explicit Reader(Source source) : source_(std::move(source)) {}

  KnownFile read() && {
    std::istringstream lines(source_.text);
    for (std::string line; std::getline(lines, line);) {
      ++line_;
      const size_t indent = line.find_first_not_of(kBlanks);
      if (indent == std::string::npos) {
        if (value_) *value_ += '\n';
        if (file_.findings.empty()) file_.opening_comments += std::exchange(comments_, "");
      } else if (line.front() == '#') {
        comments_ += line + '\n';
      } else if (indent > 0 && value_) {
        continue_value(line, indent);
      } else {
        start_field(line);
      }
    }
    finish_finding();
    file_.closing_comments = comments_;
    return std::move(file_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause, int line = 0) const {
    throw ScriptError(source_.file_name, {line > 0 ? line : line_, 1}, cause);
  }

  void continue_value(const std::string& line, size_t indent) {
    if (margin_ == 0) margin_ = indent;
    *value_ += '\n' + line.substr(std::min(indent, margin_));
  }

  void start_field(const std::string& line) {
    const size_t colon = line.find(':');
    if (colon == std::string::npos)
      refuse("expected 'key: value', an indented line that continues one, or a # comment");
    const std::string key = trimmed(line.substr(0, colon));
    std::string value = trimmed(line.substr(colon + 1));
    value_ = nullptr;
    margin_ = 0;
    if (key == "format") {
      if (value != kFormat)
        refuse(fmt::format("this stridecheck reads only the format '{}'", kFormat));
      has_format_ = true;
      file_.opening_comments += std::exchange(comments_, "");
      return;
    }
    if (!has_format_) refuse(fmt::format("a file of known findings starts 'format: {}'", kFormat));
    if (key == "id") return start_finding(std::move(value));
    if (file_.findings.empty()) refuse("a finding starts with its 'id:'");

    KnownFinding& finding = file_.findings.back();
    finding.comments += std::exchange(comments_, "");
    const std::map<std::string_view, std::string*> places{
        {"op", &finding.op},         {"facet", &facet_},
        {"reason", &finding.reason}, {"expected", &finding.expected},
        {"actual", &finding.actual}, {"program", &finding.program}};
    const auto place = places.find(key);
    if (place == places.end())
      refuse(fmt::format("{:?} is no field; indent a line that continues the one before", key));
    if (!keys_.insert(key).second) refuse(fmt::format("this finding has '{}' twice", key));
    if (key == "program") program_line_ = line_;
    *(value_ = place->second) = std::move(value);
  }

  void start_finding(std::string id) {
    finish_finding();
    if (!is_finding_id(id)) refuse(fmt::format("{:?} is no id: one has 12 hexadecimal digits", id));
    if (!ids_.insert(id).second) refuse(fmt::format("{} is listed twice", id));
    file_.findings.push_back({.id = std::move(id), .comments = std::exchange(comments_, "")});
    id_line_ = line_;
    keys_.clear();
  }

  void finish_finding() {
    if (file_.findings.empty()) return;
    KnownFinding& finding = file_.findings.back();
    for (const char* key : {"op", "facet", "program"}) {
      if (!keys_.contains(key)) refuse(fmt::format("this finding lacks '{}'", key), id_line_);
    }
    // The blank lines make the script's line numbers the file's.
    finding.script = std::make_shared<const Script>(parse_script(
        source_.file_name, std::string(program_line_ - 1, '\n') + finding.program + '\n'));
    for (std::string* text : {&finding.op, &facet_, &finding.reason, &finding.expected,
                              &finding.actual, &finding.program}) {
      *text = trimmed(*text);
    }
    if (ops_named(finding.op).empty()) refuse(fmt::format("{:?} is no op", finding.op), id_line_);
    const auto* facet = std::ranges::find(kFacetNames, facet_);
    if (facet == kFacetNames.end()) refuse(fmt::format("{:?} is no facet", facet_), id_line_);
    finding.facet = static_cast<Facet>(facet - kFacetNames.begin());
  }

  Source source_;
  KnownFile file_;
  int line_ = 0;
  int id_line_ = 0;
  int program_line_ = 0;
  bool has_format_ = false;
  std::string comments_;
  std::string facet_;
  std::set<std::string> keys_;
  std::set<std::string> ids_;
  /// The field that an indented line adds to, and the indent of the first that did.
  std::string* value_ = nullptr;
  size_t margin_ = 0;
};

}  // namespace

KnownFile load_known(const std::filesystem::path& path) { return Reader(read_source(path)).read(); }

std::string to_text(const KnownFile& file) {
  std::string text = fmt::format("{}format: {}\n", file.opening_comments, kFormat);
  for (const KnownFinding& finding : file.findings) {
    text += '\n' + finding.comments + field("id", finding.id) + field("op", finding.op) +
            field("facet", std::string(name_of(finding.facet))) + field("reason", finding.reason) +
            field("expected", finding.expected) + field("actual", finding.actual) +
            field("program", '\n' + finding.program);
  }
  return file.closing_comments.empty() ? text : text + '\n' + file.closing_comments;
}

void mark_known(Report& report, const std::vector<KnownFinding>& known) {
  std::map<std::string_view, const KnownFinding*> by_id;
  for (const KnownFinding& entry : known) by_id[entry.id] = &entry;
  for (Finding& finding : report.findings) {
    const auto entry = by_id.find(finding.id);
    finding.known = entry != by_id.end();
    finding.reason = finding.known ? entry->second->reason : "";
  }
}

void update_known(KnownFile& file, const Report& report) {
  std::map<std::string, KnownFinding> by_id;
  for (KnownFinding& entry : file.findings) by_id[entry.id] = std::move(entry);
  for (const FixedFinding& fixed : report.fixed) by_id.erase(fixed.id);
  for (const Finding& finding : report.findings) {
    const auto [place, is_new] =
        by_id.try_emplace(finding.id, finding.id, finding.op, finding.facet);
    // A program that still shows its finding stays, so that the file changes only with the subject.
    if (!is_new && finding.first_program < 0) continue;
    place->second.expected = summary_of(finding.expected);
    place->second.actual = summary_of(finding.actual);
    place->second.program = finding.program;
  }
  file.findings.clear();
  for (auto& [id, entry] : by_id) file.findings.push_back(std::move(entry));
  std::ranges::stable_sort(
      file.findings, {}, [](const KnownFinding& entry) { return std::tie(entry.facet, entry.op); });
}

}  // namespace stridecheck
