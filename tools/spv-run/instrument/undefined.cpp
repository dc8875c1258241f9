#include "binary/writer.hpp"
#include "spv-run/instrument/edits.hpp"
#include "spv-run/instrument/instrument.hpp"

namespace spvrun {
namespace {

/// An instruction has room for about 65,000 operands.
constexpr uint32_t kMaxMembers = 1 << 15;

using Constants = std::unordered_map<const Type*, Instruction*>;

/// A constant of `type` with `value` in every scalar, or null if there can be none. Its parts' are known already.
Instruction* filledConstant(Module& module, Type* type, double value, const Constants& known) {
  if (!type->allowsPhi()) return nullptr;
  if (type->isScalar()) return numberConstant(module, type, value);
  if (type->isArray() && (type->memberCount() == 0 || type->memberCount() > kMaxMembers))
    return nullConstant(module, type);
  std::vector<Operand> members;
  for (uint32_t i = 0; i < type->memberCount(); ++i) {
    const auto member = known.find(type->member(i));
    if (member == known.end()) return nullptr;
    members.emplace_back(member->second);
  }
  return members.empty() ? nullptr : compositeConstant(module, type, members);
}

void define(Module& module, Instruction* instruction, const Constants& constants) {
  if (instruction->is(Op::Undef) && constants.contains(instruction->type())) {
    instruction->replaceWith(constants.at(instruction->type()));
  }
  if (!instruction->is(Op::Variable) || instruction->operandCount() > 1) return;
  const StorageClass storage = instruction->type()->storageClass();
  const auto constant = constants.find(instruction->type()->pointee());
  if ((storage == StorageClass::Function || storage == StorageClass::Private) && constant != constants.end()) {
    module.appendOperands(instruction, {constant->second});
  }
}

}  // namespace

std::vector<uint32_t> defineUndefined(Code module, double value) {
  const std::unique_ptr<Module> read = readOrThrow(module);
  Constants constants;
  for (Instruction* global : read->globals()) {
    Instruction* constant = global->isType() ? filledConstant(*read, global->asType(), value, constants) : nullptr;
    if (constant != nullptr) constants[global->asType()] = constant;
    define(*read, global, constants);
  }
  for (const Function* function : read->functions()) {
    for (const Block* block : function->blocks()) {
      for (Instruction* instruction : block->instructions()) define(*read, instruction, constants);
    }
  }
  return writeModule(*read);
}

}  // namespace spvrun
