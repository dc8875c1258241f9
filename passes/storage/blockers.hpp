#pragma once

#include "analysis/memory_effect.hpp"
#include "ir/side_table.hpp"

namespace spvopt {

/// Finds the instructions across which no access to shared memory is moved, whatever it touches.
class Blockers {
 public:
  explicit Blockers(const Module& module) : module_(module), harmlessCallees_(module) {}

  /// What kind of blocker it is, such as "a barrier"; null if it is none.
  const char* describe(const Instruction& instruction, const MemoryEffect& effect);

 private:
  bool staysPrivate(const Function* callee) const;

  const Module& module_;
  InstructionMap<char> harmlessCallees_;
};

/// Whether `pointer`, which may be null, leads to memory that can change and that others can see.
bool isSharedMemory(const Instruction* pointer);

}  // namespace spvopt
