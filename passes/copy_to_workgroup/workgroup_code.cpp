#include "passes/copy_to_workgroup/workgroup_code.hpp"

#include "edit/structured.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt::tiling {

WorkgroupCode::WorkgroupCode(Module& module, WorkgroupSize size) : module_(module), size_(size) {
  if (module_.memoryModel() == MemoryModel::Vulkan) memoryOperands_ = {Literal(MemoryAccess::NonPrivatePointer)};
}

Instruction* WorkgroupCode::number(std::uint32_t value) const { return u32Constant(module_, value); }

IndexForm WorkgroupCode::localIndex() const {
  IndexForm index;
  for (std::uint32_t axis = 3; axis-- > 0;) {
    if (size_.axes[axis] > 1) index = index * size_.axes[axis] + IndexForm(Symbol{Symbol::LocalId, axis});
  }
  return index;
}

void WorkgroupCode::shareOut(Instruction* position, Instruction* localIndex, std::uint32_t count,
                             const Share& share) const {
  // The loads of all unrolled rounds are in flight together, and each holds registers.
  constexpr std::uint32_t kMaxUnrolledRounds = 8;
  if (count > kMaxUnrolledRounds * invocations()) {
    const InsertedLoop loop = insertLoop(position, localIndex, number(count), number(invocations()));
    return share(loop.body, loop.counter, 0);
  }
  for (std::uint32_t offset = 0; offset < count; offset += invocations()) {
    const bool isFull = offset + invocations() <= count;
    share(isFull ? position
                 : insertIf(position, Builder(position).compare(Op::ULessThan, localIndex, number(count - offset))),
          localIndex, offset);
  }
}

Instruction* WorkgroupCode::barrier(Instruction* position) {
  std::uint32_t semantics =
      Literal(MemorySemantics::AcquireRelease).word | Literal(MemorySemantics::WorkgroupMemory).word;
  if (module_.memoryModel() == MemoryModel::Vulkan) {
    semantics |= Literal(MemorySemantics::MakeAvailable).word | Literal(MemorySemantics::MakeVisible).word;
  }
  Instruction* scope = number(Literal(Scope::Workgroup).word);
  return barriers_.emplace_back(Builder(position).emit(Op::ControlBarrier, nullptr, {scope, scope, number(semantics)}));
}

Instruction* WorkgroupCode::addFlags(std::uint32_t count) {
  Type* pointer = pointerType(module_, StorageClass::Workgroup, arrayType(module_, u32Type(module_), count));
  return module_.add(Section::Globals, module_.create(Op::Variable, pointer, {Literal(StorageClass::Workgroup)}));
}

void WorkgroupCode::clearFlags(Instruction* position, Instruction* flags, Instruction* localIndex) const {
  shareOut(position, localIndex, flags->type()->pointee()->memberCount(),
           [&](Instruction* at, Instruction* item, std::uint32_t offset) {
             Builder builder(at);
             Instruction* flag = builder.accessChain(flags, {builder.binary(Op::IAdd, item, number(offset))});
             module_.appendOperands(builder.store(flag, number(0)), memoryOperands_);
           });
}

void WorkgroupCode::setFlag(Instruction* position, Instruction* flags, Instruction* slot) const {
  Builder builder(position);
  builder.emit(Op::AtomicStore, nullptr,
               {builder.accessChain(flags, {slot}), number(Literal(Scope::Workgroup).word), number(0), number(1)});
}

Instruction* WorkgroupCode::testFlag(Instruction* position, Instruction* flags, Instruction* slot) const {
  Builder builder(position);
  Instruction* flag = builder.load(builder.accessChain(flags, {slot}));
  module_.appendOperands(flag, memoryOperands_);
  return builder.compare(Op::INotEqual, flag, number(0));
}

}  // namespace spvopt::tiling
