#include "edit/builder.hpp"

#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt {

Instruction* Builder::emit(Op op, Type* type, Operands operands) {
  Instruction* instruction = module().create(op, type, operands);
  instruction->setLocation(location_);
  block_->insert(instruction, position_);
  return instruction;
}

Instruction* Builder::compare(Op op, Instruction* left, Instruction* right) {
  return emit(op, boolType(module()), {left, right});
}

Instruction* Builder::select(Instruction* condition, Instruction* ifTrue, Instruction* ifFalse) {
  Type* type = ifTrue->type();
  if (type->isVector() && module().header.version < spirvVersion(1, 4)) {
    condition = emit(Op::CompositeConstruct, vectorType(module(), condition->type(), type->laneCount()),
                     std::vector<Operand>(type->laneCount(), condition));
  }
  return emit(Op::Select, type, {condition, ifTrue, ifFalse});
}

Instruction* Builder::accessChain(Instruction* base, Operands indices) {
  if (indices.empty()) return base;
  Type* type = base->type()->pointee();
  std::vector<Operand> operands{base};
  for (const Operand& index : indices) {
    type = type->member(static_cast<std::uint32_t>(constantIndex(index.value()).value_or(0)));
    operands.push_back(index);
  }
  return emit(Op::AccessChain, pointerType(module(), base->type()->storageClass(), type), operands);
}

Instruction* Builder::extract(Instruction* composite, std::span<const std::uint32_t> path) {
  if (path.empty()) return composite;
  Type* type = composite->type();
  if (path.size() == 1) return emit(Op::CompositeExtract, type->member(path[0]), {composite, Literal(path[0])});
  std::vector<Operand> operands{composite};
  for (const std::uint32_t member : path) {
    type = type->member(member);
    operands.emplace_back(Literal(member));
  }
  return emit(Op::CompositeExtract, type, operands);
}

Instruction* Builder::insert(Instruction* part, Instruction* composite, std::span<const std::uint32_t> path) {
  if (path.empty()) return part;
  std::vector<Operand> operands{part, composite};
  for (const std::uint32_t member : path) operands.emplace_back(Literal(member));
  return emit(Op::CompositeInsert, composite->type(), operands);
}

Instruction* addPhi(Block* block, Type* type, Operands incoming) {
  Instruction* phi = block->function()->module().create(Op::Phi, type, incoming);
  if (block->front()) phi->setLocation(block->front()->location());
  block->prepend(phi);
  return phi;
}

Instruction* addLocalVariable(Function& function, Type* type) {
  Module& module = function.module();
  Instruction* variable =
      module.create(Op::Variable, pointerType(module, StorageClass::Function, type), {Literal(StorageClass::Function)});
  function.entry()->prepend(variable);
  return variable;
}

bool allowsSelect(const Type& type) { return (type.isScalar() || type.isVector()) && type.allowsPhi(); }

}  // namespace spvopt
