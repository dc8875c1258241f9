#include "spv-fuzz/fragile_forms.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "analysis/all_instructions.hpp"
#include "analysis/control_flow.hpp"
#include "binary/reader.hpp"
#include "ir/grammar.hpp"

namespace spvopt::fuzz {
namespace {

using Forms = std::set<std::string>;

enum class Signedness : uint8_t { Either, Signed, Unsigned };

/// The integer operands of an operation must agree with each other, with an integer result, and with `implied`.
struct SignRule {
  Signedness implied = Signedness::Either;
  size_t firstOperand = 0;
  size_t operandCount = SIZE_MAX;  ///< Later operands, such as the distance of a shift, may have any signedness.
};

std::optional<SignRule> signRuleOf(Glsl op) {
  constexpr size_t kFirstArgument = 2;
  switch (op) {
  case Glsl::SAbs:
  case Glsl::SSign:
  case Glsl::SMin:
  case Glsl::SMax:
  case Glsl::SClamp: return SignRule{Signedness::Signed, kFirstArgument};
  case Glsl::UMin:
  case Glsl::UMax:
  case Glsl::UClamp: return SignRule{Signedness::Unsigned, kFirstArgument};
  default: return std::nullopt;
  }
}

/// The optimizer has a table of its own. This one stays apart from it, so that a gap there shows.
std::optional<SignRule> signRuleOf(const Instruction& instruction) {
  switch (instruction.op()) {
  case Op::ShiftLeftLogical: return SignRule{.operandCount = 1};
  case Op::ShiftRightArithmetic:
  case Op::BitFieldSExtract: return SignRule{.implied = Signedness::Signed, .operandCount = 1};
  case Op::ShiftRightLogical:
  case Op::BitFieldUExtract: return SignRule{.implied = Signedness::Unsigned, .operandCount = 1};
  case Op::ConvertSToF:
  case Op::ConvertFToS:
  case Op::SConvert:
  case Op::SDiv:
  case Op::SRem:
  case Op::SMod:
  case Op::SLessThan:
  case Op::SLessThanEqual:
  case Op::SGreaterThan:
  case Op::SGreaterThanEqual: return SignRule{Signedness::Signed};
  case Op::ConvertUToF:
  case Op::ConvertFToU:
  case Op::UConvert:
  case Op::UDiv:
  case Op::UMod:
  case Op::ULessThan:
  case Op::ULessThanEqual:
  case Op::UGreaterThan:
  case Op::UGreaterThanEqual: return SignRule{Signedness::Unsigned};
  case Op::IAdd:
  case Op::ISub:
  case Op::IMul:
  case Op::SNegate:
  case Op::Not:
  case Op::BitwiseAnd:
  case Op::BitwiseOr:
  case Op::BitwiseXor:
  case Op::IEqual:
  case Op::INotEqual: return SignRule{};
  default: return signRuleOf(instruction.glslOp());
  }
}

void addSignForms(const Instruction& instruction, Forms& forms) {
  const std::optional<SignRule> rule = signRuleOf(instruction);
  if (!rule) return;
  std::set<Signedness> found;
  const auto note = [&](Type* type) {
    const Type* scalar = type->scalarType();
    if (scalar->isInt()) found.insert(scalar->isSigned() ? Signedness::Signed : Signedness::Unsigned);
  };
  note(instruction.type());
  for (size_t i = 0; i < std::min(instruction.operandCount() - rule->firstOperand, rule->operandCount); ++i)
    note(instruction.operand(rule->firstOperand + i)->type());

  std::string name(opName(instruction.op()));
  if (instruction.is(Op::ExtInst)) name += " " + std::to_string(instruction.literal(1));
  if (rule->implied == Signedness::Either) {
    if (found.size() > 1) forms.insert("mixed signedness in " + name);
  } else if (found != std::set{rule->implied}) {
    forms.insert("wrong signedness in " + name);
  }
}

/// Returns whether more than one selector value leads to `target`, directly or by falling through.
bool isSharedCase(const ControlFlow& flow, const Block* header, const Block* target) {
  const Instruction* branch = header->terminator();
  if (branch->operand(0)->isGlobal()) return false;  // All invocations have the same selector.
  size_t edges = 0;
  for (const Block* successor : header->successors()) edges += successor == target ? 1 : 0;
  const bool fallsThrough = std::ranges::any_of(flow.predecessors(target), [&](const Block* predecessor) {
    return predecessor != header && flow.isReachable(predecessor) && !flow.dominates(target, predecessor);
  });
  return edges > 1 || fallsThrough || target == branch->blockOperand(1);
}

bool isInSharedCase(const ControlFlow& flow, const Block* block) {
  for (const Block* header = flow.enclosingHeader(block); header != nullptr; header = flow.enclosingHeader(header)) {
    if (!header->terminator()->is(Op::Switch)) continue;
    for (const Block* target : header->successors()) {
      if (flow.dominates(target, block) && isSharedCase(flow, header, target)) return true;
    }
  }
  return false;
}

Forms fragileFormsOf(std::span<const uint32_t> words) {
  const std::unique_ptr<Module> module = readModule(words);
  Forms forms;
  for (const Function* function : module->functions()) {
    forEachInstruction(*function, [&](const Instruction* instruction) {
      addSignForms(*instruction, forms);
      if (opClass(instruction->op()) == OpClass::NonUniform &&
          isInSharedCase(*controlFlowOf(*function), instruction->block())) {
        forms.insert("a shared switch case holds " + std::string(opName(instruction->op())));
      }
    });
  }
  return forms;
}

}  // namespace

std::vector<std::string> findNewFragileForms(std::span<const uint32_t> input, std::span<const uint32_t> output) {
  std::vector<std::string> added;
  std::ranges::set_difference(fragileFormsOf(output), fragileFormsOf(input), std::back_inserter(added));
  return added;
}

}  // namespace spvopt::fuzz
