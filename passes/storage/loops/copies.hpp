#pragma once

#include "edit/promotion/promotion.hpp"
#include "passes/storage/loops/plan.hpp"

namespace spvopt {

/// A region whose callbacks have been asked for their code. The rules of Promotion hold for it.
class StagedRegion {
 public:
  StagedRegion(PromotionEngine& engine, Function& function, PromotionPlan& plan);

  /// Allocates and makes the copies. False if a callback fails.
  bool stage();

  // These are for after Promotion::commit().
  void placeCopyIn(Instruction* position) const;
  /// `written` is the mask of the elements to copy, or null for all that the plan names.
  void placeCopyOut(Instruction* position, Instruction* written) const;
  /// Copies the element that `pointer` leads to.
  void placeLazyCopy(Instruction* position, Instruction* pointer, Instruction* slot) const;

  PromotionPlan& region;
  Promotion promotion;

 private:
  CopyPlan planFor(ElementSet elements, bool isMasked) const;
  CopyPlan planForOneElement() const;
  Instruction* elementPointer(Instruction* position, Values origin, std::uint32_t slot) const;

  Module& module_;
  const Fragment* in_ = nullptr;
  const Fragment* out_ = nullptr;
  const Fragment* lazy_ = nullptr;
};

/// Whether `mask` has any of `bits`.
Instruction* testBits(Instruction* position, Instruction* mask, Instruction* bits);

/// The memory operands that suit every access to an element of the region.
std::vector<Operand> memoryOperandsOf(const PromotionPlan& region);

}  // namespace spvopt
