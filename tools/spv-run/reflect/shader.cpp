#include "spv-run/reflect/shader.hpp"

#include "binary/reader.hpp"
#include "ir/bits.hpp"
#include "ir/constants.hpp"
#include "ir/side_table.hpp"
#include "spv-run/error.hpp"

namespace spvrun {
namespace {

std::optional<EntryPoint> asRunnable(const Instruction* declaration) {
  const std::string name = decodeString(declaration->operands(2));
  switch (ExecutionModel{declaration->literal(0)}) {
  case ExecutionModel::GLCompute: return EntryPoint{name, Stage::Compute};
  case ExecutionModel::Vertex: return EntryPoint{name, Stage::Vertex};
  case ExecutionModel::Fragment: return EntryPoint{name, Stage::Fragment};
  default: return std::nullopt;
  }
}

uint64_t declaredBits(const Instruction* constant) {
  if (!constant->is(Op::SpecConstant)) return constant->is(Op::SpecConstantTrue) ? 1 : 0;
  const uint64_t high = constant->operandCount() > 1 ? constant->literal(1) : 0;
  return (high << 32 | constant->literal(0)) & spvopt::onesOf(constant->type()->width());
}

uint64_t parseSpec(const SpecConstant& constant, const std::string& text) {
  if (constant.isBool && (text == "true" || text == "false")) return text == "true" ? 1 : 0;
  const auto bits = parseScalar(constant.type, text);
  if (bits && (!constant.isBool || *bits <= 1)) return *bits;
  throw RunError("specialization constant " + std::to_string(constant.id) + ": '" + text + "' is not a value of type " +
                 (constant.isBool ? "bool" : scalarTypeName(constant.type)));
}

/// The operations from which lengths are made. Lengths are positive, so signs are ignored.
std::optional<uint64_t> applyOperation(Op op, const std::vector<uint64_t>& arguments) {
  const uint64_t a = arguments.front();
  const uint64_t b = arguments.back();
  switch (op) {
  case Op::UConvert:
  case Op::SConvert: return a;
  case Op::IAdd: return a + b;
  case Op::ISub: return a - b;
  case Op::IMul: return a * b;
  case Op::UDiv:
  case Op::SDiv: return b == 0 ? 0 : a / b;
  case Op::UMod:
  case Op::SMod:
  case Op::SRem: return b == 0 ? 0 : a % b;
  case Op::ShiftLeftLogical: return a << b % 64;
  case Op::ShiftRightLogical:
  case Op::ShiftRightArithmetic: return a >> b % 64;
  case Op::Not: return ~a;
  case Op::SNegate: return -a;
  case Op::LogicalNot: return a ^ 1;
  case Op::BitwiseAnd:
  case Op::LogicalAnd: return a & b;
  case Op::BitwiseOr:
  case Op::LogicalOr: return a | b;
  case Op::BitwiseXor: return a ^ b;
  case Op::IEqual:
  case Op::LogicalEqual: return a == b;
  case Op::INotEqual:
  case Op::LogicalNotEqual: return a != b;
  case Op::ULessThan:
  case Op::SLessThan: return a < b;
  case Op::UGreaterThan:
  case Op::SGreaterThan: return a > b;
  case Op::ULessThanEqual:
  case Op::SLessThanEqual: return a <= b;
  case Op::UGreaterThanEqual:
  case Op::SGreaterThanEqual: return a >= b;
  case Op::Select: return a != 0 ? arguments.at(1) : b;
  default: return std::nullopt;
  }
}

}  // namespace

std::unique_ptr<Module> readOrThrow(Code code) {
  try {
    return readModule(code);
  } catch (const MalformedModule& error) {
    throw RunError(error.what());
  }
}

ScalarType scalarTypeOf(const Type* type) {
  if (type->isBool()) return kU32;
  const auto bits = static_cast<uint8_t>(type->width());
  if (type->isFloat()) return {ScalarKind::Float, bits};
  return {type->isSigned() ? ScalarKind::Signed : ScalarKind::Unsigned, bits};
}

std::optional<uint32_t> memberDecoration(const Type* type, uint32_t member, Decoration decoration) {
  const Annotation* found = type->findMemberDecoration(member, decoration);
  return found != nullptr ? std::optional(found->arguments()[0].word()) : std::nullopt;
}

std::string memberName(const Type* type, uint32_t member) {
  for (const Annotation& annotation : type->annotations()) {
    if (annotation.op == Op::MemberName && annotation.member() == member) return decodeString(annotation.arguments());
  }
  return "member" + std::to_string(member);
}

std::optional<Binding> bindingOf(const Instruction* variable) {
  const auto binding = variable->decorationValue(Decoration::Binding);
  if (!binding) return std::nullopt;
  return Binding{variable->decorationValue(Decoration::DescriptorSet).value_or(0), *binding};
}

const Type* descriptorTypeOf(const Instruction* variable) {
  const Type* type = variable->type()->pointee();
  while (type->isArray() || type->isRuntimeArray()) type = type->member();
  return type;
}

std::vector<EntryPoint> runnableEntryPoints(Code module, const std::string& name) {
  const std::unique_ptr<Module> read = readOrThrow(module);
  std::vector<EntryPoint> found;
  for (const Instruction* declaration : read->entryPoints()) {
    const auto entryPoint = asRunnable(declaration);
    if (entryPoint && (name.empty() || entryPoint->name == name)) found.push_back(*entryPoint);
  }
  if (!found.empty()) return found;
  throw RunError("no compute, vertex or fragment entry point" + (name.empty() ? "" : " is called '" + name + "'"));
}

Shader::Shader(Code code, const EntryPoint& entryPoint, const std::vector<SpecValue>& specs)
    : module_(readOrThrow(code)), stage_(entryPoint.stage) {
  findEntryPoint(entryPoint);
  findUses();
  evaluateConstants(specs);
}

void Shader::findEntryPoint(const EntryPoint& entryPoint) {
  for (Instruction* declaration : module_->entryPoints()) {
    if (asRunnable(declaration) == entryPoint) declaration_ = declaration;
  }
  if (declaration_ == nullptr) throw RunError("a module has no entry point '" + entryPoint.name + "' of that stage");
}

void Shader::findUses() {
  InstructionSet seen(*module_);
  functions_.push_back(declaration_->operand(1)->asFunction());
  for (size_t next = 0; next < functions_.size(); ++next) {
    for (const Block* block : functions_[next]->blocks()) {
      for (const Instruction* instruction : block->instructions()) {
        for (Instruction* value : instruction->values()) {
          if (!value->isGlobal() || !seen.insert(value)) continue;
          if (value->is(Op::Function)) functions_.push_back(value->asFunction());
          if (value->isVariable()) variables_.push_back(value);
        }
      }
    }
  }
}

void Shader::evaluateConstants(const std::vector<SpecValue>& specs) {
  for (const Instruction* global : module_->globals()) {
    std::optional<uint64_t> value = constantBits(global);
    if (global->is(Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse)) value = specialize(global, specs);
    if (global->is(Op::SpecConstantOp)) value = evaluate(global);
    if (value) values_[global] = *value;
  }
}

uint64_t Shader::specialize(const Instruction* constant, const std::vector<SpecValue>& specs) {
  const auto id = constant->decorationValue(Decoration::SpecId);
  if (!id) return declaredBits(constant);
  SpecConstant spec{*id, scalarTypeOf(constant->type()), constant->type()->isBool(), declaredBits(constant)};
  const auto addOnce = [&](std::vector<SpecConstant>& list) {
    std::erase_if(list, [&](const SpecConstant& other) { return other.id == spec.id; });
    list.push_back(spec);
  };
  addOnce(defaults_);
  for (const SpecValue& given : specs) {
    if (given.id != spec.id) continue;
    spec.bits = parseSpec(spec, given.value);
    addOnce(specialized_);
  }
  return spec.bits;
}

std::optional<uint64_t> Shader::evaluate(const Instruction* operation) const {
  const auto op = static_cast<Op>(operation->literal(0));
  if (!operation->type()->isScalar()) return std::nullopt;
  if (op == Op::CompositeExtract) {
    const Instruction* part = operation->operand(1);
    for (const Operand& index : operation->operands(2)) {
      if (!part->is(Op::SpecConstantComposite, Op::ConstantComposite)) return std::nullopt;
      part = part->operand(index.word());
    }
    return values_.contains(part) ? std::optional(values_.at(part)) : std::nullopt;
  }
  std::vector<uint64_t> arguments;
  for (const Instruction* argument : operation->values(1)) {
    if (!values_.contains(argument)) return std::nullopt;
    arguments.push_back(values_.at(argument));
  }
  const auto result = arguments.empty() ? std::nullopt : applyOperation(op, arguments);
  if (!result) return std::nullopt;
  return *result & spvopt::onesOf(scalarTypeOf(operation->type()).bits);
}

uint64_t Shader::valueOf(const Instruction* constant) const {
  const auto found = values_.find(constant);
  if (found == values_.end()) throw RunError("cannot work out constant %" + std::to_string(constant->inputId()));
  return found->second;
}

uint32_t Shader::lengthOf(const Type* type) const {
  return type->isArray() ? static_cast<uint32_t>(valueOf(type->operand(1))) : type->memberCount();
}

}  // namespace spvrun
