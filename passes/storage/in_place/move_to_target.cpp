#include "passes/storage/in_place/move_to_target.hpp"

#include <algorithm>

#include "edit/logical_copy.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

/// Emits accesses to parts of the target, with the NonUniform decoration and memory operands of the copy's store.
class Target {
 public:
  Target(const Instruction& store, std::span<Instruction* const> address)
      : store_(store),
        module_(store.block()->function()->module()),
        root_(address[0]),
        indices_(operandsOf(address.subspan(1))) {}

  /// Stores the other members of a wrapper, and narrows the target to the local's member.
  void enter(const Wrapper& wrapper, Instruction* position) {
    for (std::uint32_t i = 0; i < wrapper.construct->operandCount(); ++i) {
      if (i == wrapper.member) continue;
      Builder builder(position);
      Instruction* pointer = pointerTo(builder, std::array{u32Constant(module_, i)});
      Instruction* value = copyLogical(builder, wrapper.construct->operand(i), pointer->type()->pointee());
      module_.appendOperands(builder.store(pointer, value), memoryOperands(*pointer));
    }
    indices_.emplace_back(u32Constant(module_, wrapper.member));
  }

  void redirect(Instruction* access) const {
    Builder builder(access);
    Instruction* pointer = pointerTo(builder, PointerPath(access->operand(0)).indices());
    redirectAccess(access, pointer, memoryOperands(*pointer));
  }

 private:
  Instruction* pointerTo(Builder& builder, std::span<Instruction* const> part) const {
    std::vector<Operand> indices = indices_;
    indices.insert(indices.end(), part.begin(), part.end());
    Instruction* pointer = builder.accessChain(root_, indices);
    if (pointer != root_ && isNonUniform(store_)) module_.decorate(pointer, Decoration::NonUniform);
    return pointer;
  }

  /// Under every layout, a part is aligned as its widest scalar is.
  std::vector<Operand> memoryOperands(const Instruction& pointer) const {
    const std::uint32_t mask = store_.optionalMask(2) & Literal(MemoryAccess::NonPrivatePointer).word;
    if (pointer.type()->storageClass() != StorageClass::PhysicalStorageBuffer) {
      return std::vector<Operand>(mask != 0 ? 1 : 0, Literal(mask));
    }
    std::uint32_t alignment = 1;
    for (const Type* part : partsInsideOut(module_, pointer.type()->pointee())) {
      if (part->memberCount() == 0) alignment = std::max(alignment, part->isScalar() ? part->width() / 8 : 8);
    }
    return {Literal(mask | Literal(MemoryAccess::Aligned).word), Literal(alignment)};
  }

  const Instruction& store_;
  Module& module_;
  Instruction* root_;
  std::vector<Operand> indices_;
};

}  // namespace

void moveToTarget(const LocalAggregate& local, const FinalCopy& copy, Instruction* start,
                  std::span<Instruction* const> address) {
  Target target(*copy.stores[0], address);
  for (const Wrapper& wrapper : copy.wrappers) target.enter(wrapper, copy.stores[0]);
  if (Instruction* initializer = local.initializer())
    target.redirect(Builder(start).store(local.variable, initializer));
  for (Instruction* load : copy.otherLoads(local)) target.redirect(load);
  for (Instruction* store : local.stores) target.redirect(store);
  for (Instruction* store : copy.stores) store->erase();
}

}  // namespace spvopt
