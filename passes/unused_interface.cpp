// Recomputes the interface of each entry point from the variables that its call tree uses.
//
// The removal of dead globals keeps outputs, and keeps a variable in every interface while any entry point uses it.
// This pass drops those too, so the stages of a pipeline may no longer match. It also adds a used variable that the
// list lacks, which front ends rely on.
//
//   OpEntryPoint Vertex %main "main" %position %never_written    =>    OpEntryPoint Vertex %main "main" %position

#include <algorithm>

#include "analysis/aliasing.hpp"
#include "analysis/implicit_uses.hpp"
#include "ir/side_table.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

class InterfaceBuilder {
 public:
  explicit InterfaceBuilder(Module& module) : module_(module), references_(module), reached_(module), listed_(module) {}

  bool rebuild(Instruction* entryPoint) {
    const std::vector<Instruction*> used = reachedFrom(entryPoint->operand(1));
    const bool usesWorkgroupBlock = std::ranges::any_of(used, [](auto* value) { return isWorkgroupBlock(*value); });
    const auto isUsed = [&](const Instruction* value) {
      return reached_.contains(value) || mayBeNamedByLocation(module_, *value) ||
             (usesWorkgroupBlock && initializesWorkgroupBlocks(*value));
    };
    std::vector<Operand> operands;
    listed_.clear();
    for (const Operand& operand : entryPoint->operands()) {
      const bool stays = operand.isLiteral() || (isUsed(operand.value()) && listed_.insert(operand.value()));
      if (stays) operands.push_back(operand);
    }
    for (Instruction* value : used) {
      if (belongsInInterface(*value) && listed_.insert(value)) operands.emplace_back(value);
    }
    if (std::ranges::equal(operands, entryPoint->operands())) return false;
    module_.rewrite(entryPoint, entryPoint->op(), operands);
    return true;
  }

 private:
  static bool isGlobalVariable(const Instruction& value) { return value.isGlobal() && value.isVariable(); }

  bool belongsInInterface(const Instruction& value) const {
    if (!isGlobalVariable(value)) return false;
    const StorageClass storage = value.type()->storageClass();
    return module_.header.version >= spirvVersion(1, 4) || storage == StorageClass::Input ||
           storage == StorageClass::Output;
  }

  /// Returns the functions and global variables that are reachable from `root`, and also leaves them in `reached_`.
  std::vector<Instruction*> reachedFrom(Instruction* root) {
    reached_.clear();
    reached_.insert(root);
    std::vector<Instruction*> reached{root};
    for (std::size_t i = 0; i < reached.size(); ++i) {
      for (Instruction* value : referencesOf(reached[i])) {
        if (reached_.insert(value)) reached.push_back(value);
      }
    }
    return reached;
  }

  /// Returns the functions and global variables that `user` refers to. The result is cached for other entry points.
  const std::vector<Instruction*>& referencesOf(Instruction* user) {
    if (const std::vector<Instruction*>* known = references_.find(user)) return *known;
    std::vector<Instruction*>& references = references_[user];
    InstructionSet seen(module_);
    const auto collect = [&](const Instruction& instruction) {
      for (Instruction* value : instruction.values()) {
        if ((value->is(Op::Function) || isGlobalVariable(*value)) && seen.insert(value)) references.push_back(value);
      }
    };
    collect(*user);
    if (!user->is(Op::Function)) return references;
    for (const Block* block : user->asFunction()->blocks()) {
      // The validator counts a debug instruction as a use.
      for (const Instruction* instruction : block->allInstructions()) collect(*instruction);
    }
    return references;
  }

  Module& module_;
  InstructionMap<std::vector<Instruction*>> references_;
  InstructionSet reached_;
  InstructionSet listed_;
};

}  // namespace

bool removeUnusedInterfaceVariables(Module& module, PassContext& /*context*/) {
  InterfaceBuilder builder(module);
  bool changed = false;
  for (Instruction* entryPoint : module.entryPoints()) {
    if (entryPoint->is(Op::EntryPoint)) changed |= builder.rebuild(entryPoint);
  }
  return changed;
}

}  // namespace spvopt
