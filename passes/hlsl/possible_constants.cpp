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

/// The bits in each lane of a constant.
using Lanes = std::vector<std::uint64_t>;

std::optional<Lanes> lanesOf(Module& module, Instruction* value) {
  Lanes lanes;
  for (std::uint32_t i = 0; i < value->type()->laneCount(); ++i) {
    const Instruction* lane = value->type()->isVector() ? constantMember(module, value, i) : value;
    const std::optional<std::uint64_t> bits = lane ? constantBits(lane) : std::nullopt;
    if (!bits) return std::nullopt;
    lanes.push_back(*bits);
  }
  return lanes;
}

/// Returns the constants that a scalar or vector may be, in rising order, or nothing if they are not known.
std::vector<Lanes> possibleValues(Module& module, Part part, const VariableUses& uses) {
  std::set<Lanes> found;
  std::set<std::pair<std::uint32_t, std::vector<std::uint32_t>>> seen;
  std::vector<Part> pending{std::move(part)};
  while (!pending.empty()) {
    const auto [value, members] = tracePart(module, std::move(pending.back()));
    pending.pop_back();
    if (value->is(Op::Undef) || !seen.emplace(value->index(), members).second) continue;
    if (seen.size() > kMaxSteps) return {};
    // A vector of conditions mixes the lanes of its choices.
    const bool mixesLanes = value->is(Op::Select) && value->operand(0)->type()->isVector() && members.empty();
    if (const std::optional<Lanes> lanes = members.empty() ? lanesOf(module, value) : std::nullopt) {
      found.insert(*lanes);
    } else if (value->is(Op::Phi, Op::Select) && !mixesLanes) {
      for (Instruction* choice : value->values()) {
        if (choice->type() == value->type()) pending.push_back({choice, members});
      }
    } else if (!readsConstantTable(*value, uses) || !addTableEntries(module, *value, members, pending)) {
      return {};
    }
  }
  return {found.begin(), found.end()};
}

/// The same for a vector that is put together from scalars: any combination of what they may be.
std::vector<Lanes> possibleCombinations(Module& module, Instruction* vector, const VariableUses& uses) {
  std::vector<Lanes> combinations{{}};
  for (std::uint32_t lane = 0; lane < vector->type()->laneCount(); ++lane) {
    const std::vector<Lanes> scalars = possibleValues(module, {vector, {lane}}, uses);
    if (combinations.size() * scalars.size() > kMaxConstants) return {};
    for (const Lanes& prefix : std::exchange(combinations, {})) {
      for (const Lanes& scalar : scalars) combinations.emplace_back(prefix).push_back(scalar[0]);
    }
  }
  return combinations;
}

/// Finds `value` among sorted `candidates`, which agree in the lanes before `lane`.
Instruction* selectCandidate(Builder& builder, Instruction* value, std::span<const Lanes> candidates,
                             std::uint32_t lane) {
  Type* type = value->type();
  if (candidates.size() == 1) {
    std::vector<Operand> lanes;
    for (const std::uint64_t bits : candidates[0])
      lanes.emplace_back(scalarConstant(builder.module(), type->scalarType(), bits));
    return type->isVector() ? compositeConstant(builder.module(), type, lanes) : lanes[0].value();
  }
  const auto bitsOf = [lane](const Lanes& candidate) { return candidate[lane]; };
  std::vector<std::uint64_t> keys;
  for (const Lanes& candidate : candidates) {
    if (keys.empty() || keys.back() != bitsOf(candidate)) keys.push_back(bitsOf(candidate));
  }
  return selectByKey(builder, type->isVector() ? builder.extract(value, lane) : value, keys, [&](std::size_t i) {
    const auto first = std::ranges::lower_bound(candidates, keys[i], {}, bitsOf);
    return selectCandidate(builder, value, {first, std::ranges::upper_bound(candidates, keys[i], {}, bitsOf)},
                           lane + 1);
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
  std::vector<Lanes> candidates = possibleValues(builder.module(), {value, {}}, uses);
  if (candidates.empty() && type->isVector()) candidates = possibleCombinations(builder.module(), value, uses);
  if (candidates.empty() || candidates.size() > kMaxConstants) return false;
  user->setOperand(position, selectCandidate(builder, value, candidates, 0));
  return true;
}

}  // namespace spvopt::hlsl
