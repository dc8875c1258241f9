#pragma once

// The user-defined inputs and outputs of a stage, laid out by Vulkan's rules ("Location and Component Assignment").

#include <optional>
#include <vector>

#include "ir/module.hpp"

namespace spvopt {

/// Where a scalar lies in the interface between two stages. One of 64 bits also takes the next component.
struct VaryingSlot {
  std::uint32_t location = 0;
  std::uint32_t component = 0;
  /// Data of the patch and of its vertices may use the same locations.
  bool isPatch = false;

  auto operator<=>(const VaryingSlot&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct VaryingScalar {
  VaryingSlot slot;
  std::uint32_t width = 0;
  bool isFloat = false;
  bool isPerPrimitive = false;
  /// Whether transform feedback writes it to a buffer.
  bool isCaptured = false;
};

struct Varying {
  Instruction* variable = nullptr;
  /// Whether the variable is an array with an element for each vertex or primitive. All elements share the slots.
  bool isArrayed = false;
  /// The scalars of the variable, or of one such element, in depth-first order.
  std::vector<VaryingScalar> scalars;
  /// If the layout is unknown, as with an array that specialization sizes, then there are no `scalars`, and the
  /// variable may take any location from this one on.
  std::optional<std::uint32_t> unknownFrom;
};

/// Whether a geometry shader hands `input` on to the next stage without any code (SPV_NV_geometry_shader_passthrough).
bool passesThrough(const Instruction& input);

/// Lays out the Input or Output variables that an OpEntryPoint lists, except for built-ins.
std::vector<Varying> varyingsOf(const Instruction& entryPoint, StorageClass storage);

/// The scalars that a pointer into a varying, or a value that was loaded from one, may stand for.
class VaryingPart {
 public:
  /// Stands for the whole of `varying`, whose layout must be known.
  explicit VaryingPart(const Varying& varying);

  const Type& type() const { return *type_; }
  /// Whether the part is the whole array of vertices or primitives.
  bool isArrayed() const { return isArrayed_; }
  /// Returns the part for a member, or for any of them if the index is not known.
  VaryingPart member(std::optional<std::uint64_t> index) const;
  /// Returns positions in Varying::scalars.
  std::vector<std::uint32_t> scalars() const;

 private:
  const Type* type_;
  bool isArrayed_;
  /// The position of the first scalar, for each place where the part may lie.
  std::vector<std::uint32_t> starts_{0};
};

}  // namespace spvopt
