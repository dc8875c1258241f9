#pragma once

#include <array>

#include "ir/instruction.hpp"

namespace spvopt {

/// An access path: a pointer decomposed into its root object and the indices from there. It is built in bounded time.
class PointerPath {
 public:
  /// Looks through access chains and copies of `pointer`.
  explicit PointerPath(Instruction* pointer);

  Instruction* pointer() const { return pointer_; }
  /// Returns an OpVariable, or a pointer of unknown origin: a parameter, phi, select, loaded or converted pointer,
  /// OpPtrAccessChain or untyped access chain. If the chains are nested too deeply to follow, it is one of them.
  Instruction* root() const { return root_; }
  bool isInVariable() const { return root_->isVariable(); }
  /// Whether constant indices lead from a variable to the very place.
  bool isFixed() const;
  StorageClass storageClass() const { return root_->type()->storageClass(); }

  /// The outermost index comes first.
  std::span<Instruction* const> indices() const { return {indices_.data(), count_}; }
  /// If this is false, indices() lacks the innermost indices, and names an object that contains the pointee.
  bool isExact() const { return isExact_; }
  /// Returns the path to the part that the first `count` indices name. Its pointer() is still that of this path.
  PointerPath prefix(std::size_t count) const;
  /// Returns a path to an unknown part of the same root.
  PointerPath anywhereInRoot() const;

  /// Whether `inner` must lie within this object: both have the same root, and these indices are a prefix of its.
  bool contains(const PointerPath& inner) const;

 private:
  static constexpr std::size_t kMaxIndices = 10;

  Instruction* pointer_;
  Instruction* root_;
  std::array<Instruction*, kMaxIndices> indices_{};
  std::uint8_t count_ = 0;
  bool isExact_ = true;
};

/// Whether `instruction` makes a pointer that PointerPath follows back to its first operand.
inline bool derivesPointer(const Instruction& instruction) {
  return instruction.isAccessChain() || (instruction.is(Op::CopyObject) && instruction.type()->isAnyPointer());
}

/// Returns PointerPath(pointer).root() without the cost of collecting the indices.
Instruction* rootOf(Instruction* pointer);

/// Removes from `accesses` loads and stores that are the only one with their root. It may miss a few.
void keepRepeatedRoots(std::vector<Instruction*>& accesses);

/// Paths that contain each other hash alike. The hash does not depend on host addresses.
std::uint64_t hashOf(const PointerPath& path);
/// Whether a load or store, or any step of its pointer, is decorated NonUniform.
bool isNonUniform(const Instruction& access);

/// The type of the part of `type` that the indices of an access chain name.
Type* typeAt(Type* type, std::span<Instruction* const> indices);
/// Converts access-chain indices to the literals of an extract. Returns nullopt unless all are constant and in range.
std::optional<std::vector<std::uint32_t>> constantMembers(const Type* type, std::span<Instruction* const> indices);
inline std::vector<Operand> operandsOf(std::span<Instruction* const> values) { return {values.begin(), values.end()}; }

/// Whether `a` and `b` are the same value, or equal integer constants of different types.
bool isSameIndex(const Instruction* a, const Instruction* b);
bool areDifferentConstants(const Instruction* a, const Instruction* b);

}  // namespace spvopt
