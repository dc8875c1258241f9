#include "analysis/pointer_path.hpp"

#include <algorithm>
#include <bitset>

#include "ir/bits.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

constexpr std::size_t kMaxChainDepth = 16;

}  // namespace

PointerPath::PointerPath(Instruction* pointer) : pointer_(pointer), root_(pointer) {
  std::array<const Instruction*, kMaxChainDepth> chains;
  std::size_t length = 0;
  for (; length < kMaxChainDepth && derivesPointer(*root_); root_ = root_->operand(0)) chains[length++] = root_;
  while (length > 0) {
    for (Instruction* index : chains[--length]->values(1)) {
      if (count_ == kMaxIndices) {
        isExact_ = false;
        return;
      }
      indices_[count_++] = index;
    }
  }
}

PointerPath PointerPath::prefix(std::size_t count) const {
  PointerPath outer = *this;
  if (count <= count_) {
    outer.count_ = static_cast<std::uint8_t>(count);
    outer.isExact_ = true;
  }
  return outer;
}

PointerPath PointerPath::anywhereInRoot() const {
  PointerPath somewhere = prefix(0);
  somewhere.isExact_ = false;
  return somewhere;
}

bool PointerPath::isFixed() const { return isInVariable() && isExact_ && std::ranges::all_of(indices(), isConstant); }

bool PointerPath::contains(const PointerPath& inner) const {
  // What an access through an untyped pointer covers depends on the access.
  if (root_ != inner.root_ || !isExact_ || count_ > inner.count_ || !root_->type()->isPointer()) return false;
  for (std::size_t i = 0; i < count_; ++i) {
    if (!isSameIndex(indices_[i], inner.indices_[i])) return false;
  }
  return true;
}

Instruction* rootOf(Instruction* pointer) {
  for (std::size_t step = 0; step < kMaxChainDepth && derivesPointer(*pointer); ++step) pointer = pointer->operand(0);
  return pointer;
}

void keepRepeatedRoots(std::vector<Instruction*>& accesses) {
  // Variables have nearly consecutive indices, so few share a bit.
  constexpr std::size_t kBits = 512;
  const auto bitOf = [](const Instruction* access) { return rootOf(access->operand(0))->index() % kBits; };
  std::bitset<kBits> seen;
  std::bitset<kBits> repeated;
  for (const Instruction* access : accesses) {
    const std::size_t bit = bitOf(access);
    (seen[bit] ? repeated : seen)[bit] = true;
  }
  std::erase_if(accesses, [&](const Instruction* access) { return !repeated[bitOf(access)]; });
}

std::uint64_t hashOf(const PointerPath& path) {
  std::uint64_t hash = mixHash(0, path.root()->index());
  for (const Instruction* index : path.indices()) {
    hash = mixHash(hash, constantIndex(index).value_or(~std::uint64_t{index->index()}));
  }
  return hash;
}

bool isNonUniform(const Instruction& access) {
  const Instruction* link = &access;
  for (std::size_t step = 0; step <= kMaxChainDepth && (step == 0 || derivesPointer(*link)); ++step) {
    if (link->hasDecoration(Decoration::NonUniform)) return true;
    link = link->operand(0);
  }
  return false;
}

Type* typeAt(Type* type, std::span<Instruction* const> indices) {
  for (const Instruction* index : indices) {
    type = type->member(static_cast<std::uint32_t>(constantIndex(index).value_or(0)));
  }
  return type;
}

std::optional<std::vector<std::uint32_t>> constantMembers(const Type* type, std::span<Instruction* const> indices) {
  std::vector<std::uint32_t> members;
  for (const Instruction* index : indices) {
    const std::optional<std::uint64_t> member = constantIndex(index);
    if (!member || *member >= type->memberCount()) return std::nullopt;
    members.push_back(static_cast<std::uint32_t>(*member));
    type = type->member(members.back());
  }
  return members;
}

bool isSameIndex(const Instruction* a, const Instruction* b) {
  if (a == b) return true;
  const std::optional<std::uint64_t> index = constantIndex(a);
  return index && index == constantIndex(b);
}

bool areDifferentConstants(const Instruction* a, const Instruction* b) {
  if (a == b) return false;
  const std::optional<std::uint64_t> first = constantIndex(a);
  const std::optional<std::uint64_t> second = first ? constantIndex(b) : std::nullopt;
  return second && first != second;
}

}  // namespace spvopt
