#pragma once

#include <unordered_map>

#include "analysis/control_flow.hpp"
#include "ir/inplace_vector.hpp"
#include "passes/reassociate/expression_trees.hpp"

namespace spvopt::reassociation {

/// A sum over values that are no sums themselves, whichever way it was grouped.
struct LinearForm {
  struct Entry {
    const Instruction* value = nullptr;
    std::uint64_t coefficient = 0;

    bool operator==(const Entry&) const = default;
  };
  /// These are sorted by Instruction::index().
  InplaceVector<Entry, 8> entries;
  std::uint64_t constant = 0;
};

/// Value numbering of sums up to their constant. It finds the basis of straight-line strength reduction.
class EarlierSums {
 public:
  struct Basis {
    Instruction* value;
    std::uint64_t offset;  ///< Added to `value`, it gives the sum that was asked for.
  };

  explicit EarlierSums(const Function& function) : flow_(controlFlowOf(function)), forms_(function.module()) {}

  /// Looks through the leaves that were added as sums. Returns nullopt if there are too many entries, or if some
  /// cancel: a sum that is undefined through such a value must not stand in for one that never had it.
  std::optional<LinearForm> formOf(const Tree& tree) const;
  /// Returns a recent sum that is available at `root` and differs from `form` by a constant.
  std::optional<Basis> findBasis(const LinearForm& form, const Instruction& root, std::uint32_t position) const;
  /// Says that `value` has this form, and was computed or used at `position`.
  void add(Instruction* value, const LinearForm& form, std::uint32_t position);

 private:
  struct Candidate {
    Instruction* value = nullptr;
    std::uint32_t position = 0;
  };

  std::shared_ptr<const ControlFlow> flow_;
  InstructionMap<LinearForm> forms_;
  /// The latest sum for each hash of entries.
  std::unordered_map<std::uint64_t, Candidate> candidates_;
};

}  // namespace spvopt::reassociation
