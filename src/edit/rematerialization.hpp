#pragma once

#include <functional>

#include "ir/module.hpp"

namespace spvopt {

/// A plan to compute some values again at another place, such as an address before the loop that uses it. The plan
/// holds its own copy of each operand list, so later edits of the function leave it valid.
///
/// Float arithmetic is never repeated: a driver may round two copies differently, and they would then disagree about
/// an address. Nor is a convergent load, whose descriptor index may be uniform only where it stands.
class Rematerialization {
 public:
  /// Describes the new place.
  struct Rules {
    /// Whether the new place may use a value as it is.
    std::function<bool(const Instruction&)> isAvailable;
    /// Whether a load gives the same result at the new place.
    std::function<bool(const Instruction&)> isStable;
  };
  /// The plan computes as if `value` were `replacement`, or zero where that is null.
  struct Substitution {
    const Instruction* value;
    Instruction* replacement;
  };

  /// Returns nullopt if a value depends on an instruction that cannot be repeated, or on too many. The limit holds
  /// for each value alone, so values that each have a plan also have one together.
  static std::optional<Rematerialization> find(std::span<Instruction* const> wanted, const Rules& rules,
                                               std::span<const Substitution> substitutions = {});

  std::span<Instruction* const> wanted() const { return wanted_; }
  /// Whether all steps are safe where the program would not have run them.
  bool isSpeculatable() const;

  /// Emits the steps that are safe to speculate before `position`, once for all later calls of emit().
  void hoist(Instruction* position);
  /// Computes the wanted values before `position`, and returns them in their order.
  std::vector<Instruction*> emit(Instruction* position) const;

 private:
  class Finder;
  static constexpr std::uint32_t kNoStep = 0xFFFFFFFF;

  /// An operand is the result of an earlier step, or else `given`.
  struct Input {
    Operand given;
    std::uint32_t step = kNoStep;
  };
  struct Step {
    const Instruction* original;
    std::vector<Input> operands;
    bool isZero = false;
    bool isHoistable = true;
    Instruction* hoisted = nullptr;
  };

  std::vector<Instruction*> emitSteps(Instruction* position, bool onlyHoistable) const;

  std::vector<Instruction*> wanted_;
  std::vector<Step> steps_;
  std::vector<Input> results_;
};

}  // namespace spvopt
