#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

// Python's pickle format, as far as checkpoints use it, read as inert data.
namespace strided::io::pickle {

/// The instructions, under the names that Python's `pickletools` gives them.
enum class Op : uint8_t {
  Mark = '(',
  EmptyTuple = ')',
  Stop = '.',
  BinFloat = 'G',
  BinInt = 'J',
  BinInt1 = 'K',
  BinInt2 = 'M',
  None = 'N',
  BinPersId = 'Q',
  Reduce = 'R',
  BinUnicode = 'X',
  EmptyList = ']',
  Append = 'a',
  Build = 'b',
  Global = 'c',
  Appends = 'e',
  BinGet = 'h',
  LongBinGet = 'j',
  BinPut = 'q',
  LongBinPut = 'r',
  SetItem = 's',
  Tuple = 't',
  SetItems = 'u',
  EmptyDict = '}',
  Proto = 0x80,
  Tuple1 = 0x85,
  Tuple2 = 0x86,
  Tuple3 = 0x87,
  NewTrue = 0x88,
  NewFalse = 0x89,
  Long1 = 0x8a,
  ShortBinUnicode = 0x8c,
  StackGlobal = 0x93,
  Memoize = 0x94,
  Frame = 0x95,
};

inline constexpr std::string_view kOrderedDict = "collections.OrderedDict";

/// Objects may be shared, and may hold themselves.
struct Object {
  enum class Kind { None, Bool, Int, Float, String, Name, List, Tuple, Dict, Call, Persistent };

  Kind kind;
  /// A Bool or an Int, or the bits of a Float.
  int64_t number = 0;
  /// A String; a Name such as "torch.FloatStorage"; or the name that a Call would call.
  std::string_view text;
  /// A Dict has keys and values in turn. A Call has its tuple of arguments, a Persistent its id.
  std::vector<Object*> items;
};

/// The objects that a pickle describes. They point into its bytes, which must outlive them.
class Graph {
 public:
  /// Throws RuntimeError if the pickle is malformed. `check_name` sees each name, and may throw.
  Graph(std::string_view bytes, void (*check_name)(std::string_view));

  const Object& root() const { return *root_; }

 private:
  class Machine;

  std::deque<Object> objects_;
  std::deque<std::string> names_;
  const Object* root_;
};

}  // namespace strided::io::pickle
