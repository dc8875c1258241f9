#pragma once

#include <array>

#include "ir/instruction.hpp"

namespace spvopt {

/// A pointer, seen as the object that it leads into and the indices that lead there. Making one takes bounded time.
class PointerPath {
 public:
  /// Looks through access chains and copies of `pointer`.
  explicit PointerPath(Instruction* pointer);

  Instruction* pointer() const { return pointer_; }
  /// An OpVariable, or else a pointer of unknown origin: a parameter, phi, select, loaded or converted pointer,
  /// OpPtrAccessChain or untyped access chain. Where the trail is too long to follow, it is an access chain.
  Instruction* root() const { return root_; }
  bool isInVariable() const { return root_->isVariable(); }
  StorageClass storageClass() const { return root_->type()->storageClass(); }

  /// From the root inward.
  std::span<Instruction* const> indices() const { return {indices_.data(), count_}; }
  /// False if indices() lacks the innermost ones, and so names something that holds the pointee.
  bool isExact() const { return isExact_; }
  /// The path to the part that the first `count` indices name. Its pointer() stays this one's.
  PointerPath prefix(std::size_t count) const;
  /// Some unknown part of the same root.
  PointerPath anywhereInRoot() const;

  /// Whether all of `inner` surely lies in what this points to: same root, and these indices start the other's.
  bool contains(const PointerPath& inner) const;

 private:
  static constexpr std::size_t kMostIndices = 10;

  Instruction* pointer_;
  Instruction* root_;
  std::array<Instruction*, kMostIndices> indices_{};
  std::uint8_t count_ = 0;
  bool isExact_ = true;
};

/// Whether `instruction` makes a pointer that PointerPath follows back to its first operand.
inline bool derivesPointer(const Instruction& instruction) {
  return instruction.isAccessChain() || (instruction.is(Op::CopyObject) && instruction.type()->isAnyPointer());
}

/// PointerPath(pointer).root(), for less.
Instruction* rootOf(Instruction* pointer);

/// Drops the loads and stores whose root no other one in the list has.
void keepRepeatedRoots(const Module& module, std::vector<Instruction*>& accesses);

/// Equal for paths that contain each other. It does not depend on addresses.
std::uint64_t hashOf(const PointerPath& path);
/// Whether a load or store, or any step of its pointer, is decorated NonUniform.
bool isNonUniform(const Instruction& access);

/// The type of the part of `type` that the indices of an access chain name.
Type* typeAt(Type* type, std::span<Instruction* const> indices);
/// The same part as an extract names it; nothing unless all indices are constants that are known to be in range.
std::optional<std::vector<std::uint32_t>> constantMembers(const Type* type, std::span<Instruction* const> indices);
inline std::vector<Operand> operandsOf(std::span<Instruction* const> values) { return {values.begin(), values.end()}; }

/// The same value, or constants that are equal but for their type.
bool isSameIndex(const Instruction* a, const Instruction* b);
/// Whether both are constants, and differ.
bool areDifferentConstants(const Instruction* a, const Instruction* b);

}  // namespace spvopt
