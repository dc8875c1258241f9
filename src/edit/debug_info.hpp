#pragma once

// Maintenance of NonSemantic.Shader.DebugInfo and OpenCL.DebugInfo.100. Their operands are weak uses: passes delete and
// move code without looking at them, and repairDebugInfo() fixes the dangling ones before the module is written.

#include "ir/side_table.hpp"

namespace spvopt {

bool hasDebugInfo(const Module& module);

/// Creates a DebugValue that is not yet in a block. It says that `value` is now the part at `path` of the source
/// variable that the DebugDeclare `declare` describes.
Instruction* createDebugValue(Module& module, const Instruction& declare, Instruction* value,
                              std::span<const std::uint32_t> path);

/// Declares `local`, a variable in an entry block, as the source variable of the DebugGlobalVariable `global`.
void declareAsLocal(const Instruction& global, Instruction* local);

/// Maps the locations of a callee to locations that have a DebugInlinedAt for one call site.
class InlinedLocations {
 public:
  InlinedLocations(Module& module, LocationId call);
  /// Returns the location for the inlined copy of an instruction that had `location` in the callee.
  LocationId operator[](LocationId location);

 private:
  Instruction* inlinedScope(Instruction* scope);
  Instruction* inlinedAt(Instruction* inCallee);
  Instruction* callSite(const Instruction& scope);

  Module& module_;
  LocationId callId_;
  Location call_;
  Instruction* callSite_ = nullptr;
  LocationId lastOriginal_ = LocationId::None;
  LocationId lastInlined_;
  InstructionMap<Instruction*> copies_;
};

/// Drops or blanks each debug instruction that refers to an erased value, or to one that does not dominate it.
void repairDebugInfo(Module& module);

}  // namespace spvopt
