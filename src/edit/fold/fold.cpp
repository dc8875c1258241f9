#include "edit/fold/fold.hpp"

#include "edit/fold/evaluate.hpp"
#include "edit/fold/site.hpp"
#include "ir/constants.hpp"
#include "ir/grammar.hpp"

namespace spvopt {
namespace {

using namespace fold;

bool isKnown(const Instruction* value) { return isConstant(value) || value->is(Op::Undef); }

bool isComputation(Op op) {
  const OpClass kind = opClass(op);
  return op == Op::ExtInst || kind == OpClass::Arithmetic || kind == OpClass::Bit || kind == OpClass::Logical ||
         kind == OpClass::Conversion || kind == OpClass::Composite;
}

/// The kinds of operands that rules start from.
enum OperandKind : unsigned { kKnown = 1, kSelect = 2, kNegation = 4, kConstruct = 8, kMove = 16 };

unsigned kindsOfOperands(const Instruction& instruction) {
  unsigned kinds = 0;
  for (const Instruction* value : instruction.values()) {
    const Op op = value->op();
    if (value->isGlobal()) {
      kinds |= isKnown(value) ? kKnown : 0U;
    } else if ((op >= Op::VectorShuffle && op <= Op::Transpose) ||
               value->is(Op::CopyLogical, Op::CompositeConstructReplicateEXT)) {
      kinds |= op == Op::CompositeConstruct ? kConstruct : kMove;
    } else {
      kinds |= op == Op::Select ? kSelect : op == Op::FNegate ? kNegation : 0U;
    }
  }
  return kinds;
}

/// Extracts and binary float operations make up most code, and no rule applies to one without certain operands.
bool invitesRule(const Instruction& instruction, unsigned kinds) {
  if (instruction.is(Op::CompositeExtract)) return (kinds & ~kNegation) != 0 || instruction.operandCount() < 2;
  return !instruction.is(Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::VectorTimesScalar) || (kinds & ~kMove) != 0;
}

/// The result where one constant decides it: x * 0, x && false, true ? 1 : x.
Instruction* evaluatePartly(Module& module, Op op, Type* type, Operands operands) {
  if (op == Op::Select && operands.size() == 3 && !operands[0].isLiteral()) {
    const std::optional<std::uint64_t> condition = splatBits(operands[0].value());
    if (!condition) return nullptr;
    const Operand& arm = operands[*condition != 0 ? 1 : 2];
    return !arm.isLiteral() && isKnown(arm.value()) ? arm.value() : nullptr;
  }
  const bool zeroDecides = op == Op::IMul || op == Op::BitwiseAnd || op == Op::LogicalAnd;
  if (!zeroDecides && op != Op::BitwiseOr && op != Op::LogicalOr) return nullptr;
  for (Instruction* value : ValueRange(operands)) {
    const std::optional<std::uint64_t> bits = splatBits(value);
    if (!bits || !isNumeric(type) || type->isMatrix()) continue;
    const std::uint64_t ones = type->scalarType()->isBool() ? 1 : onesOf(type->scalarType()->width());
    if (*bits == (zeroDecides ? 0 : ones)) return splatConstant(module, type, *bits);
  }
  return nullptr;
}

std::optional<Operation> readOperation(Op op, Type* type, Operands operands) {
  const std::optional<Numbers> shape = zerosOf(type);
  if (!shape || operands.empty() || operands.size() > Operation::kMaxArguments + (op == Op::ExtInst ? 2 : 0))
    return std::nullopt;
  Operation operation{op, Glsl::None, *shape};
  if (op == Op::ExtInst) {
    if (operands.size() < 3 || operands[0].value()->extSet() != ExtSet::Glsl) return std::nullopt;
    operation.glsl = Glsl{operands[1].word()};
    operands = operands.subspan(2);
  }
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::optional<Numbers> numbers = operands[i].isLiteral() ? std::nullopt : numbersOf(operands[i].value());
    if (!numbers) return std::nullopt;
    operation.arguments[i] = *numbers;
  }
  return operation;
}

std::optional<Numbers> evaluateInexact(const Operation& operation, const Instruction* origin) {
  if (origin && origin->hasDecoration(Decoration::FPRoundingMode)) return std::nullopt;
  if (std::optional<Numbers> result = evaluateConversion(operation)) return result;
  // NoContraction promises the same result wherever the operation stands. Only these are the same here as on a device.
  const bool correctlyRounded = operation.op == Op::FAdd || operation.op == Op::FSub || operation.op == Op::FMul ||
                                operation.op == Op::FNegate || operation.op == Op::VectorTimesScalar;
  if (!correctlyRounded && origin && origin->hasDecoration(Decoration::NoContraction)) return std::nullopt;
  if (std::optional<Numbers> result = evaluateFloat(operation)) return result;
  return evaluateGeometry(operation);
}

Instruction* foldComposite(const Site& site) {
  if (site->type()->isVector()) {
    if (Instruction* result = foldVector(site)) return result;
  }
  return site->type()->isVector() && !site->is(Op::CompositeConstruct) ? nullptr : foldAggregate(site);
}

Instruction* foldInteger(const Site& site) {
  if (!site->type()->scalarType()->isInt() || !isNumeric(site->type())) return nullptr;
  if (site->is(Op::BitwiseAnd, Op::BitwiseOr, Op::BitwiseXor)) return foldBitwise(site);
  if (site->is(Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic)) {
    if (Instruction* result = foldShift(site)) return result;
  }
  return foldIntegerArithmetic(site);
}

Instruction* foldByFamily(const Site& site) {
  switch (site->op()) {
  case Op::AccessChain:
  case Op::InBoundsAccessChain: return foldAccessChain(site);
  case Op::CompositeExtract: return foldExtract(site);
  case Op::CompositeConstruct:
  case Op::CompositeInsert:
  case Op::CopyLogical: return foldComposite(site);
  case Op::VectorShuffle:
  case Op::VectorExtractDynamic:
  case Op::VectorInsertDynamic: return foldVector(site);
  case Op::FNegate:
  case Op::FAdd:
  case Op::FSub:
  case Op::FMul:
  case Op::FDiv:
  case Op::VectorTimesScalar:
  case Op::MatrixTimesScalar:
  case Op::Transpose: return foldFloatArithmetic(site);
  case Op::Bitcast:
  case Op::UConvert:
  case Op::SConvert:
  case Op::FConvert: return foldConversion(site);
  case Op::LogicalNot:
  case Op::LogicalAnd:
  case Op::LogicalOr:
  case Op::LogicalEqual:
  case Op::LogicalNotEqual: return foldLogical(site);
  case Op::Select: return foldSelect(site);
  case Op::ExtInst: return foldGlsl(site);
  default: break;
  }
  switch (opClass(site->op())) {
  case OpClass::Arithmetic:
  case OpClass::Bit: return foldInteger(site);
  case OpClass::Logical: return foldComparison(site);
  case OpClass::Image: return foldImage(site);
  default: return nullptr;
  }
}

}  // namespace

