#include "passes/storage/blockers.hpp"

#include "ir/grammar.hpp"

namespace spvopt {
namespace {

/// Callees that are larger than this, with all that they call, are taken to have effects.
constexpr std::size_t kLargestCallee = 2000;

}  // namespace

bool isSharedMemory(const Instruction* pointer) {
  if (!pointer) return false;
  const StorageClass storage = pointer->type()->storageClass();
  return !isInvocationPrivate(storage) && storage != StorageClass::Input && storage != StorageClass::UniformConstant &&
         storage != StorageClass::PushConstant;
}

const char* Blockers::describe(const Instruction& instruction, const MemoryEffect& effect) {
  if (effect.reads < Reach::Shared && effect.writes < Reach::Shared) return nullptr;
  if (instruction.is(Op::FunctionCall)) {
    const Function* callee = instruction.operand(0)->asFunction();
    if (!harmlessCallees_.contains(callee)) harmlessCallees_[callee] = static_cast<char>(staysPrivate(callee));
    return harmlessCallees_[callee] ? nullptr : "a call with effects";
  }
  if (instruction.is(Op::ControlBarrier, Op::MemoryBarrier)) return "a barrier";
  if (opClass(instruction.op()) == OpClass::Atomic) return "an atomic operation";
  if (instruction.is(Op::Kill, Op::TerminateInvocation, Op::DemoteToHelperInvocation)) return "a kill or demote";
  if (instruction.is(Op::Load, Op::Store, Op::CopyMemory, Op::ImageRead)) return "a Volatile or Coherent access";
  return "an instruction that may touch any memory";
}

bool Blockers::staysPrivate(const Function* callee) const {
  InstructionSet seen(module_);
  std::vector<const Function*> pending{callee};
  std::size_t size = 0;
  while (!pending.empty()) {
    const Function* function = pending.back();
    pending.pop_back();
    if (!function->hasBody()) return false;
    for (const Block* block : function->blocks()) {
      for (const Instruction* instruction : block->instructions()) {
        if (++size > kLargestCallee) return false;
        if (instruction->is(Op::FunctionCall)) {
          if (seen.insert(instruction->operand(0))) pending.push_back(instruction->operand(0)->asFunction());
          continue;
        }
        const MemoryEffect effect = memoryEffectOf(*instruction);
        if (effect.reads != Reach::Nothing || effect.writes != Reach::Nothing) return false;
        if (isSharedMemory(effect.read) || isSharedMemory(effect.written)) return false;
      }
    }
  }
  return true;
}

}  // namespace spvopt
