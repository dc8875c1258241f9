// Extracts from any composite, and inserts, constructs and logical copies of structs, arrays and matrices.
#include <algorithm>
#include <cstring>

#include "edit/fold/lanes.hpp"
#include "edit/fold/site.hpp"
#include "ir/constants.hpp"

namespace spvopt::fold {
namespace {

constexpr unsigned kMaxSteps = 64;
constexpr std::size_t kMaxPathLength = 16;
/// A construct that stands for an insert repeats all the other members.
constexpr std::uint32_t kMaxMembersRepeated = 16;

/// A part of a value, as the operands of the OpCompositeExtract that would give it.
class Part {
 public:
  explicit Part(Operands extract) : size_(extract.size()) { std::ranges::copy(extract, operands_.begin()); }

  Instruction* whole() const { return operands_[0].value(); }
  Operands operands() const { return std::span(operands_.data(), size_); }
  Operands path() const { return operands().subspan(1); }

  /// Now a part of `value`, which is what the first `taken` indices lead to, or has it at `prefix`. That is no view
  /// of this part's own path.
  bool moveTo(Instruction* value, std::size_t taken, Operands prefix = {}) {
    if (size_ - taken + prefix.size() > operands_.size()) return false;
    operands_[0] = value;
    const Operands rest = path().subspan(taken);
    std::memmove(&operands_[1] + prefix.size(), rest.data(), rest.size_bytes());
    for (std::size_t i = 0; i < prefix.size(); ++i) operands_[1 + i] = prefix[i];
    size_ += prefix.size() - taken;
    return true;
  }

