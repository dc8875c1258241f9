#include "binary/structural_check.hpp"

#include "ir/grammar.hpp"

namespace spvopt {
namespace {

constexpr std::uint32_t kMaxVectorLanes = 0xFFFF;
/// Older headers lack the name OpTypeTensorARM.
constexpr Op kTypeTensor{4163};

void checkResultType(const Instruction& instruction) {
  if (instruction.hasType() && instruction.type()->index() > instruction.index()) {
    instruction.fail("has a type that is defined after it");
  }
}

/// Whether `global` computes a value as only code in a block may. Extensions add declarations that we do not know, and
/// a graph has operations outside functions, so the error is to use such a value, not to declare it.
bool needsBlock(const Instruction& global) {
  constexpr Op kFirstExtension{4096};
  if (!global.hasType() || global.isVariable() || global.is(Op::Undef)) return false;
  if (global.is(Op::ExtInst)) return global.extSet() == ExtSet::Glsl || global.extSet() == ExtSet::Other;
  const OpClass kind = opClass(global.op());
  return kind != OpClass::Constant && (kind != OpClass::Other || global.op() < kFirstExtension);
}

void checkTypeLimits(const Instruction& type) {
  if (type.is(Op::TypeInt, Op::TypeFloat) && type.literal(0) == 0) type.fail("has no bits");
  if (type.is(Op::TypeVector, Op::TypeMatrix) && (type.literal(1) == 0 || type.literal(1) > kMaxVectorLanes)) {
    type.fail("has an impossible number of components");
  }
  if (type.is(Op::TypeVector) && !type.typeOperand(0)->isScalar() && !type.typeOperand(0)->isAnyPointer()) {
    type.fail("has components that are no scalars");
  }
  if (type.is(Op::TypeMatrix) && !type.typeOperand(0)->isVector()) type.fail("has columns that are no vectors");
}

/// The comparison is shallow, so that equal types which a linker has not yet merged are accepted.
void checkFits(const Instruction& user, const Instruction& value, const Type& expected) {
  const Type& type = *value.type();
  if (type.op() != expected.op() || type.memberCount() != expected.memberCount()) {
    user.fail("has an operand of the wrong type");
  }
}

/// Passes index constants and initializers by their types, so each must have the shape of its type.
void checkInitialValue(const Instruction& instruction) {
  const Type& type = *instruction.type();
  if (instruction.is(Op::Variable) && instruction.operandCount() > 1) {
    checkFits(instruction, *instruction.operand(1), *type.pointee());
  } else if (instruction.is(Op::ConstantComposite, Op::SpecConstantComposite)) {
    // A tensor is made of tensors of a lower rank. Passes see it as a handle, and never look inside.
    if (type.is(kTypeTensor)) return;
    for (std::uint32_t i = 0; i < instruction.operandCount(); ++i) {
      checkFits(instruction, *instruction.operand(i), *type.member(i));
    }
  } else if (instruction.is(Op::ConstantTrue, Op::ConstantFalse) && !type.isBool()) {
    instruction.fail("is no boolean");
  }
}

}  // namespace

void StructuralCheck::checkGlobal(const Instruction& instruction, Section section) {
  if (instruction.is(Op::TypeForwardPointer)) {
    if (!instruction.operand(0)->is(Op::TypePointer, Op::TypeUntypedPointerKHR))
      instruction.fail("names no pointer type");
    forwardPointers_.insert(instruction.operand(0));
    return;
  }
  if (section != Section::Globals) return;
  checkResultType(instruction);
  checkTypeLimits(instruction);
  if (needsBlock(instruction)) strayOperations_.insert(&instruction);
  // Debug information and instructions without a result may refer forward, as no pass follows their operands blindly.
  if (instruction.isDebug() || instruction.is(Op::ExtInstWithForwardRefsKHR) || instruction.inputId() == 0) return;
  for (const Instruction* value : instruction.values()) {
    if (!strayOperations_.contains(&instruction)) checkNotStray(*value);
    if (value->index() < instruction.index() || value->is(Op::Function)) continue;
    if (value == &instruction || !instruction.isType() || !forwardPointers_.contains(value)) {
      instruction.fail("uses an id before its definition");
    }
  }
  checkInitialValue(instruction);
}

void StructuralCheck::enterFunction(const Function& function, std::uint32_t end) {
  function_ = &function;
  end_ = end;
  checkResultType(function);
  if (!function.operand(1)->is(Op::TypeFunction)) function.fail("has no function type");
}

void StructuralCheck::leaveFunction() const {
  if (function_->parameters().size() + 1 != function_->operand(1)->operandCount()) {
    function_->fail("does not have the parameters of its type");
  }
}

Block* StructuralCheck::checkTarget(Instruction* value) const {
  Block* block = value->asBlock();
  if (block->function() != function_) block->fail("is a block of another function");
  if (block == function_->entry()) block->fail("is the first block of its function and cannot be branched to");
  return block;
}

void StructuralCheck::checkNotStray(const Instruction& value) const {
  if (strayOperations_.contains(&value)) value.fail("stands outside a block");
}

void StructuralCheck::checkValueUse(const Instruction& user, const Instruction& value) const {
  if (value.isGlobal()) return checkNotStray(value);
  if (!isInFunction(value)) user.fail("uses an id that its function cannot see");
  if (value.is(Op::Label)) user.fail("uses a block as a value");
  if (value.index() >= user.index() && !user.is(Op::Phi) && !user.isDebug())
    user.fail("uses an id before its definition");
}

void StructuralCheck::checkPhi(const Instruction& phi, const Block& block) const {
  for (std::uint32_t i = 0; i < phi.operandCount(); i += 2) {
    checkValueUse(phi, *phi.operand(i));
    if (phi.blockOperand(i + 1)->function() != function_) phi.fail("names a block of another function");
  }
  if (&block == function_->entry()) phi.fail("stands in the first block of its function");
}

void StructuralCheck::checkLocal(const Instruction& instruction, const Block& block) const {
  checkResultType(instruction);
  if (instruction.isType()) instruction.fail("stands inside a function");
  if (instruction.is(Op::Phi)) return checkPhi(instruction, block);
  if (instruction.is(Op::Branch)) {
    checkTarget(instruction.operand(0));
  } else if (instruction.is(Op::BranchConditional, Op::Switch)) {
    checkValueUse(instruction, *instruction.operand(0));
    for (Instruction* target : instruction.values(1)) checkTarget(target);
  } else {
    for (const Instruction* value : instruction.values()) checkValueUse(instruction, *value);
    checkInitialValue(instruction);
  }
}

}  // namespace spvopt
