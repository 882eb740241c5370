#pragma once

#include <stdexcept>

namespace strided {

/// The base of all that the engine throws. `what()` is PyTorch's text for the same mistake.
/// A call that throws has changed nothing.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  /// The name of the class that PyTorch raises in Python, such as "IndexError".
  virtual const char* kind() const noexcept = 0;
};

class RuntimeError : public Error {
 public:
  using Error::Error;
  const char* kind() const noexcept override { return "RuntimeError"; }
};

class IndexError : public Error {
 public:
  using Error::Error;
  const char* kind() const noexcept override { return "IndexError"; }
};

class ValueError : public Error {
 public:
  using Error::Error;
  const char* kind() const noexcept override { return "ValueError"; }
};

class TypeError : public Error {
 public:
  using Error::Error;
  const char* kind() const noexcept override { return "TypeError"; }
};

class NotImplementedError : public Error {
 public:
  using Error::Error;
  const char* kind() const noexcept override { return "NotImplementedError"; }
};

}  // namespace strided
