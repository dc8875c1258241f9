#include "passes/storage/in_place/visibility.hpp"

#include <algorithm>

#include "analysis/all_instructions.hpp"
#include "analysis/memory_order.hpp"

namespace spvopt {
namespace {

bool sharesOutputs(const Module& module) {
  for (const Instruction* entryPoint : module.entryPoints()) {
    const ExecutionModel stage{entryPoint->literal(0)};
    if (stage == ExecutionModel::TessellationControl || stage == ExecutionModel::MeshEXT ||
        stage == ExecutionModel::MeshNV) {
      return true;
    }
  }
  return false;
}

/// A barrier orders reads, but makes none itself.
std::vector<const Instruction*> findSharedReads(const Function& function) {
  std::vector<const Instruction*> reads;
  forEachInstruction(function, [&](const Instruction* instruction) {
    if (instruction->is(Op::ControlBarrier, Op::MemoryBarrier)) return;
    const MemoryEffect effect = memoryEffectOf(*instruction);
    if (isSharedMemory(effect.read) || effect.reads != Reach::Nothing) reads.push_back(instruction);
  });
  return reads;
}

}  // namespace

bool TargetVisibility::isExclusive(const PointerPath& target) {
  const StorageClass storage = target.storageClass();
  if (storage == StorageClass::Output) return !sharesOutputs(function_.module());
  if (storage != StorageClass::Workgroup) return isInvocationPrivate(storage);
  if (!target.isInVariable() || isWorkgroupBlock(*target.root())) return false;
  if (!ownElements_) ownElements_.emplace(function_);
  return ownElements_->isOwn(target);
}

bool TargetVisibility::mayBeRead(const PointerPath& target, std::size_t& budget) {
  // A caller may read anything.
  if (function_.entryPoints().empty()) return true;
  if (!sharedReads_) sharedReads_ = findSharedReads(function_);
  if (sharedReads_->size() > budget) return true;
  budget -= sharedReads_->size();
  return std::ranges::any_of(*sharedReads_, [&](const Instruction* read) {
    // An atomic or volatile access counts as reading all shared memory for the sake of order, which is no concern here.
    const MemoryEffect effect = memoryEffectOf(*read);
    return effect.read && !effect.isUnbounded ? aliasing_.mayAlias(PointerPath(effect.read), target)
                                              : aliasing_.mayRead(*read, target);
  });
}

}  // namespace spvopt
