#pragma once

#include "ir/side_table.hpp"

namespace spvopt {

/// Whether it is Block, Offset, ArrayStride or another decoration that lays a type out in memory.
bool isLayoutDecoration(const Annotation& annotation);

/// For each type and constant with an explicit layout, the same one without it. Twins are added to the module when
/// they are first asked for. What has no layout is its own twin.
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

  /// All that had a layout and their twins.
  std::span<Instruction* const> pairs() const { return pairs_; }

 private:
  Instruction* twinOf(Instruction* root);
  Instruction* makeTwin(Instruction* original);

  Module& module_;
  InstructionMap<Instruction*> twins_;
  std::vector<Instruction*> pairs_;
};

}  // namespace spvopt
