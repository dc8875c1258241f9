#include "driver/validator/excerpt.hpp"

#include <algorithm>
#include <unordered_set>

#include "analysis/all_instructions.hpp"
#include "binary/reader.hpp"
#include "binary/writer.hpp"
#include "driver/words.hpp"
#include "ir/grammar.hpp"
#include "ir/operation_table.hpp"
#include "ir/side_table.hpp"

namespace spvopt {
namespace {

/// Returns whether the validator looks at the values of its constant operands: indices, scopes, semantics and offsets.
bool dependsOnConstants(const Instruction& instruction) {
  constexpr OpClass kClasses[] = {OpClass::Image, OpClass::Atomic, OpClass::Barrier, OpClass::Group,
                                  OpClass::NonUniform};
  return instruction.isAccessChain() || std::ranges::count(kClasses, opClass(instruction.op())) != 0;
}

/// Two kinds that share a hash only cost the excerpt a fault, which the caller then finds in the whole module.
uint64_t hashKind(const Instruction& instruction) {
  std::vector<Operand> operands(instruction.operands().begin(), instruction.operands().end());
  for (Operand& operand : operands) {
    if (operand.isLiteral()) continue;
    const Instruction* value = operand.value();
    const bool identityMatters =
        value->isGlobal() && (value->isVariable() || value->is(Op::Function) || dependsOnConstants(instruction));
    if (!identityMatters) operand = value->type();
  }
  return hashOperation(instruction.op(), instruction.type(), operands);
}

void eraseRepeatedKinds(const Function& function) {
  InstructionSet kept(function.module());
  std::vector<const Instruction*> pending;
  std::unordered_set<uint64_t> kinds;
  for (const Block* block : function.blocks()) {
    for (const Instruction* instruction : block->allInstructions()) {
      if (instruction->isTerminator() || kinds.insert(hashKind(*instruction)).second) pending.push_back(instruction);
    }
  }
  while (!pending.empty()) {
    const Instruction* instruction = pending.back();
    pending.pop_back();
    if (instruction->isGlobal() || !kept.insert(instruction)) continue;
    for (const Instruction* value : instruction->values()) pending.push_back(value);
  }
  for (const Block* block : function.blocks()) {
    for (Instruction* instruction : block->allInstructions()) {
      if (!kept.contains(instruction)) instruction->erase();
    }
  }
}

}  // namespace

std::optional<std::vector<uint32_t>> excerptOf(std::span<const uint32_t> module) {
  try {
    const std::unique_ptr<Module> excerpt = readModule(module);
    for (const Function* function : excerpt->functions()) eraseRepeatedKinds(*function);
    // The writer would put the markers of locations in places where the module has none.
    forEachInstruction(*excerpt, [](Instruction* instruction) { instruction->setLocation(LocationId::None); });
    return writeModule(*excerpt);
  } catch (const MalformedModule&) {
    return std::nullopt;
  }
}

std::optional<size_t> lineInModule(size_t line, std::span<const uint32_t> excerpt, std::span<const uint32_t> module) {
  std::vector<std::pair<Op, std::span<const uint32_t>>> wanted;
  forEachEncodedInstruction(excerpt, [&](Op op, std::span<const uint32_t> operands) {
    if (wanted.size() < line) wanted.emplace_back(op, operands);
  });
  size_t matched = 0;
  size_t moduleLine = 0;
  forEachEncodedInstruction(module, [&](Op op, std::span<const uint32_t> operands) {
    if (matched == wanted.size()) return;
    ++moduleLine;
    if (op == wanted[matched].first && std::ranges::equal(operands, wanted[matched].second)) ++matched;
  });
  return matched == line ? std::optional(moduleLine) : std::nullopt;
}

}  // namespace spvopt
