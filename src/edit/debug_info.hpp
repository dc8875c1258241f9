#pragma once

// Upkeep of NonSemantic.Shader.DebugInfo and OpenCL.DebugInfo.100. Their instructions are weak uses: passes delete and
// move code without looking at them, and repairDebugInfo() deals with what that left behind.

#include "ir/side_table.hpp"

namespace spvopt {

bool hasDebugInfo(const Module& module);

/// A DebugValue, standing nowhere yet, which says that the part at `path` of the variable that `declare` (a
/// DebugDeclare) describes now holds `value`.
Instruction* createDebugValue(Module& module, const Instruction& declare, Instruction* value,
                              std::span<const std::uint32_t> path);

/// Describes `local`, a variable in an entry block, as `global` (a DebugGlobalVariable) described the one it replaces.
void declareAsLocal(const Instruction& global, Instruction* local);

/// Gives code that is inlined at one call the scopes that say so.
class InlinedLocations {
 public:
  InlinedLocations(Module& module, LocationId call);
  /// For an instruction that had `location` in the callee.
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

/// Makes all debug instructions valid again: one whose subject is gone or does not reach it is dropped or blanked.
void repairDebugInfo(Module& module);

}  // namespace spvopt
