// Scalar replacement (SROA) of struct and array phis.
//
// rust-gpu passes a Range or an Option from block to block as one struct, which hides its counter and its tag from
// every other pass. Where a struct or array phi is only taken apart again, each member that is read gets its own phi.
//
//   %o = OpPhi %Option %some %a %none %b     =>     %tag = OpPhi %u32 %1 %a %0 %b
//   %tag = OpCompositeExtract %u32 %o 0

#include <unordered_map>

#include "analysis/target.hpp"
#include "edit/composites.hpp"
#include "edit/ssa_values.hpp"
#include "ir/constants.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// Whether `value` builds an aggregate or passes one on, without needing any member's value.
bool buildsAggregate(const Instruction& value) {
  return value.is(Op::Phi, Op::CompositeInsert, Op::CompositeConstruct) && value.type()->isAggregate();
}

bool hasAggregatePhi(const Function& function) {
  for (const Block* block : function.blocks()) {
    for (const Instruction* phi : block->phis()) {
      if (phi->type()->isAggregate()) return true;
    }
  }
  return false;
}

class PhiSplitter {
 public:
  explicit PhiSplitter(Function& function) : function_(function), module_(function.module()), neededWhole_(module_) {}

  bool run() {
    findWholeUses();
    bool changed = false;
    for (Instruction* extract : extracts_) {
      Instruction* value = extract->operand(0);
      std::uint32_t next = 1;
      for (; next < extract->operandCount(); ++next) {
        Instruction* known = member(value, extract->literal(next));
        if (!known) break;
        value = known;
      }
      if (next == 1) continue;
      changed = true;
      if (next == extract->operandCount()) {
        extract->replaceWith(value);
      } else {
        extract->setOperand(next - 1, value);
        module_.rewrite(extract, Op::CompositeExtract, extract->operands(next - 1));
      }
    }
    finishPhis();
    return changed;
  }

 private:
  struct MemberPhi {
    Instruction* phi;
    const Instruction* whole;
    std::uint32_t member;
  };

  void findWholeUses() {
    std::vector<const Instruction*> pending;
    const auto need = [&](const Instruction& user) {
      for (const Instruction* value : user.values()) {
        if (buildsAggregate(*value) && neededWhole_.insert(value)) pending.push_back(value);
      }
    };
    for (const Block* block : function_.blocks()) {
      for (Instruction* user : block->instructions()) {
        if (user->is(Op::CompositeExtract)) {
          if (buildsAggregate(*user->operand(0))) extracts_.push_back(user);
        } else if (!buildsAggregate(*user)) {
          need(*user);
        }
      }
    }
    while (!pending.empty()) {
      const Instruction* value = pending.back();
      pending.pop_back();
      need(*value);
    }
  }

  /// An input whose members are not known needs an extract for each member, so a phi may have only one such input,
  /// and none if it has more members than a driver keeps in registers.
  bool isSplittable(const Instruction& value) const {
    if (!value.is(Op::Phi) || !buildsAggregate(value) || neededWhole_.contains(&value)) return false;
    int opaqueInputs = 0;
    for (std::uint32_t i = 0; i < value.operandCount(); i += 2) {
      const Instruction* input = value.operand(i);
      if (!buildsAggregate(*input) && !isConstant(input) && !input->is(Op::Undef)) ++opaqueInputs;
    }
    return opaqueInputs <= (value.type()->memberCount() <= target::kMaxRegisterArray ? 1 : 0);
  }

  /// Returns member `i` of `whole`, making a phi for it if need be. Returns null if that would take an extract.
  Instruction* member(Instruction* whole, std::uint32_t i) {
    if (!whole->type()->isAggregate()) return nullptr;
    whole = skipInserts(whole, i);
    if (Instruction* known = findMember(module_, whole, i)) return known;
    const std::uint64_t key = std::uint64_t{whole->index()} << 32 | i;
    if (const auto found = memberPhis_.find(key); found != memberPhis_.end()) return found->second;
    if (whole->index() >= firstNewIndex_ || !isSplittable(*whole)) return nullptr;
    Instruction* phi = addPhi(whole->block(), whole->type()->member(i));
    inheritValueDecorations(module_, phi, *whole);
    unfinished_.push_back({phi, whole, i});
    return memberPhis_[key] = phi;
  }

  void finishPhis() {
    while (!unfinished_.empty()) {
      const auto [phi, whole, index] = unfinished_.back();
      unfinished_.pop_back();
      for (std::uint32_t i = 0; i < whole->operandCount(); i += 2) {
        Block* source = whole->blockOperand(i + 1);
        Instruction* value = member(whole->operand(i), index);
        if (!value) value = Builder(source->terminator()).extract(whole->operand(i), index);
        module_.appendOperands(phi, {value, source});
      }
    }
  }

  Function& function_;
  Module& module_;
  const std::uint32_t firstNewIndex_ = module_.indexBound();
  InstructionSet neededWhole_;
  std::vector<Instruction*> extracts_;
  std::unordered_map<std::uint64_t, Instruction*> memberPhis_;
  std::vector<MemberPhi> unfinished_;
};

}  // namespace

bool splitPhis(Function& function, PassContext& /*context*/) {
  return hasAggregatePhi(function) && PhiSplitter(function).run();
}

}  // namespace spvopt
