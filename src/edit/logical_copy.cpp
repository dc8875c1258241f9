#include "edit/logical_copy.hpp"

#include <set>

#include "edit/composites.hpp"
#include "edit/plain_twins.hpp"
#include "ir/constants.hpp"
#include "ir/side_table.hpp"

namespace spvopt {
namespace {

/// How many member types a type names: one for each member of a struct, and one for another composite.
std::uint32_t memberTypeCount(const Type& type) {
  return type.isStruct() ? type.memberCount() : type.memberCount() > 0;
}

}  // namespace

std::vector<Type*> partsInsideOut(const Module& module, Type* root) {
  std::vector<Type*> parts;
  InstructionSet seen(module);
  std::vector<std::pair<Type*, std::uint32_t>> open{{root, 0}};
  while (!open.empty()) {
    auto& [type, next] = open.back();
    if (next == memberTypeCount(*type)) {
      parts.push_back(type);
      open.pop_back();
    } else if (Type* member = type->member(next++); seen.insert(member)) {
      open.emplace_back(member, 0);
    }
  }
  return parts;
}

Type* withoutLayout(Module& module, Type* type) { return PlainTwins(module).ofType(type); }

bool matchLogically(const Type* a, const Type* b) {
  if (a == b) return true;
  std::set<std::pair<const Type*, const Type*>> seen;
  std::vector<std::pair<const Type*, const Type*>> pending{{a, b}};
  while (!pending.empty()) {
    const auto [left, right] = pending.back();
    pending.pop_back();
    if (left == right || !seen.emplace(left, right).second) continue;
    if (!left->isAggregate() || left->op() != right->op() || left->memberCount() != right->memberCount()) return false;
    if (left->isArray() && left->operand(1) != right->operand(1)) return false;
    const std::uint32_t count = left->isArray() ? 1 : left->memberCount();
    for (std::uint32_t i = 0; i < count; ++i) pending.emplace_back(left->member(i), right->member(i));
  }
  return true;
}

Instruction* copyByMembers(Builder& builder, Instruction* value, Type* type) {
  struct Open {
    Instruction* source;
    Type* type;
    std::vector<Operand> members;
  };
  std::vector<Open> open{{value, type, {}}};
  while (true) {
    Open& top = open.back();
    const auto next = static_cast<std::uint32_t>(top.members.size());
    if (top.source->type() != top.type && next < top.type->memberCount()) {
      open.push_back({extractPath(builder, top.source, {&next, 1}), top.type->member(next), {}});
      continue;
    }
    Instruction* copy =
        top.source->type() == top.type ? top.source : builder.emit(Op::CompositeConstruct, top.type, top.members);
    open.pop_back();
    if (open.empty()) return copy;
    open.back().members.emplace_back(copy);
  }
}

Instruction* copyLogical(Builder& builder, Instruction* value, Type* type) {
  if (value->type() == type) return value;
  if (isSmallToCopy(*type) || builder.module().header.version < spirvVersion(1, 4))
    return copyByMembers(builder, value, type);
  return builder.emit(Op::CopyLogical, type, {value});
}

void redirectAccess(Instruction* access, Instruction* pointer, Operands memoryOperands) {
  Builder builder(access);
  Instruction* redirected = access;
  if (access->is(Op::Store)) {
    redirected = builder.store(pointer, copyLogical(builder, access->operand(1), pointer->type()->pointee()));
    access->erase();
  } else if (pointer->type()->pointee() == access->type()) {
    builder.module().rewrite(access, Op::Load, {pointer});
  } else {
    redirected = builder.load(pointer);
    Instruction* value = copyLogical(builder, redirected, access->type());
    value->shareAnnotations(*access);
    access->replaceWith(value);
  }
  builder.module().appendOperands(redirected, memoryOperands);
}

bool anyPartHasDecoration(const Module& module, Type* type, Decoration decoration) {
  for (const Type* part : partsInsideOut(module, type)) {
    for (const Annotation& annotation : part->annotations()) {
      if (!annotation.isName() && annotation.decoration() == decoration) return true;
    }
  }
  return false;
}

Instruction* filledConstant(Module& module, Type* type, std::uint64_t bits) {
  return filledConstant(module, type, [bits](const Type& /*scalar*/) { return bits; });
}

Instruction* filledConstant(Module& module, Type* type, const std::function<std::uint64_t(const Type&)>& bitsOf) {
  InstructionMap<Instruction*> constants(module);
  for (Type* part : partsInsideOut(module, type)) {
    std::vector<Operand> members;
    for (std::uint32_t i = 0; i < part->memberCount(); ++i) members.emplace_back(constants.get(part->member(i)));
    constants[part] =
        part->isScalar() ? scalarConstant(module, part, bitsOf(*part)) : compositeConstant(module, part, members);
  }
  return constants[type];
}

}  // namespace spvopt
