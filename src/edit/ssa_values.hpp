#pragma once

#include "analysis/reaching_definitions.hpp"

namespace spvopt {

/// The editing half of SSA construction. Given the value of each write, it creates the phis that the reads need.
class SsaValues {
 public:
  using Slot = ReachingDefinitions::Slot;

  struct SlotValue {
    Type* type = nullptr;
    /// The slot holds this before any write. Null means undefined.
    Instruction* initial = nullptr;
    /// If this is set, it is used wherever the slot would need a phi.
    Instruction* onlyValue = nullptr;
    /// If this is set, the slot's phis inherit its RelaxedPrecision and NonUniform decorations.
    const Instruction* decoratedLike = nullptr;
  };

  /// `slots` is indexed by Slot, and must outlive this object.
  SsaValues(Module& module, const ReachingDefinitions& definitions, std::span<const SlotValue> slots);

  /// Writes and reads must come in the order of their events.
  void write(std::uint32_t event, Instruction* value) { written_[event] = value; }
  Instruction* read(std::uint32_t event, Slot slot) { return valueOf(definitions_.definitionOf(event), slot); }
  /// Gives the phis their operands. Call this after the last write.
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
