#include "ir/instruction.hpp"

#include <utility>

#include "ir/bits.hpp"
#include "ir/grammar.hpp"
#include "ir/module.hpp"

namespace spvopt {

Block* Instruction::asBlock() {
  if (!is(Op::Label)) fail("is used as a block");
  return static_cast<Block*>(this);
}

Function* Instruction::asFunction() {
  if (!is(Op::Function)) fail("is used as a function");
  return static_cast<Function*>(this);
}

void Instruction::noteNewTarget(Operand operand) const {
  if (block_ && !operand.isLiteral() && operand.value()->is(Op::Label)) block_->function()->noteCfgChange();
}

void Instruction::truncateOperands(std::size_t count) {
  if (count > operandCount_) fail("has too few operands");
  operandCount_ = static_cast<std::uint32_t>(count);
  if (isTerminator() && block_) block_->function()->noteCfgChange();
}

const Annotation* Instruction::findDecoration(Decoration decoration) const {
  if (isType()) return static_cast<const Type*>(this)->findMemberDecoration(AnnotationIndex::kWholeType, decoration);
  for (const Annotation& annotation : annotations()) {
    if (!annotation.isName() && !annotation.isOnMember() && annotation.decoration() == decoration) return &annotation;
  }
  return nullptr;
}

std::optional<std::uint32_t> Instruction::decorationValue(Decoration decoration) const {
  const Annotation* found = isDecorated() ? findDecoration(decoration) : nullptr;
  if (!found || found->arguments().empty() || !found->arguments()[0].isLiteral()) return std::nullopt;
  return found->arguments()[0].word();
}

std::string Instruction::name() const {
  if (isType()) return static_cast<const Type*>(this)->memberName(AnnotationIndex::kWholeType);
  for (const Annotation& annotation : annotations()) {
    if (annotation.op == Op::Name) return decodeString(annotation.arguments());
  }
  return {};
}

void Instruction::shareAnnotations(const Instruction& other) {
  annotations_ = other.annotations_;
  set(kIsDecorated, other.isDecorated());
  set(kIsMarkedVolatile, other.isMarkedVolatile());
}

void Instruction::leaveBlock() {
  --block_->function()->instructionCount_;
  if (isTerminator()) block_->function()->noteCfgChange();
  block_->list_.remove(this);
  block_ = nullptr;
}

void Instruction::moveBefore(Instruction* position) { position->block_->insert(this, position); }

void Instruction::erase() {
  unlink();
  set(kIsErased, true);
}

void Instruction::replaceWith(Instruction* value) {
  value = value->resolved();
  if (value == this) fail("depends on itself");
  if (hasDecoration(Decoration::NonUniform) && value->block_) {
    value->block_->function()->module().decorateOnce(value, Decoration::NonUniform);
  }
  erase();
  set(kIsReplaced, true);
  previous_ = value;
}

Instruction* Instruction::followReplacements() {
  Instruction* last = previous_;
  while (last->has(kIsReplaced)) last = last->previous_;
  for (Instruction* at = this; at != last;) at = std::exchange(at->previous_, last);
  return last;
}

void Instruction::fail(const char* problem) const {
  std::string text(is(Op::Nop) && isType() ? "an operand without a type" : opName(op_));
  if (inputId_ != 0) text += " %" + std::to_string(inputId_);
  throw MalformedModule(text + " " + problem);
}

std::uint64_t hashOperation(Op op, const Type* type, Operands operands) {
  std::uint64_t hash = mixHash(std::uint64_t{type->index()} << 16, Literal(op).word);
  for (const Operand& operand : operands) hash = mixHash(hash, operand.key());
  return hash;
}

}  // namespace spvopt
