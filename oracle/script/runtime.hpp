#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "oracle/script/names.hpp"
#include "oracle/script/object.hpp"
#include "oracle/script/script.hpp"

namespace stridecheck::script {

/// A running script's reach into the world: the backend, whose calls it records, and the output.
class Runtime {
 public:
  Runtime(const Source& source, Backend& backend,
          const std::function<void(std::string_view)>& print)
      : source_(source), backend_(backend), print_(print) {}

  /// Says which expression the calls and errors that follow belong to. The text of a
  /// subscript that is assigned to runs on to the `end` of the value.
  void enter(const Expression& expression, uint32_t end = 0) {
    current_ = &expression;
    end_ = end > expression.end ? end : expression.end;
  }
  const Expression& current() const { return *current_; }

  /// Runs one step, and gives what Python would return or raises what it would raise.
  Object call(const Callee& callee, const Arguments& arguments);
  Object call_operator(std::string_view op_name, std::vector<Object> operands);

  /// Notes that `variable` takes `value`, if a step from `first_step` on made it.
  void note_variable(std::string_view variable, const Object& value, size_t first_step);

  void print(std::string_view text) const { print_(text); }
  ScriptRun& record() { return record_; }

 private:
  std::string current_text() const;

  const Source& source_;
  Backend& backend_;
  const std::function<void(std::string_view)>& print_;
  const Expression* current_ = nullptr;
  uint32_t end_ = 0;
  ScriptRun record_;
};

}  // namespace stridecheck::script
