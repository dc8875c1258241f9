#include "passes/copy_to_workgroup/budget.hpp"

#include <algorithm>

#include "analysis/all_instructions.hpp"
#include "edit/logical_copy.hpp"

namespace spvopt::tiling {
namespace {

constexpr std::uint64_t kWordBytes = 4;
/// Sizes saturate here, far beyond any capacity.
constexpr std::uint64_t kHuge = std::uint64_t{1} << 31;

std::uint64_t roundUp(std::uint64_t bytes, std::uint64_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

/// A driver may leave a gap between two variables.
std::uint64_t asVariable(std::uint64_t bytes) { return roundUp(bytes, 16); }

struct Layout {
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;

  std::uint64_t stride() const { return std::min(roundUp(size, alignment), kHuge); }
};

Layout layoutOf(const Type& type, const InstructionMap<Layout>& parts) {
  if (type.is(Op::TypeInt, Op::TypeFloat)) {
    const std::uint64_t bytes = std::max(type.width() / 8, 1U);
    return {bytes, bytes};
  }
  if (type.isBool()) return {kWordBytes, kWordBytes};
  if (type.memberCount() == 0) return {2 * kWordBytes, 2 * kWordBytes};
  const Layout first = parts.get(type.member());
  if (type.isVector()) return {first.size * type.memberCount(), first.size * roundUp(type.memberCount(), 2)};
  if (!type.isStruct()) return {std::min(first.stride() * type.memberCount(), kHuge), first.alignment};
  Layout layout;
  for (const Instruction* memberType : type.values()) {
    const Layout member = parts.get(memberType);
    layout = {roundUp(layout.size, member.alignment) + member.size, std::max(layout.alignment, member.alignment)};
  }
  return {layout.stride(), layout.alignment};
}

bool isLaidOutExplicitly(const Instruction& variable) {
  return !variable.type()->isPointer() || variable.type()->pointee()->hasDecoration(Decoration::Block);
}

/// Returns the Workgroup variables that the entry point and its callees use, and the unused ones that take up memory.
std::vector<const Instruction*> workgroupVariablesOf(Function& entryPoint, bool keepsInterface) {
  std::vector<const Instruction*> variables;
  InstructionSet seen(entryPoint.module());
  std::vector<const Function*> pending{&entryPoint};
  const auto visit = [&](Instruction* value) {
    if (!value->isGlobal() || !(value->is(Op::Function) || value->isVariable()) || !seen.insert(value)) {
      return;
    }
    if (value->is(Op::Function)) return pending.push_back(value->asFunction());
    if (value->type()->storageClass() == StorageClass::Workgroup) variables.push_back(value);
  };
  for (const Instruction* declaration : entryPoint.entryPoints()) {
    for (Instruction* variable : declaration->values(2)) {
      if (!variable->isErased() && (keepsInterface || isLaidOutExplicitly(*variable))) visit(variable);
    }
  }
  while (!pending.empty()) {
    const Function* function = pending.back();
    pending.pop_back();
    forEachAddressUse(*function, visit);
  }
  return variables;
}

}  // namespace

std::optional<std::uint64_t> workgroupBytesOf(const Module& module, Type* type) {
  if (type->hasUnknownSize()) return std::nullopt;
  InstructionMap<Layout> parts(module);
  for (const Type* part : partsInsideOut(module, type)) {
    const Layout layout = layoutOf(*part, parts);
    parts[part] = layout;
  }
  return parts[type].stride();
}

std::optional<std::uint64_t> workgroupBytesInUse(Function& entryPoint, bool keepsInterface) {
  std::uint64_t total = 0;
  for (const Instruction* variable : workgroupVariablesOf(entryPoint, keepsInterface)) {
    if (isLaidOutExplicitly(*variable)) return std::nullopt;
    const std::optional<std::uint64_t> bytes = workgroupBytesOf(entryPoint.module(), variable->type()->pointee());
    if (!bytes) return std::nullopt;
    total += asVariable(*bytes);
  }
  return total;
}

void Budget::add(ScopePlan& plan) {
  std::vector<Tile*> tiles;
  for (Tile& tile : plan.tiles) tiles.push_back(&tile);
  std::ranges::stable_sort(tiles, std::ranges::greater(), &Tile::slotCount);
  std::vector<bool> isTaken(arrays_.size() + tiles.size());
  for (Tile* tile : tiles) {
    Type* element = tile->contents.model().tileElement();
    std::size_t longest = arrays_.size();
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
      if (isTaken[i] || !matchLogically(arrays_[i].element, element)) continue;
      if (longest == arrays_.size() || arrays_[i].length > arrays_[longest].length) longest = i;
    }
    if (longest == arrays_.size()) arrays_.push_back({element, 0});
    Array& array = arrays_[longest];
    const std::uint64_t stride = workgroupBytesOf(*module_, element).value_or(kHuge);
    used_ -= asVariable(stride * array.length);
    array.length = std::max(array.length, tile->slotCount);
    used_ +=
        asVariable(stride * array.length) + (tile->contents.isWritten() ? asVariable(kWordBytes * tile->slotCount) : 0);
    isTaken[longest] = true;
    tile->storage = longest;
  }
}

std::uint64_t Budget::usedWith(ScopePlan& plan) const {
  Budget trial = *this;
  trial.add(plan);
  return trial.used();
}

}  // namespace spvopt::tiling
