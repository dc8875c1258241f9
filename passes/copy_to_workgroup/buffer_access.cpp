#include "passes/copy_to_workgroup/buffer_access.hpp"

#include <bit>

#include "analysis/aliasing.hpp"
#include "analysis/integer_range.hpp"
#include "analysis/users.hpp"
#include "ir/constants.hpp"

namespace spvopt::tiling {
namespace {

bool isStorageBuffer(const Instruction& root) {
  if (!root.type()->isPointer()) return false;
  const StorageClass storage = root.type()->storageClass();
  if (storage == StorageClass::PhysicalStorageBuffer) return true;
  return root.is(Op::Variable) &&
         (storage == StorageClass::StorageBuffer || (storage == StorageClass::Uniform && !isUniformBuffer(root)));
}

void descend(BufferAccess& access, Instruction* index) {
  Type* composite = access.element;
  Level::Kind kind = composite->isRuntimeArray() ? Level::RuntimeArray : Level::FixedArray;
  if (!access.isPhysical() && (access.levels.empty() || access.levels.back().kind == Level::Descriptor)) {
    kind = Level::Descriptor;
  }
  if (composite->isStruct()) kind = Level::Member;
  access.levels.push_back({kind, index, composite});
  access.element = composite->member(kind == Level::Member ? constantIndex(index).value_or(0) : 0);
}

std::optional<BufferAccess> describe(Instruction* instruction) {
  const Type* pointer = instruction->operand(0)->type();
  if (!pointer->isPointer() || !isBufferClass(pointer->storageClass())) return std::nullopt;
  const PointerPath path(instruction->operand(0));
  if (!path.isExact() || !isStorageBuffer(*path.root())) return std::nullopt;
  BufferAccess access{instruction, path.root(), {}, path.root()->type()->pointee()};
  if (const Instruction* chain = path.root(); chain->is(Op::PtrAccessChain)) {
    if (!chain->operand(0)->type()->isPointer()) return std::nullopt;
    access.root = chain->operand(0);
    access.element = access.root->type()->pointee();
    access.levels.push_back({Level::PointerOffset, chain->operand(1), access.root->type()});
    for (Instruction* index : chain->values(2)) descend(access, index);
  }
  for (Instruction* index : path.indices()) descend(access, index);
  return access;
}

bool endsInLane(const BufferAccess& access) {
  return !access.levels.empty() && access.levels.back().composite->isVector();
}

void widenToVectors(const Module& module, std::vector<BufferAccess>& accesses) {
  struct Use {
    std::uint32_t lanes = 0;
    bool isStored = false;
  };
  InstructionMap<Use> uses(module);
  for (const BufferAccess& access : accesses) {
    Use& use = uses[access.root];
    use.isStored |= access.isStore();
    if (access.element->isVector()) use.lanes = ~0U;
    if (!endsInLane(access)) continue;
    const std::uint64_t lane = constantIndex(access.levels.back().index).value_or(32);
    use.lanes |= lane < 32 ? 1U << lane : ~0U;
  }
  for (BufferAccess& access : accesses) {
    const Use use = uses.get(access.root);
    if (!endsInLane(access) || access.isPhysical() || access.widening || use.isStored || std::popcount(use.lanes) < 2)
      continue;
    access.lane = access.levels.back().index;
    access.element = access.levels.back().composite;
    access.levels.pop_back();
  }
}

void findWidenings(const Function& function, std::vector<BufferAccess>& accesses) {
  std::optional<UserIndex> index;
  for (BufferAccess& access : accesses) {
    if (access.isStore() || !access.element->containsStorageOnly()) continue;
    if (!index) index.emplace(function);
    const std::span<Instruction* const> users = index->users(access.instruction);
    if (users.size() != 1 || !users[0]->is(Op::FConvert, Op::SConvert, Op::UConvert)) continue;
    if (users[0]->block() == access.instruction->block() && widthOf(users[0]) == 32) access.widening = users[0];
  }
}

}  // namespace

std::vector<BufferAccess> findBufferAccesses(const Function& function) {
  std::vector<BufferAccess> accesses;
  const auto flow = controlFlowOf(function);
  for (const Block* block : flow->blocks()) {
    for (Instruction* instruction : block->instructions()) {
      if (!instruction->is(Op::Load, Op::Store)) continue;
      if (std::optional<BufferAccess> access = describe(instruction)) accesses.push_back(std::move(*access));
    }
  }
  findWidenings(function, accesses);
  widenToVectors(function.module(), accesses);
  return accesses;
}

}  // namespace spvopt::tiling
