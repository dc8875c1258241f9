#include "passes/legalize/copy_forms.hpp"

#include <algorithm>

#include "analysis/all_instructions.hpp"
#include "edit/logical_copy.hpp"

namespace spvopt::legalize {
namespace {

constexpr std::uint64_t kInstructionsOfLoop = 16;
/// Structs of structs can double in size with each declaration, and no loop helps there.
constexpr std::uint64_t kMaxInstructions = 1 << 16;

}  // namespace

CopyForms::CopyForms(const Module& module, PlainTwins& twins)
    : expansions_(module), mayCopyLogically_(module.header.version >= spirvVersion(1, 4)) {
  for (Instruction* global : module.globals()) {
    if (!global->is(Op::TypeArray, Op::TypeStruct) || !twins.hasLayout(global->asType())) continue;
    const Expansion expansion = expansionOf(*global->asType());
    expansions_[global] = expansion;
  }
  forEachInstruction(module, [&](const Instruction* any) { copiesLogically_ |= any->is(Op::CopyLogical); });
}

// The members of `aggregate` have their expansions already. Those without a layout need none.
CopyForms::Expansion CopyForms::expansionOf(const Type& aggregate) const {
  Expansion whole{.instructions = 1};
  if (aggregate.isArray()) {
    const Expansion element = expansions_.get(aggregate.member());
    whole.instructions += aggregate.memberCount() * (1 + element.instructions);
    whole.hasLoop = element.hasLoop || aggregate.memberCount() == 0 || whole.instructions > kMaxMemberwiseCopy;
    if (whole.hasLoop) whole.instructions = kInstructionsOfLoop + element.instructions;
  } else {
    for (const Instruction* type : aggregate.values()) {
      const Expansion member = expansions_.get(type);
      whole.instructions += 1 + member.instructions;
      whole.hasLoop |= member.hasLoop;
    }
  }
  whole.instructions = std::min(whole.instructions, kMaxInstructions);
  return whole;
}

CopyForm CopyForms::operator[](const Type* type) const {
  if (type->containsLogicalPointer()) return CopyForm::Impossible;
  const Expansion expansion = expansions_.get(type);
  if (expansion.instructions == kMaxInstructions) return mayCopyLogically_ ? CopyForm::Logical : CopyForm::Impossible;
  if (copiesLogically_ && !type->hasUnknownSize()) return CopyForm::Logical;
  return expansion.hasLoop ? CopyForm::InLoops : CopyForm::ByMembers;
}

}  // namespace spvopt::legalize
