#pragma once

#include "ir/side_table.hpp"

namespace spvopt {

/// Whether `annotation` is Block, Offset, ArrayStride or another decoration that lays a type out in memory.
bool isLayoutDecoration(const Annotation& annotation);

/// Maps each type or constant with an explicit layout to its twin, which is the same without the layout. A twin is
/// added to the module when it is first asked for. Anything without a layout is its own twin.
///
/// A twin keeps the names, the precision and the volatility of its members. A pointer type has a twin only if its
/// storage class can do without a layout.
class PlainTwins {
 public:
  explicit PlainTwins(Module& module) : module_(module), twins_(module) {}

  Type* ofType(Type* type) { return twinOf(type)->asType(); }
  /// `value` is a constant, a specialization constant or an OpUndef.
  Instruction* ofConstant(Instruction* value) { return twinOf(value); }
  bool hasLayout(Type* type) { return ofType(type) != type; }

  /// Lists each original that has a layout, followed by its twin, for all twins made so far.
  std::span<Instruction* const> pairs() const { return pairs_; }

 private:
  Instruction* twinOf(Instruction* root);
  Instruction* makeTwin(Instruction* original);

  Module& module_;
  InstructionMap<Instruction*> twins_;
  std::vector<Instruction*> pairs_;
};

}  // namespace spvopt
