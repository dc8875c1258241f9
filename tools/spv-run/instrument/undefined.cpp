#include "binary/writer.hpp"
#include "edit/logical_copy.hpp"
#include "spv-run/instrument/edits.hpp"
#include "spv-run/instrument/instrument.hpp"

namespace spvrun {
namespace {

/// An instruction has room for about 65,000 operands.
constexpr uint32_t kMaxScalars = 1 << 15;

class Definer {
 public:
  Definer(Module& module, double value) : module_(module), value_(value) {}

  void define(Instruction* instruction) {
    if (instruction->is(Op::Undef)) {
      if (Instruction* constant = constantOf(instruction->type())) instruction->replaceWith(constant);
    }
    if (!instruction->is(Op::Variable) || instruction->operandCount() > 1) return;
    const StorageClass storage = instruction->type()->storageClass();
    if (storage != StorageClass::Function && storage != StorageClass::Private) return;
    if (Instruction* constant = constantOf(instruction->type()->pointee()))
      module_.appendOperands(instruction, {constant});
  }

 private:
  /// Null for a type that has no constants.
  Instruction* constantOf(Type* type) {
    const auto [entry, isNew] = constants_.try_emplace(type);
    if (!isNew) return entry->second;
    if (isPlainData(module_, type) && type->scalarCount() <= kMaxScalars) {
      entry->second =
          filledConstant(module_, type, [&](const Type& scalar) { return fromNumber(scalarTypeOf(&scalar), value_); });
    } else if (type->isArray() && isPlainData(module_, type->member())) {
      entry->second = nullConstant(module_, type);
    }
    return entry->second;
  }

  Module& module_;
  double value_;
  std::unordered_map<const Type*, Instruction*> constants_;
};

}  // namespace

std::vector<uint32_t> defineUndefined(Code module, double value) {
  const std::unique_ptr<Module> read = readOrThrow(module);
  Definer definer(*read, value);
  for (Instruction* global : read->globals()) definer.define(global);
  for (const Function* function : read->functions()) {
    for (const Block* block : function->blocks()) {
      for (Instruction* instruction : block->instructions()) definer.define(instruction);
    }
  }
  return writeModule(*read);
}

}  // namespace spvrun
