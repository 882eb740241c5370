#include "oracle/script/script.hpp"

#include <unordered_map>
#include <utility>

#include "oracle/script/members.hpp"
#include "oracle/script/names.hpp"

namespace stridecheck {
namespace {

using Kind = Expression::Kind;

/// Refuses, before anything runs, the imports, ops and builtins that scripts do not have.
class NameChecker {
 public:
  explicit NameChecker(const Source& source) : source_(source) {}

  void check(const Block& block) {
    for (const Statement& statement : block) check(statement);
  }

 private:
  void check(const Statement& statement) {
    const std::vector<Expression>& parts = statement.expressions;
    if (statement.kind == Statement::Kind::kImport) {
      paths_[parts[0].text] = imported(parts[1]);
    } else if (statement.kind == Statement::Kind::kAssign) {
      const std::string path = path_of(parts.back());
      for (size_t i = 0; i + 1 < parts.size(); ++i) assign(parts[i], path);
    } else {
      for (const Expression& part : parts) path_of(part);
    }
    check(statement.body);
    for (const Handler& handler : statement.handlers) {
      if (handler.classes) path_of(*handler.classes);
      paths_[handler.name].clear();
      check(handler.body);
    }
    check(statement.otherwise);
  }

  void assign(const Expression& target, const std::string& path) {
    if (target.kind == Kind::kName) {
      paths_[target.text] = path;
    } else if (target.kind == Kind::kSubscript) {
      path_of(target);
    } else {
      for (const Expression& part : target.operands) assign(part, "");
    }
  }

  /// Checks `expression`, and gives the path under `torch` that it is known to name, or "".
  std::string path_of(const Expression& expression) {
    std::string path;
    for (const Expression& operand : expression.operands) path = path_of(operand);
    try {
      if (expression.kind == Kind::kName) return path_of_name(expression.text);
      if (expression.kind != Kind::kAttribute) return "";
      if (!path.empty() && expression.text != "__name__")
        return resolve(path + '.' + expression.text);
      if (!script::is_member(expression.text)) script::refuse_unknown_op(expression.text);
      return "";
    } catch (const script::Refusal& refusal) {
      throw ScriptError(source_.file_name, expression.location, refusal.cause);
    }
  }

  std::string path_of_name(const std::string& name) {
    if (const auto found = paths_.find(name); found != paths_.end()) return found->second;
    script::builtin_named(name);
    // Without its import, `torch` ends in a NameError when the script runs.
    return name == "torch" ? name : "";
  }

  std::string imported(const Expression& path) {
    try {
      return resolve(path.text);
    } catch (const script::Refusal& refusal) {
      throw ScriptError(source_.file_name, path.location, refusal.cause);
    }
  }

  static std::string resolve(const std::string& path) {
    return script::torch_global(path).is<script::Global>() ? path : "";
  }

  const Source& source_;
  /// Every variable bound so far.
  std::unordered_map<std::string, std::string> paths_;
};

Script compile(Source source) {
  Block statements = parse(source);
  NameChecker(source).check(statements);
  return {std::move(source), std::move(statements)};
}

}  // namespace

Script parse_script(std::string file_name, std::string_view text) {
  return compile(make_source(std::move(file_name), text));
}

Script load_script(const std::filesystem::path& path) { return compile(read_source(path)); }

}  // namespace stridecheck
