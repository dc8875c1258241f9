#pragma once

#include "passes/copy_to_workgroup/kernel.hpp"

namespace spvopt::tiling {

/// Finds the values that are the same for all invocations throughout a scope, and that all of them can have at its
/// start: either they all computed it before, or it can be computed again from such values.
class FixedValues {
 public:
  FixedValues(const Kernel& kernel, const CopyScope& scope)
      : kernel_(kernel), scope_(scope), known_(kernel.function.module()) {}

  bool isFixed(const Instruction* value) { return classify(value, 0) != Varies; }
  /// The instructions to copy in order to have these fixed values, each after its operands.
  std::vector<Instruction*> recipeFor(std::vector<Instruction*> values);

 private:
  enum Kind : std::uint8_t { Varies, AtHand, Recomputable };
  Kind classify(const Instruction* value, int depth);

  const Kernel& kernel_;
  const CopyScope& scope_;
  InstructionMap<Kind> known_;
};

/// Something that differs between invocations or changes within the scope, and lies between 0 and `maximum`.
struct Variation {
  Symbol variable;
  /// What it is multiplied by, in fixed symbols.
  IndexForm coefficient;
  std::uint32_t maximum;
};

/// index = origin + advance * (the iteration of the scope's loop) + the variations
struct AffineIndex {
  IndexForm origin;
  IndexForm advance;
  std::vector<Variation> variations;
};

/// What one access touches, in all invocations and throughout a scope.
struct Footprint {
  const BufferAccess* access;
  /// One for each level; nothing where the index cannot be analysed.
  std::vector<std::optional<AffineIndex>> indices;
  /// The last iteration of the scope's loop that can reach it, if that is a constant.
  std::optional<std::uint32_t> lastIteration;
  /// How often one invocation is expected to run it.
  double runs = 1;
};

/// What estimates take for a loop whose length is only known at run time.
constexpr std::uint32_t kAssumedTrips = 256;

Footprint footprintOf(Kernel& kernel, const CopyScope& scope, FixedValues& fixed, const BufferAccess& access);

}  // namespace spvopt::tiling
