#include "passes/copy_to_workgroup/workgroup_code.hpp"

#include "edit/cfg_edit.hpp"
#include "edit/interface.hpp"
#include "edit/structured.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt::tiling {

WorkgroupCode::WorkgroupCode(Function& entryPoint, WorkgroupSize size)
    : function_(entryPoint), module_(entryPoint.module()), size_(size) {
  if (module_.memoryModel() == MemoryModel::Vulkan) memoryOperands_ = {Literal(MemoryAccess::NonPrivatePointer)};
}

Instruction* WorkgroupCode::number(std::uint32_t value) const { return u32Constant(module_, value); }

void WorkgroupCode::openPrologue() { splitBlockBefore(function_.entry()->firstOperation()); }

void WorkgroupCode::closePrologue() {
  std::erase_if(flagArrays_, [](const Instruction* flags) { return flags->isErased(); });
  if (flagArrays_.empty()) return;
  localIndex();
  Instruction* position = function_.entry()->terminator();
  for (Instruction* flags : flagArrays_) {
    listInInterfaces(function_, flags);
    clearFlags(position, flags);
  }
  barrier(position);
}

Instruction* WorkgroupCode::builtInVariable(BuiltIn which) {
  for (const Instruction* entryPoint : function_.entryPoints()) {
    for (Instruction* variable : entryPoint->values(2)) {
      if (!variable->isErased() && builtInOf(variable) == which) return variable;
    }
  }
  Type* pointer = pointerType(module_, StorageClass::Input, vectorType(module_, u32Type(module_), 3));
  Instruction* variable =
      module_.add(Section::Globals, module_.create(Op::Variable, pointer, {Literal(StorageClass::Input)}));
  module_.decorate(variable, Decoration::BuiltIn, {Literal(which)});
  listInInterfaces(function_, variable);
  return variable;
}

Instruction* WorkgroupCode::builtIn(BuiltIn which, std::uint32_t axis) {
  Builder builder(function_.entry()->terminator());
  Instruction*& vector = builtIns_[which == BuiltIn::WorkgroupId ? 1 : 0];
  if (!vector) vector = builder.load(builtInVariable(which));
  return asUnsigned(builder, builder.extract(vector, axis));
}

Instruction* WorkgroupCode::localIndex() {
  if (localIndex_) return localIndex_;
  Builder builder(function_.entry()->terminator());
  localIndex_ = localId(0);
  std::uint32_t pitch = 1;
  for (std::uint32_t axis = 1; axis < 3; ++axis) {
    pitch *= size_.axes[axis - 1];
    if (size_.axes[axis] == 1) continue;
    localIndex_ = builder.binary(Op::IAdd, localIndex_, builder.binary(Op::IMul, localId(axis), number(pitch)));
  }
  return localIndex_;
}

WorkgroupCode::Share WorkgroupCode::shareOut(Instruction* position, Instruction* localIndex,
                                             std::uint32_t count) const {
  if (count == size_.invocations()) return {localIndex, position};
  if (count < size_.invocations()) {
    return {localIndex, insertIf(position, Builder(position).compare(Op::ULessThan, localIndex, number(count)))};
  }
  const InsertedLoop loop = insertLoop(position, localIndex, number(count), number(size_.invocations()));
  return {loop.counter, loop.body};
}

void WorkgroupCode::barrier(Instruction* position) {
  std::uint32_t semantics =
      Literal(MemorySemantics::AcquireRelease).word | Literal(MemorySemantics::WorkgroupMemory).word;
  if (module_.memoryModel() == MemoryModel::Vulkan) {
    semantics |= Literal(MemorySemantics::MakeAvailable).word | Literal(MemorySemantics::MakeVisible).word;
  }
  Instruction* scope = number(Literal(Scope::Workgroup).word);
  barriers_.push_back(Builder(position).emit(Op::ControlBarrier, nullptr, {scope, scope, number(semantics)}));
}

Instruction* WorkgroupCode::addFlags(std::uint32_t count) {
  Type* pointer = pointerType(module_, StorageClass::Workgroup, arrayType(module_, u32Type(module_), count));
  return flagArrays_.emplace_back(
      module_.add(Section::Globals, module_.create(Op::Variable, pointer, {Literal(StorageClass::Workgroup)})));
}

void WorkgroupCode::storeAtomically(Instruction* position, Instruction* array, Instruction* index, Instruction* value) {
  Builder builder(position);
  builder.emit(Op::AtomicStore, nullptr,
               {builder.accessChain(array, {index}), number(Literal(Scope::Workgroup).word), number(0), value});
}

Instruction* WorkgroupCode::loadShared(Builder& builder, Instruction* array, Instruction* index) const {
  Instruction* load = builder.load(builder.accessChain(array, {index}));
  module_.appendOperands(load, memoryOperands_);
  return load;
}

void WorkgroupCode::setFlag(Instruction* position, Instruction* flags, Instruction* slot) {
  storeAtomically(position, flags, slot, number(1));
}

Instruction* WorkgroupCode::testFlag(Instruction* position, Instruction* flags, Instruction* slot) const {
  Builder builder(position);
  return builder.compare(Op::INotEqual, loadShared(builder, flags, slot), number(0));
}

void WorkgroupCode::clearFlags(Instruction* position, Instruction* flags) {
  const Share share = shareOut(position, localIndex(), flags->type()->pointee()->memberCount());
  Builder builder(share.position);
  module_.appendOperands(builder.store(builder.accessChain(flags, {share.item}), number(0)), memoryOperands_);
}

// A ballot is the number of the round, so nothing has to be cleared. Rounds take turns at two banks: by the time that
// one is written again, the barrier of the round between has seen all its readers done.
std::vector<Instruction*> WorkgroupCode::vote(Instruction* position, std::span<Instruction* const> conditions) {
  if (!ballots_) {
    ballots_ = addFlags(2 * bankSize_);
    round_ = addLocalVariable(function_, u32Type(module_));
    Builder(function_.entry()->terminator()).store(round_, number(0));
  }
  Builder before(position);
  Instruction* round = before.binary(Op::IAdd, before.load(round_), number(1));
  before.store(round_, round);
  Instruction* bank = before.binary(Op::IMul, before.binary(Op::BitwiseAnd, round, number(1)), number(bankSize_));
  std::vector<Instruction*> slots;
  for (Instruction* condition : conditions) {
    slots.push_back(Builder(position).binary(Op::IAdd, bank, number(slots.size())));
    storeAtomically(insertIf(position, condition), ballots_, slots.back(), round);
  }
  barrier(position);
  Builder after(position);
  std::vector<Instruction*> outcomes;
  outcomes.reserve(slots.size());
  for (Instruction* slot : slots)
    outcomes.push_back(after.compare(Op::IEqual, loadShared(after, ballots_, slot), round));
  return outcomes;
}

Instruction* asUnsigned(Builder& builder, Instruction* value) {
  return value->type()->isSigned() ? builder.emit(Op::Bitcast, u32Type(builder.module()), {value}) : value;
}

}  // namespace spvopt::tiling
