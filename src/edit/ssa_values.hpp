#pragma once

#include "analysis/reaching_definitions.hpp"

namespace spvopt {

/// Turns solved reaching definitions into values: it is told what each write stores, and makes the phis that reads see.
class SsaValues {
 public:
  using Slot = ReachingDefinitions::Slot;

  struct SlotValue {
    Type* type = nullptr;
    /// What it holds before any write; null is undefined.
    Instruction* initial = nullptr;
    /// If set, what it holds wherever a phi would be needed.
    Instruction* onlyValue = nullptr;
    /// Whose RelaxedPrecision and NonUniform its phis take; may be null.
    const Instruction* decoratedLike = nullptr;
  };

  /// `slots` is indexed by Slot, and must outlive this.
  SsaValues(Module& module, const ReachingDefinitions& definitions, std::span<const SlotValue> slots);

  /// Call in the order of the events.
  void write(std::uint32_t event, Instruction* value) { written_[event] = value; }
  Instruction* read(std::uint32_t event, Slot slot) { return valueOf(definitions_.definitionOf(event), slot); }
  /// Gives the phis their operands. Call after the last write.
  void finish();
  /// The phi made for an entry of ReachingDefinitions::phis(), or null.
  Instruction* phi(std::size_t index) const { return phis_[index]; }

 private:
  Instruction* valueOf(ReachingDefinitions::Definition definition, Slot slot);

  Module& module_;
  const ReachingDefinitions& definitions_;
  std::span<const SlotValue> slots_;
  std::vector<Instruction*> written_;
  std::vector<Instruction*> phis_;
  std::vector<std::uint32_t> unfinished_;
};

/// Gives `value` the RelaxedPrecision and NonUniform decorations of `model`.
void inheritValueDecorations(Module& module, Instruction* value, const Instruction& model);

}  // namespace spvopt
