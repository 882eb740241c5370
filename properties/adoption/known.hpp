#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "properties/findings/report.hpp"

// The file of accepted findings. docs/subjects.md has its format.
namespace stridecheck {

struct Script;

struct KnownFinding {
  std::string id;
  std::string op;
  Facet facet = Facet::kOutcome;
  /// What people wrote: the reason, and whole comment lines.
  std::string reason;
  std::string comments;
  /// For the reader alone.
  std::string expected;
  std::string actual;
  std::string program;
  std::shared_ptr<const Script> script;
};

struct KnownFile {
  std::vector<KnownFinding> findings;
  /// Those before the first finding, and those after the last.
  std::string opening_comments;
  std::string closing_comments;
};

/// Throws, with the file, the line and the cause, if it cannot be read or is malformed.
KnownFile load_known(const std::filesystem::path& path);
std::string to_text(const KnownFile& file);

/// Marks the report's findings that are known, and gives them their reasons.
void mark_known(Report& report, const std::vector<KnownFinding>& known);

/// Adds the report's new findings, drops the fixed ones, and keeps all else.
void update_known(KnownFile& file, const Report& report);

}  // namespace stridecheck
