#pragma once

#include "spv-fuzz/structured/body.hpp"

namespace spvopt::fuzz {

/// Writes the parts of one function that no branch leaves: values, conditions, effects and calls.
///
/// An Option is a tag and a number, which is undefined unless the tag is 1.
class Operations {
 public:
  /// The function may call those numbered below `callees`.
  Operations(Random& random, Body& body, uint32_t callees) : random_(random), body_(body), callees_(callees) {}

  /// Even functions return a number, and odd ones an Option.
  static Kind resultOf(uint32_t function) { return function % 2 == 0 ? Kind::Number : Kind::Option; }

  void declareVariables();
  void statement();
  /// Makes a number visible in the output.
  void record(const Id& number);
  /// Records what the variables hold.
  void recordVariables();

  Id number();
  Id condition();
  Id option();
  Id some(const Id& number);
  /// A number below 4.
  Id selector();
  /// Iterator::next() of `a..b`, `a..=b` or `(a..b).step_by(2)`, for a Range of a start, an end and a flag.
  /// Both ids are variables; `item` gets the Option.
  void rangeNext(const Id& range, const Id& item);

 private:
  Id variable(Kind kind) { return variables_[static_cast<size_t>(kind)][random_.below(2)]; }
  Id load(Kind kind);
  Id pointer();
  void call();

  Random& random_;
  Body& body_;
  uint32_t callees_;
  Id variables_[3][2];  // By kind.
  Id array_;
};

}  // namespace spvopt::fuzz
