#pragma once

#include "oracle/program/table/row.hpp"

namespace stridecheck::table {

template <class Table>
void copy_rows(Table& table) {
  constexpr Traits kCopy{.family = "copy"};
  constexpr Traits kCopyMethod = kCopy.spelled(Spelling::kMethodOnly);
  constexpr Traits kWrite{
      .family = "write", .effect = Effect::kWrite, .spelling = Spelling::kMethodOnly};
  constexpr auto kNonBlocking = flag("non_blocking", "rarely").defaults(false);
  constexpr auto kForceCopy = flag("copy", "rarely").defaults(false);

  table.add(CPP_METHOD(contiguous), "contiguous", kCopyMethod, self(),
            format("memory_format", "format").defaults(MemoryFormat::kContiguous).keyword());
  table.add(CPP_METHOD(clone), "clone", kCopy, self(), kFormatKeyword);
  table.add(CPP_METHOD(to), "to.dtype", kCopyMethod, self(), element_type("dtype", "dtype"),
            kNonBlocking, kForceCopy, kFormatKeyword);
  table.add(CPP_METHOD(to), "to.dtype_layout", kCopyMethod, self(),
            element_type("dtype", "never").or_none().keyword(), kNonBlocking.keyword(),
            kForceCopy.keyword(), kFormatKeyword);
  table.add(CPP_METHOD(type_as), "type_as", kCopyMethod, self(), operand("other", "tensor"));
  table.add(CPP_METHOD(resolve_conj), "resolve_conj", kCopy, self("often-flipped"));
  table.add(CPP_METHOD(resolve_neg), "resolve_neg", kCopy, self("often-flipped"));
  table.add(CPP_METHOD(item), "item", kCopyMethod.returning(Returns::kNumber), self("one-element"));

  table.add(CPP_METHOD(copy_), "copy_", kWrite, self("target"), operand("src", "source"),
            kNonBlocking);
  table.add(CPP_METHOD(fill_), "fill_.Scalar", kWrite, self("target"), number("value", "element"));
  table.add(CPP_METHOD(fill_), "fill_.Tensor", kWrite, self("target"),
            operand("value", "zero-dim-source"));
  table.add(CPP_METHOD(zero_), "zero_", kWrite.spelled(Spelling::kMethod), self("target"));
}

}  // namespace stridecheck::table