 private:
  std::array<Operand, kMaxPathLength> operands_;
  std::size_t size_;
};

std::size_t commonPrefix(Operands a, Operands b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

bool startsWith(Operands path, Operands prefix) { return commonPrefix(path, prefix) == prefix.size(); }

Type* typeAt(Type* type, Operands path) {
  for (const Operand& index : path) type = type->member(index.word());
  return type;
}

bool listsEachMember(const Instruction& value) {
  return value.is(Op::CompositeConstruct) && value.operandCount() == value.type()->memberCount();
}

/// Finds the same part one instruction earlier.
bool stepBack(const Site& site, Part& part) {
  Instruction* whole = part.whole();
  const Operands path = part.path();
  if (Instruction* member = constantMember(site.module(), whole, path[0].word())) return part.moveTo(member, 1);
  if (!site.seesThrough(whole)) return false;
  if (movesLanes(*whole)) {
    const Lane lane = sourceOfLane(*whole, path[0].word());
    if (lane.vector) return part.moveTo(lane.vector, 1, {Literal(lane.index)});
    return part.moveTo(lane.scalar ? lane.scalar : undefValue(site.module(), whole->type()->member()), 1);
  }
  switch (whole->op()) {
  case Op::CompositeExtract: return part.moveTo(whole->operand(0), 0, whole->operands(1));
  case Op::CompositeConstruct: return listsEachMember(*whole) && part.moveTo(whole->operand(path[0].word()), 1);
  case Op::CompositeConstructReplicateEXT: return part.moveTo(whole->operand(0), 1);
  case Op::CompositeInsert:
    if (startsWith(path, whole->operands(2))) return part.moveTo(whole->operand(0), whole->operands(2).size());
    return !startsWith(whole->operands(2), path) && part.moveTo(whole->operand(1), 0);
  case Op::CopyLogical:
    return typeAt(whole->operand(0)->type(), path) == typeAt(whole->type(), path) && part.moveTo(whole->operand(0), 0);
  case Op::Transpose: return path.size() == 2 && part.moveTo(whole->operand(0), 2, {path[1], path[0]});
  default: return false;
  }
}

Part origin(const Site& site, Part part) {
  for (unsigned step = 0; step < kMaxSteps && !part.path().empty() && stepBack(site, part);) ++step;
  return part;
}

/// The value that `part` would be in `value`, if it takes no instruction.
Instruction* freePart(const Site& site, Part part, Instruction* value) {
  part.moveTo(value, 0);
  part = origin(site, part);
  return part.path().empty() ? part.whole() : nullptr;
}

/// Whether `value` is member `index` of what the operands `parent` of an extract would give.
bool isMemberOf(const Site& site, const Instruction* value, Operands parent, std::uint32_t index) {
  return site.sees(value, Op::CompositeExtract) && value->operandCount() == parent.size() + 1 &&
         startsWith(value->operands(), parent) && value->literal(parent.size()) == index;
}

/// A construct that takes all its members, or all but one, from the same places in another value.
Instruction* foldConstruct(const Site& site) {
  if (!listsEachMember(*site.instruction())) return nullptr;
  const std::uint32_t count = site->operandCount();
  for (std::uint32_t sample = 0; sample < std::min(count, 2U); ++sample) {
    const Instruction* extract = site->operand(sample);
    if (!extract->is(Op::CompositeExtract) || extract->operandCount() < 2) continue;
    const Operands parent = extract->operands().first(extract->operandCount() - 1);
    if (typeAt(extract->operand(0)->type(), parent.subspan(1)) != site->type()) continue;
    InplaceVector<std::uint32_t, 2> others;
    for (std::uint32_t i = 0; i < count && others.size() < others.capacity(); ++i) {
      if (!site->operand(i)->is(Op::Undef) && !isMemberOf(site, site->operand(i), parent, i)) others.push_back(i);
    }
    if (others.empty())
      return parent.size() == 1 ? site.forward(extract->operand(0)) : site.become(Op::CompositeExtract, parent);
    if (others.size() == 1 && count > 2 && parent.size() == 1 && !site->type()->isVector()) {
      return site.become(Op::CompositeInsert, {site->operand(others[0]), extract->operand(0), Literal(others[0])});
    }
  }
  return nullptr;
}

/// A chain of inserts that names every member, or that starts from a value whose members are at hand.
Instruction* insertsAsConstruct(const Site& site) {
  const std::uint32_t count = site->type()->memberCount();
  if (count == 0 || count > kMaxSteps) return nullptr;
  std::vector<Operand> members(count);
  std::uint32_t missing = count;
  Instruction* base = site.instruction();
  for (unsigned step = 0; step < kMaxSteps && missing > 0; ++step, base = base->operand(1)) {
    if (step > 0 && !site.sees(base, Op::CompositeInsert)) break;
    if (base->operandCount() != 3 || base->literal(2) >= count) return nullptr;
    if (Operand& member = members[base->literal(2)]; member.isLiteral()) {
      member = base->operand(0);
      --missing;
    }
  }
  if (missing > 0 && (count > kMaxMembersRepeated || !site->type()->allowsPhi())) return nullptr;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (!members[i].isLiteral()) continue;
    const bool listed = listsEachMember(*base) && site.seesThrough(base);
    Instruction* member = listed ? base->operand(i) : constantMember(site.module(), base, i);
    if (!member) return nullptr;
    members[i] = member;
  }
  return site.become(Op::CompositeConstruct, members);
}

Instruction* foldInsert(const Site& site) {
  const auto [part, base] = Pair(site.instruction());
  const Operands path = site->operands(2);
  if (part->is(Op::Undef)) return site.forward(base);
  if (site.sees(part, Op::CompositeExtract) && std::ranges::equal(part->operands(), site->operands(1)))
    return site.forward(base);
  if (site.sees(base, Op::CompositeInsert) && startsWith(base->operands(2), path)) {
    site->setOperand(1, base->operand(1));
    return site.instruction();
  }
  return insertsAsConstruct(site);
}

Instruction* foldCopyLogical(const Site& site) {
  Instruction* source = site->operand(0);
  if (site.sees(source, Op::CopyLogical)) {
    source = source->operand(0);
    return source->type() == site->type() ? site.forward(source) : site.become(Op::CopyLogical, {source});
  }
  if (!listsEachMember(*source) || !site.seesThrough(source) || source->operandCount() > kMaxSteps) return nullptr;
  for (std::uint32_t i = 0; i < source->operandCount(); ++i) {
    if (source->operand(i)->type() != site->type()->member(i)) return nullptr;
  }
  return site.become(Op::CompositeConstruct, source->operands());
}

}  // namespace

Instruction* foldExtract(const Site& site) {
  if (site->operandCount() > kMaxPathLength || site->operand(0)->type()->containsStorageOnly()) return nullptr;
  const Part part = origin(site, Part(site->operands()));
  Instruction* whole = part.whole();
  if (part.path().empty()) return site.forward(whole);
  if (site.sees(whole, Op::Select) && whole->operand(0)->type()->isBool() && site->type()->isScalar()) {
    Instruction* ifTrue = freePart(site, part, whole->operand(1));
    Instruction* ifFalse = ifTrue ? freePart(site, part, whole->operand(2)) : nullptr;
    if (ifFalse) return site.become(Op::Select, {whole->operand(0), ifTrue, ifFalse});
  }
  if (site.sees(whole, Op::CompositeInsert) && startsWith(whole->operands(2), part.path())) {
    // The insert changed a piece of what is taken here.
    if (Instruction* before = freePart(site, part, whole->operand(1))) {
      std::vector<Operand> operands{whole->operand(0), before};
      for (const Operand& index : whole->operands(2 + part.path().size())) operands.push_back(index);
      if (operands.size() > 2) return site.become(Op::CompositeInsert, operands);
    }
  }
  return site.become(Op::CompositeExtract, part.operands());
}

Instruction* foldAggregate(const Site& site) {
  if (site->is(Op::CompositeConstruct)) return foldConstruct(site);
  return site->is(Op::CompositeInsert) ? foldInsert(site) : foldCopyLogical(site);
}

}  // namespace spvopt::fold
