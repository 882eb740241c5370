#include "json.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "limits.hpp"
#include "text.hpp"

namespace strided::io {
namespace {

using Json = nlohmann::json;
using Kind = JsonItem::Kind;

class Walker final : public Json::json_sax_t {
 public:
  explicit Walker(kernels::FunctionRef<const JsonItem&> visit) : visit_(visit) {}

  bool null() override { return show(Kind::Null); }
  bool boolean(bool) override { return show(Kind::Other); }
  bool number_integer(int64_t) override { return show(Kind::Other); }
  bool number_unsigned(uint64_t number) override {
    if (!std::in_range<int64_t>(number)) return show(Kind::Other);
    return show(Kind::Count, {}, static_cast<int64_t>(number));
  }
  bool number_float(double, const std::string&) override { return show(Kind::Other); }
  bool string(std::string& text) override { return show(Kind::String, text); }
  bool binary(binary_t&) override { return show(Kind::Other); }
  bool start_object(size_t) override { return open(Kind::Object); }
  bool start_array(size_t) override { return open(Kind::Array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(std::string& text) override {
    key_ = text;
    return true;
  }
  bool parse_error(size_t position, const std::string& token, const Json::exception&) override {
    fail("its header is not valid JSON: at character {}, in {}", position, shown(token));
  }

 private:
  bool show(Kind kind, std::string_view text = {}, int64_t count = 0) {
    visit_({kind, depth_, key_, text, count});
    return true;
  }
  bool open(Kind kind) {
    show(kind);
    require_nesting(++depth_);
    return true;
  }
  bool close() {
    --depth_;
    return true;
  }

  kernels::FunctionRef<const JsonItem&> visit_;
  std::string key_;
  int depth_ = 0;
};

}  // namespace

void walk_json(std::string_view json, kernels::FunctionRef<const JsonItem&> visit) {
  Walker walker(visit);
  Json::sax_parse(json, &walker);
}

std::string json_string(std::string_view text) {
  try {
    return Json(text).dump();
  } catch (const Json::type_error&) {
    fail("the text {} is not UTF-8", shown(text));
  }
}

}  // namespace strided::io
