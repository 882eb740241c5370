#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <sstream>
#include <vector>

#include "reports/formats.hpp"
#include "reports/wording.hpp"

namespace stridecheck {
namespace {

using Findings = std::vector<const Finding*>;

pugi::xml_node add_case(pugi::xml_node suite, std::string_view group, const std::string& name) {
  pugi::xml_node test = suite.append_child("testcase");
  test.append_attribute("classname") = fmt::format("stridecheck.{}", group).c_str();
  test.append_attribute("name") = name.c_str();
  return test;
}

pugi::xml_node add_result(pugi::xml_node test, const char* kind, const std::string& message) {
  pugi::xml_node result = test.append_child(kind);
  result.append_attribute("message") = message.c_str();
  return result;
}

/// One element for all of them, since many readers show only a case's first.
void add_findings(pugi::xml_node test, const char* kind, const Findings& findings) {
  std::vector<std::string> titles;
  std::vector<std::string> details;
  for (const Finding* finding : findings) {
    titles.push_back(fmt::format("{}{} ({}){}{}", finding->known ? "known: " : "",
                                 title_of(*finding), finding->id,
                                 finding->reason.empty() ? "" : ": ", finding->reason));
    details.push_back(fmt::format("{}\n\n{}\n{}script:   {}\n", titles.back(), finding->program,
                                  sides_of(*finding, ""), reproducer_path(*finding)));
  }
  const std::string more = titles.size() > 1 ? fmt::format(", and {} more", titles.size() - 1) : "";
  add_result(test, kind, titles.front() + more).text() =
      fmt::to_string(fmt::join(details, "\n")).c_str();
}

void add_op(pugi::xml_node suite, const Report& report, const std::string& op, Findings findings) {
  const pugi::xml_node test = add_case(suite, family_of(op), op);
  const auto count = report.ops.find(op);
  if (!std::ranges::all_of(findings, &Finding::known)) {
    std::erase_if(findings, [](const Finding* finding) { return finding->known; });
    add_findings(test, "failure", findings);
  } else if (!findings.empty()) {
    add_findings(test, "skipped", findings);
  } else if (std::ranges::count(report.left_out.ops, op) > 0) {
    add_result(test, "skipped", "the subject lacks this op");
  } else if (count->second.ok == 0 && count->second.error == 0) {
    add_result(test, "skipped", "never exercised");
  }
}

void add_properties(pugi::xml_node suite, const Report& report) {
  pugi::xml_node properties = suite.append_child("properties");
  for (const auto& [name, value] : {std::pair{"oracle", report.oracle},
                                    {"subject", report.subject},
                                    {"seed", fmt::to_string(report.seed)},
                                    {"command", report.command}}) {
    pugi::xml_node property = properties.append_child("property");
    property.append_attribute("name") = name;
    property.append_attribute("value") = value.c_str();
  }
}

void add_totals(pugi::xml_node node, const Report& report, pugi::xml_node suite) {
  const auto cases = suite.children("testcase");
  const auto cases_with = [&](const char* kind) {
    return std::count_if(cases.begin(), cases.end(),
                         [&](pugi::xml_node test) { return !test.child(kind).empty(); });
  };
  node.append_attribute("name") = "stridecheck";
  node.append_attribute("tests") = std::distance(cases.begin(), cases.end());
  node.append_attribute("failures") = cases_with("failure");
  node.append_attribute("errors") = cases_with("error");
  if (node == suite) node.append_attribute("skipped") = cases_with("skipped");
  node.append_attribute("time") = fmt::format("{:.3f}", report.seconds).c_str();
}

}  // namespace

std::string junit_xml(const Report& report) {
  std::map<std::string, Findings> by_op;
  for (const auto& [op, count] : report.ops) by_op[op];
  for (const std::string& op : report.left_out.ops) by_op[op];
  for (const Finding& finding : report.findings) by_op[finding.op].push_back(&finding);

  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  pugi::xml_node suite = suites.append_child("testsuite");
  add_properties(suite, report);
  for (const auto& [op, findings] : by_op) add_op(suite, report, op, findings);
  const Verdict verdict = verdict_of(report);
  if (verdict.kind == Verdict::Kind::kIncomplete) {
    add_result(add_case(suite, "run", "complete"), "error", verdict.sentence);
  }
  std::vector<std::string> lines = remarks_on(report);
  lines.push_back(totals_of(report));
  suite.append_child("system-out").text() = fmt::to_string(fmt::join(lines, "\n")).c_str();
  add_totals(suites, report, suite);
  add_totals(suite, report, suite);

  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace stridecheck
