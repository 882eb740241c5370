#include <fmt/format.h>

#include <memory>

#include "cli/command.hpp"
#include "oracle/backends/libtorch.hpp"
#include "reports/op_reference.hpp"

namespace stridecheck::cli {

Command ops_command() {
  const auto markdown = std::make_shared<bool>(false);
  return {"ops",
          "List each op with its family and value rule, and ATen's view ops that are not covered",
          {"stridecheck ops", "stridecheck ops --markdown > docs/ops.md"},
          {{"--markdown", "", "Print the reference page, with signatures and undefined rules",
            [=](const std::string&) { *markdown = true; }}},
          [=] {
            fmt::print("{}",
                       (*markdown ? op_reference_page : op_listing)(aten_aliasing_overloads()));
            return kAllWell;
          }};
}

}  // namespace stridecheck::cli
