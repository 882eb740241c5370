// Each page is a fixed shell, whose script draws it from the JSON that is put in here.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "properties/findings/json.hpp"
#include "properties/findings/sketch.hpp"
#include "properties/rules/rules.hpp"
#include "reports/explain/narration.hpp"
#include "reports/formats.hpp"
#include "reports/html/assets.hpp"
#include "reports/text.hpp"
#include "reports/wording.hpp"

namespace stridecheck {
namespace {

using Json = nlohmann::json;

std::string filled(std::string_view shell, std::string_view json) {
  constexpr std::string_view kSlot = "{{data}}";
  const size_t slot = shell.find(kSlot);
  std::string page(shell.substr(0, slot));
  // With no '<' in it, the data can neither end its element nor open a comment.
  for (const char letter : json) {
    if (letter == '<') {
      page += "\\u003c";
    } else {
      page += letter;
    }
  }
  return page.append(shell.substr(slot + kSlot.size()));
}

Json families_of(const Report& report) {
  Json families = Json::object();
  for (const auto& [op, count] : report.ops) families[op] = family_of(op);
  for (const std::string& op : report.left_out.ops) families[op] = family_of(op);
  for (const Finding& finding : report.findings) families[finding.op] = family_of(finding.op);
  return families;
}

Json rule_reasons() {
  Json reasons;
  for (const UndefinedRule& rule : rule_book().undefined) reasons[rule.name] = rule.reason;
  return reasons;
}

Json drawn(const ExplainedTensor& tensor, std::string name) {
  Json json = Json::parse(
      to_json_text(sketch_of(tensor.state, std::move(name), fmt::format("#{}", tensor.storage))));
  json["contiguous"] = contiguity_of(tensor.state);
  return json;
}

Json drawn_step(const Explanation& explanation, size_t index) {
  const ExplainedStep& step = explanation.steps[index];
  Json json{
      {"line", step.source.location.line},
      {"call", call_of(explanation, index)},
      {"made", what_it_made(step)},
      {"copies", bytes_copied_by(step) > 0},
      {"error", printable(step.error)},
      {"account", account_of_view(explanation, index)},
      {"results", Json::array()},
      {"results_left", step.results.size() - std::min(step.results.size(), kMostResultsShown)}};
  // A write leaves its target's layout as it was.
  if (step.operand && step.made != Made::kWrite) json["operand"] = drawn(*step.operand, "operand");
  for (size_t item = 0; item < std::min(step.results.size(), kMostResultsShown); ++item) {
    const std::string name = step.results.size() > 1 ? fmt::format("result {}", item) : "result";
    json["results"].push_back(drawn(step.results[item], name));
  }
  if (const auto& failure = step.view_failure) {
    json["seam"] = {{"outer", failure->crossing.seam.outer},
                    {"inner", failure->crossing.seam.inner},
                    {"cause", failure->cause}};
  }
  return json;
}

}  // namespace

std::string report_html(const Report& report) {
  const Verdict verdict = verdict_of(report);
  const Json words{{"verdict", verdict.word},         {"sentence", verdict.sentence},
                   {"remarks", remarks_on(report)},   {"facets", kFacetNames},
                   {"families", families_of(report)}, {"reasons", rule_reasons()}};
  return filled(kReportPage, fmt::format(R"({{"words":{},"report":{}}})", words.dump(),
                                         to_json_text(report, /*indent=*/-1)));
}

std::string explanation_html(const Explanation& explanation) {
  Json json{{"file", printable_line(explanation.file_name)},
            {"library", explanation.library},
            {"copying", copying_of(explanation)},
            {"uncaught", printable(explanation.uncaught.value_or(""))},
            {"steps", Json::array()}};
  for (size_t index = 0; index < explanation.steps.size(); ++index) {
    json["steps"].push_back(drawn_step(explanation, index));
  }
  return filled(kExplainPage, json.dump());
}

}  // namespace stridecheck
