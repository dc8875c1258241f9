// Scalar replacement of aggregates (SROA) for locals with dynamic indices: each member gets a variable of its own.
//
// mem2reg promotes a variable entirely or not at all, so one dynamically indexed array keeps the struct around it in
// memory. After splitting, only that array stays there.
//
//   struct { uint count; uint items[8]; } stack;     =>     uint count; uint items[8];
//   stack.items[stack.count++] = x;                         items[count++] = x;

#include <algorithm>
#include <map>

#include "analysis/pointer_path.hpp"
#include "edit/composites.hpp"
#include "edit/local_aggregates.hpp"
#include "edit/ssa_values.hpp"
#include "ir/constants.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// A load or store of the whole aggregate becomes one for each member, so such an aggregate must be small.
constexpr std::uint32_t kMaxStructMembers = 64;
constexpr std::uint32_t kMaxArrayElements = 8;
/// Each round splits one level.
constexpr int kMaxRounds = 8;

bool accessesWhole(const LocalAggregate& local) {
  const auto isWhole = [&](const Instruction* access) { return access->operand(0) == local.variable; };
  return std::ranges::any_of(local.loads, isWhole) || std::ranges::any_of(local.stores, isWhole);
}

/// Whether the members of `type` can be told apart, and may have dynamic indices of their own.
bool mayIndexMembers(const Type& type) {
  return type.isAggregate() && type.memberCount() > 0 && (type.isStruct() || !type.member()->isScalar());
}

bool isWorthSplitting(const LocalAggregate& local) {
  const Type& type = *local.type();
  if (local.initializer() && !isConstant(local.initializer())) return false;
  if (accessesWhole(local) && type.memberCount() > (type.isStruct() ? kMaxStructMembers : kMaxArrayElements)) {
    return false;
  }
  std::map<std::uint64_t, bool> isIndexedDynamically;
  for (Instruction* chain : local.chains) {
    const PointerPath path(chain);
    const std::optional<std::uint64_t> member = constantIndex(path.indices()[0]);
    if (!member || *member >= type.memberCount()) return false;
    isIndexedDynamically[*member] |= !std::ranges::all_of(path.indices(), isConstant);
  }
  const auto staysInMemory = [](const auto& member) { return member.second; };
  if (std::ranges::none_of(isIndexedDynamically, staysInMemory)) return false;  // mem2reg can do better.
  // Splitting an array gains nothing if all its elements would stay in memory.
  return type.isStruct() || type.member()->isStruct() || !std::ranges::all_of(isIndexedDynamically, staysInMemory);
}

bool holdsPhysicalPointers(const Type* type) {
  while (type->isArray()) type = type->member();
  return type->isAnyPointer() && type->storageClass() == StorageClass::PhysicalStorageBuffer;
}

class Splitter {
 public:
  Splitter(Function& function, const LocalAggregate& local)
      : function_(function), module_(function.module()), local_(local) {}

  void run() {
    for (Instruction* chain : local_.chains) {
      if (chain->operand(0) == local_.variable) splitChain(chain);
    }
    for (Instruction* load : local_.loads) {
      if (load->operand(0) == local_.variable) splitLoad(load);
    }
    for (Instruction* store : local_.stores) {
      if (store->operand(0) == local_.variable) splitStore(store);
    }
    for (Instruction* declaration : local_.declarations) splitDeclaration(declaration);
    local_.variable->erase();
  }

 private:
  Instruction* memberVariable(std::uint32_t member) {
    Instruction*& variable = members_[member];
    if (variable) return variable;
    variable = addLocalVariable(function_, local_.type()->member(member));
    variable->setLocation(local_.variable->location());
    inheritValueDecorations(module_, variable, *local_.variable);
    if (local_.type()->findMemberDecoration(member, Decoration::RelaxedPrecision)) {
      module_.decorateOnce(variable, Decoration::RelaxedPrecision);
    }
    // SPIR-V requires an aliasing decoration on a variable of physical pointers, but not on a struct that has some.
    if (holdsPhysicalPointers(local_.type()->member(member))) module_.decorate(variable, Decoration::AliasedPointer);
    if (Instruction* initial = initialValue(member)) module_.appendOperands(variable, {initial});
    const std::string name = local_.variable->name();
    if (!name.empty()) module_.setName(variable, name + "_" + memberName(member));
    return variable;
  }

  /// Returns null if the member starts undefined, because OpUndef is not a valid initializer.
  Instruction* initialValue(std::uint32_t member) const {
    Instruction* whole = local_.initializer();
    if (!whole) return nullptr;
    if (whole->is(Op::ConstantNull)) return nullConstant(module_, local_.type()->member(member));
    Instruction* part = constantMember(module_, whole, member);
    return part->is(Op::Undef) ? nullptr : part;
  }

  std::string memberName(std::uint32_t member) const {
    const std::string name = local_.type()->memberName(member);
    return name.empty() ? std::to_string(member) : name;
  }

  void splitChain(Instruction* chain) {
    Instruction* member = memberVariable(static_cast<std::uint32_t>(constantIndex(chain->operand(1)).value_or(0)));
    if (chain->operandCount() == 2 && chain->type() == member->type()) return chain->replaceWith(member);
    chain->setOperand(1, member);
    module_.rewrite(chain, chain->op(), chain->operands(1));
  }

  void splitLoad(Instruction* load) {
    Builder builder(load);
    std::vector<Operand> values;
    for (std::uint32_t i = 0; i < local_.type()->memberCount(); ++i)
      values.emplace_back(builder.load(memberVariable(i)));
    module_.rewrite(load, Op::CompositeConstruct, values);
  }

  void splitStore(Instruction* store) {
    Builder builder(store);
    for (std::uint32_t i = 0; i < local_.type()->memberCount(); ++i) {
      builder.store(memberVariable(i), extractPath(builder, store->operand(1), {&i, 1}));
    }
    store->erase();
  }

  void splitDeclaration(Instruction* declaration) {
    // Only NonSemantic.Shader.DebugInfo can declare a part of a source variable.
    if (declaration->extSet() != ExtSet::ShaderDebugInfo || declaration->operand(3) != local_.variable) return;
    for (const auto& [member, variable] : members_) {
      Instruction* part = module_.clone(*declaration);
      part->setOperand(3, variable);
      module_.appendOperands(part, {u32Constant(module_, member)});
      part->moveBefore(declaration);
    }
    declaration->erase();
  }

  Function& function_;
  Module& module_;
  const LocalAggregate& local_;
  std::map<std::uint32_t, Instruction*> members_;
};

}  // namespace

bool splitAggregates(Function& function, PassContext& /*context*/) {
  bool changed = false;
  for (int round = 0; round < kMaxRounds; ++round) {
    bool split = false;
    for (const LocalAggregate& local : gatherLocalAggregates(function, mayIndexMembers, changed)) {
      if (!isWorthSplitting(local)) continue;
      Splitter(function, local).run();
      split = true;
    }
    if (!split) break;
    changed = true;
  }
  return changed;
}

}  // namespace spvopt
