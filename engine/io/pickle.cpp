#include "pickle.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "limits.hpp"

namespace strided::io::pickle {

using Kind = Object::Kind;

/// Pickle's stack machine, except that a call is noted and never made.
class Graph::Machine {
 public:
  Machine(Graph& graph, std::string_view bytes, void (*check_name)(std::string_view))
      : graph_(graph), rest_(bytes), check_name_(check_name) {}

  const Object* run() {
    for (Op op = next_op(); op != Op::Stop; op = next_op()) {
      step(op);
      require(std::max({graph_.objects_.size(), stack_.size(), marks_.size(), memo_.size()}) <=
                  kMaxPickleObjects,
              "its pickle has more than the limit of {} objects", kMaxPickleObjects);
    }
    expect(stack_.size() == 1 && marks_.empty(), "it does not end with one value");
    return stack_.back();
  }

 private:
  void step(Op op) {
    // clang-format off
    switch (op) {
      case Op::Proto: take(1); return;
      case Op::Frame: take(8); return;
      case Op::Mark: return marks_.push_back(stack_.size());
      case Op::None: return push({Kind::None});
      case Op::NewTrue: return push({Kind::Bool, 1});
      case Op::NewFalse: return push({Kind::Bool, 0});
      case Op::BinInt1: return push({Kind::Int, unsigned_number(1)});
      case Op::BinInt2: return push({Kind::Int, unsigned_number(2)});
      case Op::BinInt: return push({Kind::Int, signed_number(4)});
      case Op::Long1: return push({Kind::Int, signed_number(unsigned_number(1))});
      case Op::BinFloat: return push({Kind::Float, big_endian_bits()});
      case Op::BinUnicode: return push({Kind::String, 0, take(unsigned_number(4))});
      case Op::ShortBinUnicode: return push({Kind::String, 0, take(unsigned_number(1))});
      case Op::EmptyList: return push({Kind::List});
      case Op::EmptyDict: return push({Kind::Dict});
      case Op::EmptyTuple: return gather(Kind::Tuple, 0);
      case Op::Tuple1: return gather(Kind::Tuple, 1);
      case Op::Tuple2: return gather(Kind::Tuple, 2);
      case Op::Tuple3: return gather(Kind::Tuple, 3);
      case Op::Tuple: return gather(Kind::Tuple, close_mark());
      case Op::BinPersId: return gather(Kind::Persistent, 1);
      case Op::Append: return extend(Kind::List, 1);
      case Op::Appends: return extend(Kind::List, close_mark());
      case Op::SetItem: return extend(Kind::Dict, 2);
      case Op::SetItems: return extend(Kind::Dict, close_mark());
      case Op::BinPut: return remember(unsigned_number(1));
      case Op::LongBinPut: return remember(unsigned_number(4));
      case Op::Memoize: return remember(memo_.size());
      case Op::BinGet: return recall(unsigned_number(1));
      case Op::LongBinGet: return recall(unsigned_number(4));
      case Op::Global: return name_from_lines();
      case Op::StackGlobal: return name_from_stack();
      case Op::Reduce: return note_call();
      // The attributes of an OrderedDict, such as a state dict's `_metadata`, are dropped.
      case Op::Build: pop(); top(Kind::Dict); return;
      default:
        fail("its pickle has the instruction 0x{:02x}, which tensors, numbers, strings, lists, "
             "tuples and dicts do not need", static_cast<unsigned>(op));
    }
    // clang-format on
  }

  static void expect(bool condition, const char* fault) {
    require(condition, "its pickle is malformed: {}", fault);
  }

  std::string_view take(size_t count) {
    expect(count <= rest_.size(), "it ends early");
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return bytes;
  }
  Op next_op() { return static_cast<Op>(take(1)[0]); }
  std::string_view line() {
    const std::string_view text = take(rest_.find('\n'));
    take(1);
    return text;
  }
  int64_t unsigned_number(size_t width) {
    int64_t number = 0;
    std::memcpy(&number, take(width).data(), width);
    return number;
  }
  int64_t signed_number(size_t width) {
    require(width <= sizeof(int64_t), "it holds an integer that does not fit 64 bits");
    if (width == 0) return 0;
    const size_t unused = 64 - 8 * width;
    return (unsigned_number(width) << unused) >> unused;
  }
  int64_t big_endian_bits() { return static_cast<int64_t>(__builtin_bswap64(unsigned_number(8))); }

  void require_values(size_t count) const {
    expect(count <= stack_.size() - (marks_.empty() ? 0 : marks_.back()), "a value is missing");
  }
  void push(Object object) { stack_.push_back(&graph_.objects_.emplace_back(std::move(object))); }
  Object* pop() {
    require_values(1);
    Object* object = stack_.back();
    stack_.pop_back();
    return object;
  }
  /// The object that lies under `skipped` others.
  Object& top(Kind kind, size_t skipped = 0) {
    require_values(skipped + 1);
    Object& object = *stack_[stack_.size() - 1 - skipped];
    expect(object.kind == kind, "a value is of the wrong kind");
    return object;
  }
  /// How many values follow the last mark.
  size_t close_mark() {
    expect(!marks_.empty(), "a mark is missing");
    const size_t count = stack_.size() - marks_.back();
    marks_.pop_back();
    return count;
  }

  void move_into(Object& holder, size_t count) {
    holder.items.insert(holder.items.end(), stack_.end() - static_cast<ptrdiff_t>(count),
                        stack_.end());
    stack_.resize(stack_.size() - count);
  }
  void gather(Kind kind, size_t count) {
    require_values(count);
    Object holder{kind};
    move_into(holder, count);
    push(std::move(holder));
  }
  void extend(Kind kind, size_t count) {
    expect(kind != Kind::Dict || count % 2 == 0, "a key has no value");
    move_into(top(kind, count), count);
  }

  // Python numbers the memo's slots in order, so a slot far ahead is a lie and costs no memory.
  void remember(size_t slot) {
    require_values(1);
    expect(slot <= memo_.size() + 1, "it skips slots of the memo");
    memo_.resize(std::max(memo_.size(), slot + 1));
    memo_[slot] = stack_.back();
  }
  void recall(size_t slot) {
    expect(slot < memo_.size() && memo_[slot] != nullptr, "it recalls what it never stored");
    stack_.push_back(memo_[slot]);
  }

  void push_name(std::string_view module, std::string_view name) {
    std::string whole = fmt::format("{}.{}", module, name);
    check_name_(whole);
    push({Kind::Name, 0, graph_.names_.emplace_back(std::move(whole))});
  }
  void name_from_lines() {
    const std::string_view module = line();
    push_name(module, line());
  }
  void name_from_stack() {
    const std::string_view module = top(Kind::String, 1).text;
    const std::string_view name = top(Kind::String).text;
    stack_.resize(stack_.size() - 2);
    push_name(module, name);
  }

  void note_call() {
    const std::string_view callee = top(Kind::Name, 1).text;
    Object* arguments = &top(Kind::Tuple);
    stack_.resize(stack_.size() - 2);
    if (callee == kOrderedDict && arguments->items.empty()) return push({Kind::Dict});
    push({Kind::Call, 0, callee, {arguments}});
  }

  Graph& graph_;
  std::string_view rest_;
  void (*check_name_)(std::string_view);
  std::vector<Object*> stack_;
  std::vector<size_t> marks_;
  std::vector<Object*> memo_;
};

Graph::Graph(std::string_view bytes, void (*check_name)(std::string_view))
    : root_(Machine(*this, bytes, check_name).run()) {}

}  // namespace strided::io::pickle
