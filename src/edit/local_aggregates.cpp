#include "edit/local_aggregates.hpp"

#include "analysis/control_flow.hpp"
#include "analysis/memory_effect.hpp"
#include "analysis/pointer_path.hpp"
#include "edit/copy_memory.hpp"
#include "ir/effects.hpp"
#include "ir/opcodes.hpp"

namespace spvopt {
namespace {

bool isCandidate(const Instruction& variable) {
  if (!variable.type()->isPointer() || variable.hasDecoration(Decoration::Volatile)) return false;
  const Type& type = *variable.type()->pointee();
  return (type.memberCount() > 0 || type.isArray()) && !type.containsStorageOnly() && !type.hasVolatileMember();
}

class Gatherer {
 public:
  Gatherer(const Function& function, bool (*isWanted)(const Type&)) : function_(function), owners_(function.module()) {
    for (Instruction* variable : function.entry()->instructions()) {
      if (!variable->isVariable()) break;
      if (!isCandidate(*variable) || !isWanted(*variable->type()->pointee())) continue;
      owners_[variable] = locals_.size();
      locals_.push_back({variable, {}, {}, {}, {}});
    }
  }

  std::vector<LocalAggregate> run(bool& changed) {
    if (locals_.empty()) return {};
    const auto flow = controlFlowOf(function_);
    for (const Block* block : flow->blocks()) {
      for (Instruction* instruction : block->allInstructions()) {
        if (mayTakeAddress(instruction->op())) changed |= visit(instruction);
      }
    }
    // The walk missed unreachable code, and phis that use a pointer which is defined later.
    for (const Block* block : function_.blocks()) {
      for (const Instruction* instruction : block->instructions()) {
        if (flow->isReachable(block) && !instruction->is(Op::Phi)) break;
        disqualifyOperands(*instruction, 0);
      }
    }
    std::erase_if(locals_, [](const LocalAggregate& local) { return !local.variable; });
    return std::move(locals_);
  }

 private:
  LocalAggregate* ownerOf(const Instruction* pointer) {
    const std::size_t* owner = owners_.find(pointer);
    return owner ? &locals_[*owner] : nullptr;
  }

  /// Returns whether it changed the code.
  bool visit(Instruction* instruction) {
    if (instruction->isDebug()) {
      LocalAggregate* local = instruction->isDebug(DebugOp::Declare) ? ownerOf(instruction->operand(3)) : nullptr;
      if (local) local->declarations.push_back(instruction);
    } else if (instruction->is(Op::CopyMemory) && !hasOrderingOperands(*instruction) &&
               (ownerOf(instruction->operand(0)) || ownerOf(instruction->operand(1)))) {
      Builder builder(instruction);
      Instruction* load = loadCopySource(builder, *instruction);
      addUse(load);
      addUse(storeCopyTarget(builder, *instruction, load));
      instruction->erase();
      return true;
    } else {
      addUse(instruction);
    }
    return false;
  }

  void addUse(Instruction* user) {
    const bool isChain = user->isAccessChain() && user->operandCount() > 1;
    LocalAggregate* local = isChain || user->is(Op::Load, Op::Store) ? ownerOf(user->operand(0)) : nullptr;
    if (!local) return disqualifyOperands(*user, 0);
    if (isChain) {
      const PointerPath path(user);
      if (!path.isExact() || !path.isInVariable()) return disqualifyOperands(*user, 0);
      owners_[user] = static_cast<std::size_t>(local - locals_.data());
      return local->chains.push_back(user);
    }
    disqualifyOperands(*user, isPlainAccess(*user) ? 1 : 0);
    (user->is(Op::Load) ? local->loads : local->stores).push_back(user);
  }

  void disqualifyOperands(const Instruction& user, std::size_t from) {
    for (const Instruction* value : user.values(from)) {
      if (LocalAggregate* local = ownerOf(value)) local->variable = nullptr;
    }
  }

  const Function& function_;
  InstructionMap<std::size_t> owners_;
  std::vector<LocalAggregate> locals_;
};

}  // namespace

std::vector<LocalAggregate> gatherLocalAggregates(Function& function, bool (*isWanted)(const Type&), bool& changed) {
  return Gatherer(function, isWanted).run(changed);
}

}  // namespace spvopt
