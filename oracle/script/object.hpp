#pragma once

#include <complex>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "oracle/program/value.hpp"
#include "oracle/script/syntax.hpp"

// The Python values that a script computes with.
namespace stridecheck::script {

/// A Python exception: thrown in C++ while it is in flight, and an Object once it is caught.
struct PythonError {
  std::string type;
  std::string message;
};

/// Thrown for what Python would do but a script cannot. No script can catch it.
struct Refusal {
  std::string cause;
};

[[noreturn]] void raise(std::string_view type, std::string message);
[[noreturn]] void refuse(std::string_view cause);

/// The most items in a list or tuple, nested ones included, and the most bytes in a string.
inline constexpr size_t kLargestObject = size_t{1} << 24;
void require_within_limit(Integer size);
void require_within_depth(size_t depth);

class HeldTensor;
struct Sequence;
using Complex = std::complex<double>;
using String = std::shared_ptr<const std::string>;
using Tensor = std::shared_ptr<const HeldTensor>;
using Items = std::shared_ptr<Sequence>;
using Exception = std::shared_ptr<const PythonError>;

struct StorageOf {
  Tensor tensor;
  bool is_typed = false;
};

/// A module, function or class, by its full name: "torch.nn", "len", "IndexError".
struct Global {
  String path;
};

struct Object {
  std::variant<None, Ellipsis, bool, Integer, double, Complex, DType, MemoryFormat, String, Items,
               Tensor, StorageOf, Exception, Global>
      value;

  template <class T>
  const T* as() const {
    return std::get_if<T>(&value);
  }
  template <class T>
  bool is() const {
    return as<T>() != nullptr;
  }

  /// An int or a bool.
  std::optional<Integer> integer() const;
  /// Those or a float.
  std::optional<double> real() const;
  bool is_number() const { return real() || is<Complex>(); }
  /// Null unless it is a list, or a tuple of any kind.
  const Sequence* sequence() const;
};

struct Sequence {
  enum class Kind : uint8_t { kList, kTuple, kSize, kValuesAndIndices, kSlice };

  Kind kind = Kind::kList;
  std::vector<Object> items;
  /// The op that returned a kValuesAndIndices.
  std::string_view op_name;
  /// How deep it nests, and how many items it holds at all depths.
  size_t depth = 1;
  size_t weight = 0;

  bool is_list() const { return kind == Kind::kList; }
};

struct Keyword {
  std::string_view name;
  Object value;
};

struct Arguments {
  std::vector<Object> positional;
  std::vector<Keyword> keywords;
};

Object make_string(std::string text);
Object make_global(std::string path);
Object make_number(const Number& number);
Object make_sequence(Sequence::Kind kind, std::vector<Object> items, std::string_view op_name = {});

/// As Python's messages name it: "int", "Tensor", "torch.Size".
std::string type_name(const Object& object);
/// What Python's `repr` and `str` give.
std::string repr(const Object& object);
std::string str(const Object& object);
bool truth(const Object& object);

}  // namespace stridecheck::script
