#include "edit/promotion/callback_builder.hpp"

#include <utility>

#include "edit/logical_copy.hpp"
#include "edit/pass_error.hpp"
#include "edit/structured.hpp"
#include "ir/constants.hpp"
#include "ir/grammar.hpp"
#include "ir/types.hpp"

namespace spvopt {
namespace {

using promotion::Value;

void require(bool holds, const char* misuse) {
  if (!holds) throw PassError(std::string("a promotion callback ") + misuse);
}

bool isDerivedFrom(const Instruction* pointer, const Instruction* base) {
  while (pointer != base && pointer->isAccessChain()) pointer = pointer->operand(0);
  return pointer == base;
}

/// Whether an instruction with this opcode may stand in the middle of a block.
bool isOrdinaryOperation(std::uint32_t opcode) {
  const grammar::OpInfo* info = grammar::findOp(opcode);
  if (!info || info->opClass == OpClass::Type || info->opClass == OpClass::Constant) return false;
  const auto op = static_cast<Op>(opcode);
  return op != Op::Label && op != Op::Function && op != Op::Variable && op != Op::Phi;
}

}  // namespace

Instruction* storageSlot(Builder& builder, Instruction* storage, const Type* elementType, Instruction* slot) {
  return matchLogically(storage->type()->pointee(), elementType) ? storage : builder.accessChain(storage, {slot});
}

Instruction* CallbackBuilder::checked(Value value) {
  Instruction* instruction = fromHandle(value);
  require(instruction != nullptr, "uses an empty value");
  require(!instruction->isErased(), "uses a value that is gone");
  const bool isLocalVariable = instruction->is(Op::Variable) && instruction->block() == function_.entry();
  require(!instruction->block() || isLocalVariable || fragment_.holds(instruction),
          "uses a value of another function or callback");
  if (instruction->is(Op::Variable) && instruction->isGlobal()) variables_.push_back(instruction);
  return instruction;
}

Type* CallbackBuilder::checkedType(Value value) {
  Instruction* type = checked(value);
  require(type->isType(), "gives a value where a type is needed");
  return type->asType();
}

Instruction* CallbackBuilder::checkedPointer(Value value) {
  Instruction* pointer = checked(value);
  require(pointer->type()->isPointer(), "gives something else where a pointer is needed");
  return pointer;
}

Value CallbackBuilder::uintType() { return toHandle(u32Type(module())); }

Value CallbackBuilder::boolType() { return toHandle(spvopt::boolType(module())); }

Value CallbackBuilder::arrayType(Value elementType, std::uint32_t length) {
  require(length > 0, "asks for an array of no elements");
  return toHandle(spvopt::arrayType(module(), checkedType(elementType), length));
}

Value CallbackBuilder::constant(Value type, std::uint64_t bits) {
  require(checkedType(type)->isPlainData(), "asks for a constant of a type that has none");
  return toHandle(filledConstant(module(), checkedType(type), bits));
}

Value CallbackBuilder::variable(promotion::Storage storage, Value type, std::string_view name) {
  Instruction* variable = nullptr;
  if (storage == promotion::Storage::Local) {
    variable = addLocalVariable(function_, checkedType(type));
  } else {
    Type* pointer = pointerType(module(), StorageClass::Workgroup, checkedType(type));
    variable =
        module().add(Section::Globals, module().create(Op::Variable, pointer, {Literal(StorageClass::Workgroup)}));
  }
  if (!name.empty()) module().setName(variable, name);
  variables_.push_back(variable);
  return toHandle(variable);
}

Value CallbackBuilder::findVariable(std::string_view name) {
  if (name.empty()) return {};
  for (Instruction* local : function_.entry()->instructions()) {
    if (!local->isVariable()) break;
    if (local->is(Op::Variable) && local->name() == name) return toHandle(local);
  }
  for (Instruction* global : module().globals()) {
    if (global->is(Op::Variable) && global->name() == name) return toHandle(global);
  }
  return {};
}

Value CallbackBuilder::element(Value pointer, Value index) {
  const Type* composite = checkedPointer(pointer)->type()->pointee();
  require(composite->memberCount() > 0 || composite->isArray() || composite->isRuntimeArray(),
          "indexes what has no elements");
  require(checked(index)->type()->isInt(), "gives an index that is no integer");
  require(!composite->isStruct() || constantIndex(checked(index)).value_or(~0ULL) < composite->memberCount(),
          "names no member of a struct");
  return toHandle(here().accessChain(checked(pointer), {checked(index)}));
}

Operands CallbackBuilder::memoryOperands(const Instruction* pointer) const {
  if (!copy_) return {};
  if (isDerivedFrom(pointer, original_)) return copy_->plan->originalOperands;
  return isDerivedFrom(pointer, copy_->storage) ? Operands(copy_->plan->storageOperands) : Operands();
}

Value CallbackBuilder::load(Value pointer) {
  Instruction* load = here().load(checkedPointer(pointer));
  module().appendOperands(load, memoryOperands(load->operand(0)));
  if (!copy_ || !copy_->plan->widening || !isDerivedFrom(load->operand(0), original_)) return toHandle(load);
  Type* wide = load->type()->isVector() ? copy_->elementType : copy_->elementType->scalarType();
  return toHandle(here().emit(*copy_->plan->widening, wide, {load}));
}

void CallbackBuilder::store(Value pointer, Value value) {
  Instruction* target = checkedPointer(pointer);
  Type* type = target->type()->pointee();
  require(matchLogically(type, checked(value)->type()), "stores a value of the wrong type");
  spvopt::Builder builder = here();
  module().appendOperands(builder.store(target, copyLogical(builder, checked(value), type)), memoryOperands(target));
}

Value CallbackBuilder::emit(std::uint32_t opcode, Value type, const std::vector<Value>& operands) {
  require(isOrdinaryOperation(opcode), "emits an opcode that cannot stand in a block");
  require(grammar::findOp(opcode)->hasType == static_cast<bool>(type), "gives no result type, or one too many");
  std::vector<Operand> values;
  values.reserve(operands.size());
  for (const Value operand : operands) values.emplace_back(checked(operand));
  Instruction* instruction = module().create(static_cast<Op>(opcode), type ? checkedType(type) : nullptr, values);
  require(!instruction->isTerminator(), "emits an opcode that ends a block");
  instruction->moveBefore(position_);
  return toHandle(instruction);
}

void CallbackBuilder::ifThen(Value condition, const std::function<void()>& body) {
  require(checked(condition)->type()->isBool(), "gives a condition that is no boolean");
  Instruction* after = std::exchange(position_, insertIf(position_, checked(condition)));
  body();
  position_ = after;
}

void CallbackBuilder::walk(CopyPlan::Elements elements, const std::function<void(Value, Value)>& body) {
  require(copy_.has_value(), "walks over elements outside a copy");
  Instruction* after = position_;
  Instruction* outerOriginal = original_;
  copy_->plan->walk(
      after, fragment_.inputs(), elements, [&](Instruction* at, Instruction* slot, Instruction* original) {
        position_ = at;
        original_ = original ? original : outerOriginal;
        spvopt::Builder builder = here();
        body(toHandle(original), toHandle(storageSlot(builder, copy_->storage, copy_->elementType, slot)));
      });
  position_ = after;
  original_ = outerOriginal;
}

void CallbackBuilder::forEachElement(const std::function<void(Value)>& body) {
  walk(CopyPlan::Elements::All, [&](Value /*original*/, Value promoted) { body(promoted); });
}

void CallbackBuilder::forEachCopied(const std::function<void(Value, Value)>& body) {
  walk(CopyPlan::Elements::Copied, body);
}

}  // namespace spvopt
