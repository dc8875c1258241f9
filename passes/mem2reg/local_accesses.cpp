#include "passes/mem2reg/local_accesses.hpp"

#include "ir/constants.hpp"
#include "ir/effects.hpp"
#include "ir/opcodes.hpp"

namespace spvopt {
namespace {

/// Whether instructions change objects of this type through their address, as they do a ray query.
bool isStateful(const Type& type) {
  const Type* element = &type;
  while (element->isArray()) element = element->member();
  return element->containsOpaque() && !element->is(Op::TypeImage, Op::TypeSampler, Op::TypeSampledImage,
                                                   Op::TypeAccelerationStructureKHR, Op::TypeStruct);
}

}  // namespace

LocalAccesses::LocalAccesses(const Function& function) : pointers_(function.module()) {
  for (Instruction* instruction : function.entry()->instructions()) {
    if (!instruction->isVariable()) break;
    addVariable(instruction);
  }
  if (variables.empty()) return;
  accesses.reserve(function.instructionCount() / 2);
  const auto flow = controlFlowOf(function);
  for (const Block* block : flow->dominatorOrder()) scanBlock(*block);
  for (const Block* block : flow->unreachableBlocks()) scanBlock(*block);
  // Only a phi can use a pointer that is defined later in the scan.
  for (const Block* block : function.blocks()) {
    for (const Instruction* phi : block->phis()) {
      if (phi->type()->isAnyPointer()) escapeOperands(*phi, 0);
    }
  }
}

void LocalAccesses::addVariable(Instruction* variable) {
  if (!variable->type()->isPointer() || variable->type()->storageClass() != StorageClass::Function) return;
  Type* type = variable->type()->pointee();
  const auto root = static_cast<PartIndex>(parts.size());
  parts.push_back({type, static_cast<std::uint32_t>(variables.size())});
  const bool isVolatile = variable->hasDecoration(Decoration::Volatile) || type->hasVolatileMember();
  variables.push_back({variable, root, !isVolatile && !isStateful(*type) && !type->containsStorageOnly()});
  pointers_[variable] = root;
}

void LocalAccesses::scanBlock(const Block& block) {
  for (Instruction* instruction : block.allInstructions()) {
    if (!mayTakeAddress(instruction->op())) continue;
    switch (instruction->op()) {
    case Op::Load: addAccess(instruction, partOf(instruction->operand(0)), kNone); break;
    case Op::Store:
      addAccess(instruction, kNone, partOf(instruction->operand(0)));
      escapeOperands(*instruction, 1);
      break;
    case Op::CopyMemory:
      addAccess(instruction, partOf(instruction->operand(1)), partOf(instruction->operand(0)));
      break;
    case Op::AccessChain:
    case Op::InBoundsAccessChain:
    case Op::CopyObject: followChain(instruction); break;
    case Op::LifetimeStart:
    case Op::LifetimeStop:
      if (const PartIndex part = partOf(instruction->operand(0)); part != kNone) {
        dependents.push_back({instruction, parts[part].variable});
      }
      break;
    default:
      if (!instruction->isDebug()) {
        escapeOperands(*instruction, 0);
      } else if (instruction->isDebug(DebugOp::Declare)) {
        const PartIndex part = partOf(instruction->operand(3));
        if (part != kNone && parts[part].parent == kNone) dependents.push_back({instruction, parts[part].variable});
      }
    }
  }
}

void LocalAccesses::followChain(Instruction* chain) {
  PartIndex part = partOf(chain->operand(0));
  if (part == kNone) return;
  for (const Instruction* value : chain->values(1)) {
    const std::optional<std::uint64_t> index = constantIndex(value);
    if (!index || *index >= parts[part].type->memberCount()) {
      if (!value->isGlobal()) dynamicChains.push_back(chain);
      return keepInMemory(part);
    }
    part = child(part, static_cast<std::uint32_t>(*index));
  }
  if (chain->type()->pointee() != parts[part].type) chain->fail("does not have the type of what it points to");
  pointers_[chain] = part;
  dependents.push_back({chain, parts[part].variable});
}

void LocalAccesses::addAccess(Instruction* access, PartIndex read, PartIndex written) {
  if (read == kNone && written == kNone) return;
  const bool isOrdered = hasOrderingOperands(*access);
  const Type* accessed = access->is(Op::Load) ? access->type() : access->operand(1)->type();
  if (access->is(Op::CopyMemory)) {
    // The local stays in memory if the other pointer of the copy is untyped.
    const Type* otherPointer = access->operand(read == kNone ? 1 : 0)->type();
    accessed = otherPointer->isPointer() ? otherPointer->pointee() : nullptr;
  }
  for (const PartIndex part : {read, written}) {
    if (part == kNone) continue;
    ++parts[part].accessCount;
    if (isOrdered || accessed != parts[part].type) keepInMemory(part);
  }
  accesses.push_back({access, read, written});
}

void LocalAccesses::escapeOperands(const Instruction& user, std::size_t from) {
  for (const Instruction* value : user.values(from)) {
    if (const PartIndex part = partOf(value); part != kNone) keepInMemory(part);
  }
}

LocalAccesses::PartIndex LocalAccesses::child(PartIndex parent, std::uint32_t member) {
  const auto added = static_cast<PartIndex>(parts.size());
  if (parts[parent].type->memberCount() > kListedChildren) {
    const auto [entry, isNew] = hashedChildren_.try_emplace(std::uint64_t{parent} << 32 | member, added);
    if (!isNew) return entry->second;
  } else {
    for (PartIndex at = parts[parent].firstChild; at != kNone; at = parts[at].nextSibling) {
      if (parts[at].member == member) return at;
    }
  }
  const Part above = parts[parent];
  parts.push_back({above.type->member(member), above.variable, parent, member, kNone, above.firstChild});
  parts[parent].firstChild = added;
  ++parts[parent].childCount;
  return added;
}

}  // namespace spvopt
