#include "passes/storage/in_place/visibility.hpp"

#include <algorithm>

namespace spvopt {

bool TargetVisibility::isExclusive(const PointerPath& target) {
  const StorageClass storage = target.storageClass();
  if (storage == StorageClass::Output) return ownsItsOutputs(function_);
  if (storage != StorageClass::Workgroup) return isInvocationPrivate(storage);
  if (!target.isInVariable() || isWorkgroupBlock(*target.root())) return false;
  if (!ownElements_) ownElements_.emplace(function_);
  return ownElements_->isOwn(target);
}

bool TargetVisibility::mayBeRead(const PointerPath& target, std::size_t& budget) {
  // A caller may read anything.
  if (function_.entryPoints().empty()) return true;
  if (order_.events().size() > budget) return true;
  budget -= order_.events().size();
  return std::ranges::any_of(order_.events(), [&](const MemoryOrder::Event& event) {
    // A barrier orders reads, but makes none itself.
    const Instruction* read = event.instruction;
    if (isBarrier(*read) || (!isSharedMemory(event.effect.read) && event.effect.reads == Reach::Nothing)) return false;
    // An atomic or volatile access counts as reading all shared memory for the sake of order, which is no concern here.
    const MemoryEffect effect = memoryEffectOf(*read);
    return effect.read && !effect.isUnbounded ? aliasing_.mayAlias(PointerPath(effect.read), target)
                                              : aliasing_.mayRead(*read, target);
  });
}

}  // namespace spvopt
