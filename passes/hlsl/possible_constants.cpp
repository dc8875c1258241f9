#include "passes/hlsl/possible_constants.hpp"

#include <algorithm>
#include <set>

#include "analysis/pointer_path.hpp"
#include "ir/constants.hpp"
#include "passes/hlsl/lane_origins.hpp"
#include "passes/hlsl/select_tree.hpp"

namespace spvopt::hlsl {
namespace {

/// Each constant that an operand may have costs a copy of its user.
constexpr std::size_t kMaxConstants = 64;
constexpr std::size_t kMaxSteps = 1024;

/// Adds the parts of a constant table that `load` may read.
bool addTableEntries(Module& module, const Instruction& load, const std::vector<std::uint32_t>& members,
                     std::vector<Part>& pending) {
  const PointerPath path(load.operand(0));
  std::vector<Instruction*> entries{initializerOf(*path.root())};
  for (const Instruction* index : path.indices()) {
    std::vector<Instruction*> inner;
    for (Instruction* entry : entries) {
      const std::uint32_t count = entry->type()->memberCount();
      if (inner.size() + count > kMaxSteps) return false;
      for (std::uint32_t i = 0; i < count; ++i) {
        if (constantIndex(index).value_or(i) == i) inner.push_back(constantMember(module, entry, i));
      }
    }
    if (std::ranges::count(inner, nullptr) != 0) return false;
    entries = std::move(inner);
  }
  for (Instruction* entry : entries) pending.push_back({entry, members});
  return path.isExact();
}

/// Returns the bits that a scalar may have, in rising order, or nothing if they are not known.
std::vector<std::uint64_t> possibleBits(Module& module, Part scalar, const VariableUses& uses) {
  std::set<std::uint64_t> found;
  std::set<std::pair<std::uint32_t, std::vector<std::uint32_t>>> seen;
  std::vector<Part> pending{std::move(scalar)};
  while (!pending.empty()) {
    const auto [value, members] = traceScalar(module, std::move(pending.back()));
    pending.pop_back();
    if (value->is(Op::Undef) || !seen.emplace(value->index(), members).second) continue;
    if (seen.size() > kMaxSteps) return {};
    if (const std::optional<std::uint64_t> bits = constantBits(value)) {
      found.insert(*bits);
    } else if (value->is(Op::Phi, Op::Select)) {
      for (Instruction* choice : value->values()) {
        if (choice->type() == value->type()) pending.push_back({choice, members});
      }
    } else if (!readsConstantTable(*value, uses) || !addTableEntries(module, *value, members, pending)) {
      return {};
    }
  }
  return {found.begin(), found.end()};
}

/// Chooses one lane after the other. `chosen` has the constants of the lanes that are decided.
Instruction* selectLanes(Builder& builder, Instruction* value, std::span<const std::vector<std::uint64_t>> lanes,
                         const std::vector<Operand>& chosen) {
  Type* type = value->type();
  const auto lane = static_cast<std::uint32_t>(chosen.size());
  if (lane == lanes.size()) return type->isVector() ? compositeConstant(builder.module(), type, chosen) : chosen[0].value();
  Instruction* scalar = type->isVector() ? builder.extract(value, lane) : value;
  return selectByKey(builder, scalar, lanes[lane], [&](std::size_t i) {
    std::vector<Operand> more = chosen;
    more.emplace_back(scalarConstant(builder.module(), scalar->type(), lanes[lane][i]));
    return selectLanes(builder, value, lanes, more);
  });
}

}  // namespace

bool readsConstantTable(const Instruction& load, const VariableUses& uses) {
  if (!load.is(Op::Load)) return false;
  const Instruction* root = rootOf(load.operand(0));
  if (!root->is(Op::Variable) || !initializerOf(*root) || !isConstant(initializerOf(*root))) return false;
  return uses[root].writes == 0 && !uses[root].escapes;
}

bool selectAmongConstants(Instruction* user, std::size_t position, const VariableUses& uses) {
  constexpr std::uint32_t kMaxLanes = 4;
  Builder builder(user);
  Instruction* value = user->operand(position);
  Type* type = value->type();
  if (!type->scalarType()->isInt() || type->laneCount() > kMaxLanes) return false;
  std::vector<std::vector<std::uint64_t>> lanes;
  std::size_t count = 1;
  for (std::uint32_t lane = 0; lane < type->laneCount(); ++lane) {
    const Part scalar{value, type->isVector() ? std::vector{lane} : std::vector<std::uint32_t>()};
    count *= lanes.emplace_back(possibleBits(builder.module(), scalar, uses)).size();
    if (count == 0 || count > kMaxConstants) return false;
  }
  user->setOperand(position, selectLanes(builder, value, lanes, {}));
  return true;
}

}  // namespace spvopt::hlsl
