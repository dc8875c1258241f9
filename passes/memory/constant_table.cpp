#include "passes/memory/constant_table.hpp"

#include <algorithm>
#include <map>

#include "analysis/pointer_path.hpp"
#include "analysis/translators.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

using Members = std::vector<std::uint32_t>;
/// Maps the index path of each stored part to its constant. In this order, a part comes right before those inside it.
using Contents = std::map<Members, Instruction*>;

bool holds(const Members& outer, const Members& inner) {
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

std::optional<Contents> findContents(const LocalAggregate& local) {
  Contents contents;
  std::uint64_t filled = 0;
  for (const Instruction* store : local.stores) {
    Instruction* value = store->operand(1);
    if (!isConstant(value)) return std::nullopt;
    const PointerPath path(store->operand(0));
    const std::optional<Members> place = constantMembers(local.type(), path.indices());
    // A constant of more members would not fit in one instruction.
    constexpr std::uint32_t kMaxScalars = 0xFFF0;
    if (!place || (!place->empty() && local.type()->scalarCount() > kMaxScalars)) return std::nullopt;
    const auto [entry, isNew] = contents.emplace(*place, value);
    if (entry->second != value) return std::nullopt;
    if (isNew) filled += value->type()->scalarCount();
  }
  const auto overlap = [](const auto& a, const auto& b) { return holds(a.first, b.first); };
  if (std::ranges::adjacent_find(contents, overlap) != contents.end()) return std::nullopt;
  if (2 * filled < local.type()->scalarCount()) return std::nullopt;
  return contents;
}

/// GLSL ES 1.00 has no array constructors, so an array that is set element by element must not get an initializer.
bool needsNewArrayConstructor(const LocalAggregate& local, const Contents& contents) {
  const bool isStoredWhole = contents.begin()->first.empty();
  return !isStoredWhole && local.type()->containsArray() && mayBecomeEs100(*local.variable->block()->function());
}

/// Builds the constant for the whole variable from its parts, deepest first. Parts that are never stored become zero.
Instruction* assemble(Module& module, Type* whole, Contents contents) {
  std::size_t depth = 0;
  for (const auto& [place, value] : contents) depth = std::max(depth, place.size());
  for (; depth > 0; --depth) {
    for (auto entry = contents.begin(); entry != contents.end();) {
      if (entry->first.size() != depth) {
        ++entry;
        continue;
      }
      const Members parent(entry->first.begin(), entry->first.end() - 1);
      Type* type = whole;
      for (const std::uint32_t member : parent) type = type->member(member);
      std::vector<Operand> members(type->memberCount());
      for (; entry != contents.end() && holds(parent, entry->first); entry = contents.erase(entry)) {
        members[entry->first.back()] = entry->second;
      }
      for (std::uint32_t i = 0; i < members.size(); ++i) {
        if (members[i].isLiteral()) members[i] = nullConstant(module, type->member(i));
      }
      contents[parent] = compositeConstant(module, type, members);
    }
  }
  return contents.begin()->second;
}

}  // namespace

bool initializeWithStores(Module& module, const LocalAggregate& local) {
  if (local.stores.empty() || local.initializer() || !local.type()->isPlainData()) return false;
  std::optional<Contents> contents = findContents(local);
  if (!contents || needsNewArrayConstructor(local, *contents)) return false;
  module.appendOperands(local.variable, {assemble(module, local.type(), std::move(*contents))});
  for (Instruction* store : local.stores) store->erase();
  return true;
}

bool initializeWithFirstStore(Module& module, const LocalAggregate& local) {
  if (local.stores.empty() || local.initializer()) return false;
  Instruction* store = local.stores[0];
  if (store->block() != local.variable->block() || store->operand(0) != local.variable ||
      !isConstant(store->operand(1))) {
    return false;
  }
  module.appendOperands(local.variable, {store->operand(1)});
  store->erase();
  return true;
}

}  // namespace spvopt
