#pragma once

#include <functional>

#include "ir/module.hpp"

namespace spvopt {

/// How to compute some values at another place than the program does, such as an address before the loop that uses it.
/// It copies what it needs, so later edits of the function leave it right.
class Recipe {
 public:
  struct Rules {
    /// Whether the new place may use a value as it is.
    std::function<bool(const Instruction&)> isAvailable;
    /// Whether a load gives the same at the new place.
    std::function<bool(const Instruction&)> isStable;
  };
  /// Computes as if `value` were `replacement`, or zero where that is null.
  struct Substitution {
    const Instruction* value;
    Instruction* replacement;
  };

  /// Nothing if a value depends on what the rules forbid, or on too much.
  static std::optional<Recipe> find(std::span<Instruction* const> wanted, const Rules& rules,
                                    std::span<const Substitution> substitutions = {});

  /// Emits the steps that are harmless anywhere, once for all later calls of emit().
  void hoist(Instruction* position);
  /// The wanted values, computed before `position`.
  std::vector<Instruction*> emit(Instruction* position) const;

 private:
  class Finder;
  static constexpr std::uint32_t kNoStep = 0xFFFFFFFF;

  /// The result of an earlier step, or else `given`.
  struct Ingredient {
    Operand given;
    std::uint32_t step = kNoStep;
  };
  struct Step {
    const Instruction* original;
    std::vector<Ingredient> operands;
    bool isZero = false;
    bool isHarmless = true;
    Instruction* hoisted = nullptr;
  };

  std::vector<Instruction*> emitSteps(Instruction* position, bool onlyHarmless) const;

  std::vector<Step> steps_;
  std::vector<Ingredient> results_;
};

}  // namespace spvopt
