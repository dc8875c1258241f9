#include <algorithm>

#include "edit/fold/evaluate.hpp"
#include "edit/fold/lanes.hpp"
#include "ir/constants.hpp"

namespace spvopt::fold {
namespace {

/// Each insert into a constant makes a new one, so filling a large array that way would be quadratic.
constexpr std::uint32_t kMaxMembersCopied = 64;
constexpr std::size_t kMaxNesting = 6;

/// Undefined members stay so in an aggregate, where they tell later passes that any value will do.
Instruction* assemble(Module& module, Type* type, std::vector<Operand> members) {
  const auto isUndefined = [](const Operand& member) { return member.value()->is(Op::Undef); };
  if (members.size() != type->memberCount() || members.empty()) return nullptr;
  if (std::ranges::all_of(members, isUndefined)) return undefValue(module, type);
  if (!type->allowsPhi()) return nullptr;
  for (Operand& member : members) {
    if (!type->isAggregate() && isUndefined(member)) member = nullConstant(module, type->member());
  }
  return compositeConstant(module, type, members);
}

/// Appends the members of a constant. Returns false if they are not known, or too many.
bool appendMembers(Module& module, Instruction* composite, std::vector<Operand>& members) {
  const std::uint32_t count = composite->type()->memberCount();
  for (std::uint32_t i = 0; i < count; ++i) {
    Instruction* member = count <= kMaxMembersCopied ? constantMember(module, composite, i) : nullptr;
    if (!member) return false;
    members.emplace_back(member);
  }
  return count > 0;
}

Instruction* construct(Module& module, Type* type, Operands parts) {
  std::vector<Operand> members;
  for (Instruction* part : ValueRange(parts)) {
    if (!type->isVector() || !part->type()->isVector()) {
      members.emplace_back(part);
    } else if (!appendMembers(module, part, members)) {
      return nullptr;
    }
  }
  return assemble(module, type, std::move(members));
}

Instruction* extract(Module& module, Instruction* composite, Operands path) {
  for (const Operand& index : path) {
    if (composite) composite = constantMember(module, composite, index.word());
  }
  return composite;
}

Instruction* insert(Module& module, Instruction* part, Instruction* composite, Operands path) {
  if (path.empty()) return part;
  std::vector<Operand> members;
  if (path.size() > kMaxNesting || !appendMembers(module, composite, members)) return nullptr;
  if (path[0].word() >= members.size()) return nullptr;
  Operand& member = members[path[0].word()];
  Instruction* updated = insert(module, part, member.value(), path.subspan(1));
  if (!updated) return nullptr;
  member = updated;
  return assemble(module, composite->type(), std::move(members));
}

Instruction* shuffle(Module& module, Type* type, Instruction* first, Instruction* second, Operands selectors) {
  if (!first->type()->isVector() || !second->type()->isVector()) return nullptr;
  std::vector<Operand> members;
  for (const Operand& selector : selectors) {
    const Lane lane = selectedLane(first, second, selector.word());
    Instruction* member =
        lane.vector ? constantMember(module, lane.vector, lane.index) : undefValue(module, type->member());
    if (!member) return nullptr;
    members.emplace_back(member);
  }
  return assemble(module, type, std::move(members));
}

/// `budget` counts down the members that may still be visited, which bounds the depth as well.
Instruction* copyLogical(Module& module, Type* type, Instruction* value, std::uint32_t& budget) {
  if (value->type() == type) return value;
  if (value->is(Op::Undef, Op::ConstantNull)) return module.intern(value->op(), type, {});
  std::vector<Operand> members;
  if (!appendMembers(module, value, members) || members.size() > budget) return nullptr;
  budget -= static_cast<std::uint32_t>(members.size());
  for (std::uint32_t i = 0; i < members.size(); ++i) {
    Instruction* member = copyLogical(module, type->member(i), members[i].value(), budget);
    if (!member) return nullptr;
    members[i] = member;
  }
  return assemble(module, type, std::move(members));
}

}  // namespace

Instruction* evaluateComposite(Module& module, Op op, Type* type, Operands operands) {
  const auto value = [&](std::size_t i) {
    if (i >= operands.size() || operands[i].isLiteral())
      throw MalformedModule("a composite operation lacks an operand");
    return operands[i].value();
  };
  const auto dynamicIndex = [&](std::size_t i) {
    return Literal(static_cast<std::uint32_t>(std::min(constantIndex(value(i)).value_or(onesOf(32)), onesOf(32))));
  };
  Instruction* first = value(0);
  std::uint32_t budget = 4 * kMaxMembersCopied;
  switch (op) {
  case Op::CopyObject: return first;
  case Op::CopyLogical: return copyLogical(module, type, first, budget);
  case Op::CompositeConstruct: return construct(module, type, operands);
  case Op::CompositeExtract: return extract(module, first, operands.subspan(1));
  case Op::VectorExtractDynamic: return extract(module, first, {dynamicIndex(1)});
  case Op::VectorInsertDynamic: return insert(module, value(1), first, {dynamicIndex(2)});
  case Op::CompositeInsert:
  case Op::VectorShuffle: {
    Instruction* second = value(1);
    if (op == Op::VectorShuffle) return shuffle(module, type, first, second, operands.subspan(2));
    return insert(module, first, second, operands.subspan(2));
  }
  default: return nullptr;
  }
}

}  // namespace spvopt::fold