Folder::Folder(Module& module, const FastMath& fastMath)
    : module_(module),
      fastMath_(fastMath),
      mayRewriteFloats_(!module.hasInvariantOutputs() && !module.hasCapability(Capability::DenormFlushToZero) &&
                        !module.hasCapability(Capability::RoundingModeRTZ)) {}

Instruction* Folder::evaluate(Op op, Type* type, Operands operands, const Instruction* origin) {
  if (operands.empty() || type->containsStorageOnly()) return nullptr;
  if (Instruction* result = evaluatePartly(module_, op, type, operands)) return result;
  for (const Instruction* value : ValueRange(operands.subspan(op == Op::ExtInst ? 1 : 0))) {
    if (!isKnown(value) || value->type()->containsStorageOnly()) return nullptr;
  }
  if (!isComputation(op) || (origin && origin->hasDecoration(Decoration::SaturatedConversion))) return nullptr;
  // OpenCL asks for the exact remainder, not for that of Vulkan's formula.
  if ((op == Op::FRem || op == Op::FMod) && !module_.isStructured()) return nullptr;
  if (opClass(op) == OpClass::Composite && op != Op::Transpose) {
    Instruction* result = evaluateComposite(module_, op, type, operands);
    return result && result->type() == type ? result : nullptr;
  }
  const std::optional<Operation> operation = readOperation(op, type, operands);
  if (!operation) return nullptr;
  std::optional<Numbers> result = evaluateExact(*operation);
  if (!result && mayRewriteFloats_) result = evaluateInexact(*operation, origin);
  return result ? makeConstant(module_, type, *result) : nullptr;
}

Instruction* Folder::applyExactRule(Instruction* instruction) {
  const unsigned kinds = kindsOfOperands(*instruction);
  if (!invitesRule(*instruction, kinds)) return nullptr;
  if ((kinds & kKnown) != 0) {
    Instruction* constant = evaluate(instruction->op(), instruction->type(), instruction->operands(), instruction);
    if (constant) return constant;
  }
  if (instruction->isDecorated() && !hasPlainDecorations(*instruction)) return nullptr;
  const Site site(module_, *this, instruction);
  if (instruction->is(Op::CopyObject)) return site.forward(instruction->operand(0));
  if (instruction->type()->containsStorageOnly()) return nullptr;
  if (Instruction* result = foldByFamily(site)) return result;
  return (kinds & kSelect) != 0 && !instruction->is(Op::Select) ? foldIntoSelect(site) : nullptr;
}

Instruction* Folder::applyFastMathRule(Instruction* instruction) {
  if (!mayRewriteFloats_ || instruction->type()->containsStorageOnly()) return nullptr;
  if (!hasPlainDecorations(*instruction, Decoration::FPFastMathMode)) return nullptr;
  return foldFastMath(Site(module_, *this, instruction));
}

Instruction* Folder::simplify(Instruction* instruction) {
  // Valid code settles long before this. Code that refers to itself need not.
  constexpr unsigned kMaxRewrites = 8;
  if (!instruction->hasType()) return nullptr;
  for (unsigned rewrites = 0; rewrites < kMaxRewrites; ++rewrites) {
    Instruction* result = applyExactRule(instruction);
    if (!result && fastMath_.isEnabled()) result = applyFastMathRule(instruction);
    if (!result) return rewrites > 0 ? instruction : nullptr;
    if (result != instruction) return result;
  }
  return instruction;
}

}  // namespace spvopt
