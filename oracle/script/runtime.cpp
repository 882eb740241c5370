#include "oracle/script/runtime.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "oracle/script/binding.hpp"
#include "oracle/script/held_tensor.hpp"

namespace stridecheck::script {
namespace {

[[noreturn]] void throw_failure(const Outcome& outcome) {
  if (outcome.status != Outcome::Status::kRaised) {
    // These are no Python classes, so no `except` clause names them.
    raise(outcome.status == Outcome::Status::kCrashed ? "Crash" : "Hang", outcome.message);
  }
  if (outcome.error_type == kOverBudget) {
    refuse(fmt::format("the call asks for {}, which is over the memory limit", outcome.message));
  }
  if (outcome.error_type == kUnknownDType) {
    refuse(fmt::format("the result's dtype, {}, is not supported", outcome.message));
  }
  raise(outcome.error_type, outcome.message);
}

Object package(const Op& op, Route route, std::vector<Object> tensors) {
  using Kind = Sequence::Kind;
  const bool is_aten = route == Route::kAten;
  if (op.returns == Returns::kTensor) return tensors.at(0);
  if (op.returns == Returns::kNothing) return {};
  if (op.returns == Returns::kValuesAndIndices && !is_aten) {
    return make_sequence(Kind::kValuesAndIndices, std::move(tensors), op.name);
  }
  const bool is_list = is_aten && op.returns == Returns::kTuple;
  return make_sequence(is_list ? Kind::kList : Kind::kTuple, std::move(tensors));
}

}  // namespace

Object Runtime::call(const Callee& callee, const Arguments& arguments) {
  const auto index = static_cast<int32_t>(record_.program.size());
  const Step& step = record_.program.emplace_back(bind_call(callee, arguments));
  record_.sources.push_back({current_->location, current_text()});
  Outcome outcome;
  try {
    outcome = backend_.call(index, step);
  } catch (const std::invalid_argument& unsupported) {
    refuse(unsupported.what());
  }
  if (!outcome.returned()) throw_failure(outcome);
  if (step.op->returns == Returns::kNumber) return make_number(outcome.number.value());
  std::vector<Object> tensors;
  tensors.reserve(outcome.tensors);
  for (int32_t item = 0; item < outcome.tensors; ++item) {
    tensors.push_back({std::make_shared<const HeldTensor>(backend_, Ref{index, item})});
  }
  return package(*step.op, callee.route, std::move(tensors));
}

Object Runtime::call_operator(std::string_view op_name, std::vector<Object> operands) {
  return call(operator_op(op_name), {std::move(operands)});
}

void Runtime::note_variable(std::string_view variable, const Object& value, size_t first_step) {
  const Sequence* sequence = value.sequence();
  const bool has_items = sequence && !sequence->items.empty();
  const auto* first = (has_items ? sequence->items.front() : value).as<Tensor>();
  const auto* last = (has_items ? sequence->items.back() : value).as<Tensor>();
  if (!first || !last) return;
  const size_t step = (*first)->ref().step;
  if (step < first_step || (*last)->ref().step != (*first)->ref().step) return;
  std::string& names = record_.sources[step].variable;
  names.append(names.empty() ? "" : ", ").append(variable);
}

std::string Runtime::current_text() const {
  // Each call of a chain holds all those before it, so whole texts would take quadratic room.
  constexpr size_t kEnd = 100;
  const auto text = std::string_view(source_.text).substr(current_->begin, end_ - current_->begin);
  if (text.size() <= 3 * kEnd) return std::string(text);
  size_t head = kEnd;
  size_t tail = text.size() - kEnd;
  while (!starts_character(text[head])) --head;
  while (!starts_character(text[tail])) ++tail;
  return fmt::format("{} ... {}", text.substr(0, head), text.substr(tail));
}

}  // namespace stridecheck::script
