#include "edit/dead_debug_info.hpp"

#include "analysis/all_instructions.hpp"
#include "ir/side_table.hpp"

namespace spvopt {
namespace {

class DeadDebugInfo {
 public:
  explicit DeadDebugInfo(Module& module) : module_(module), live_(module) {}

  void run() {
    forEachInstruction(module_, [&](Instruction* instruction) {
      if (isRoot(*instruction)) mark(instruction);
      markLocation(module_.location(instruction->location()));
    });
    markDependents();
    forEachInstruction(module_, [&](Instruction* instruction) {
      if (isDescription(*instruction) && !live_.contains(instruction)) instruction->erase();
    });
  }

 private:
  // These operand positions count the instruction set and the extended opcode.
  static constexpr std::uint32_t kFunctionOfEntryPoint = 2;
  static constexpr std::uint32_t kScopeOfLocal = 7;
  static constexpr std::uint32_t kVariableOfGlobal = 9;
  static constexpr std::uint32_t kCodeOfOpenClFunction = 11;
  static constexpr std::uint32_t kFileOfSource = 2;

  static bool isDescription(const Instruction& instruction) {
    return instruction.is(Op::String, Op::Source, Op::SourceContinued) ||
           (instruction.isGlobal() && instruction.isDebug() && !instruction.is(Op::ExtInstImport));
  }

  bool isRoot(const Instruction& instruction) const {
    if (!isDescription(instruction)) return true;
    if (instruction.is(Op::Source)) return instruction.operandCount() <= kFileOfSource || !module_.hasLocations();
    if (!instruction.isDebug()) return false;
    switch (DebugOp{instruction.literal(1)}) {
    case DebugOp::GlobalVariable: return !instruction.operand(kVariableOfGlobal)->isErased();
    case DebugOp::Function:
      return instruction.extSet() == ExtSet::OpenClDebugInfo &&
             instruction.operand(kCodeOfOpenClFunction)->is(Op::Function) &&
             !instruction.operand(kCodeOfOpenClFunction)->isErased();
    case DebugOp::BuildIdentifier:
    case DebugOp::StoragePath:
    case DebugOp::MacroDef:
    case DebugOp::MacroUndef:
    case DebugOp::ImportedEntity: return true;
    default: return false;
    }
  }

  /// Nothing refers to these descriptions. Each lives as long as what it refers to, or as the text that it continues.
  void markDependents() {
    for (const Section section : {Section::Globals, Section::Trailing, Section::Sources}) {
      const Instruction* text = nullptr;
      for (Instruction* instruction : module_.section(section)) {
        const Instruction* owner = nullptr;
        if (instruction->is(Op::Source) || instruction->isDebug(DebugOp::Source)) text = instruction;
        if (instruction->is(Op::SourceContinued) || instruction->isDebug(DebugOp::SourceContinued)) owner = text;
        if (instruction->is(Op::Source) && !isRoot(*instruction)) owner = instruction->operand(kFileOfSource);
        if (instruction->isDebug(DebugOp::EntryPoint)) owner = instruction->operand(kFunctionOfEntryPoint);
        if (instruction->isDebug(DebugOp::LocalVariable)) owner = instruction->operand(kScopeOfLocal);
        if (owner && live_.contains(owner)) mark(instruction);
      }
    }
  }

  void markLocation(const Location& location) {
    for (const Instruction* marker : {location.file, location.debugLine, location.debugScope}) {
      if (marker) mark(marker);
    }
  }

  void mark(const Instruction* root) {
    if (live_.insert(root)) pending_.push_back(root);
    while (!pending_.empty()) {
      const Instruction* user = pending_.back();
      pending_.pop_back();
      for (const Instruction* value : user->values()) {
        if (isDescription(*value) && live_.insert(value)) pending_.push_back(value);
      }
    }
  }

  Module& module_;
  InstructionSet live_;
  std::vector<const Instruction*> pending_;
};

}  // namespace

void removeDeadDebugInfo(Module& module) { DeadDebugInfo(module).run(); }

}  // namespace spvopt
