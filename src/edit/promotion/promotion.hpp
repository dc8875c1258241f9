#pragma once

// The promotion engine: allocate, copy in, redirect accesses, copy out, release.
//
// A callback may fail, so a promotion has two phases. First it is staged: each callback writes into a Fragment, and the
// function's code stays as it is. Only when all have succeeded does the pass commit, change the function as it likes,
// and place the fragments:
//
//   Promotion promotion(engine, function, region);
//   const Fragment* in = promotion.allocate() ? promotion.copyIn(plan) : nullptr;
//   if (!in || !promotion.release()) return;    // No trace is left.
//   promotion.commit();
//   promotion.placeAllocation(beforeScope);
//   in->placeBefore(beforeScope, origin);
//   promotion.redirect(load, slot);
//   promotion.placeRelease(afterScope);

#include <deque>

#include "edit/promotion/copy_plan.hpp"
#include "spvopt/promotion.hpp"

namespace spvopt {

/// Returns the name of a variable or pointer, or else that of its type, as for a block without an instance name.
std::string memoryName(const Instruction& source);

/// What a pass has chosen to promote. promotion::Region describes the fields.
struct PromotedRegion {
  /// The variable, or else the pointer, that the memory is reached from.
  const Instruction* source = nullptr;
  promotion::Storage storage = promotion::Storage::Local;
  /// As it is in the original memory. It must be isPlainData().
  Type* elementType = nullptr;
  std::vector<std::uint32_t> shape;
  std::uint32_t elementCount = 1;
  Instruction* spare = nullptr;
};

/// Holds the state that all promotions in one run of a pass share.
class PromotionEngine {
 public:
  /// If `options` is null, the default callbacks are used.
  PromotionEngine(Module& module, const promotion::Options* options);

  /// Whether the user limited promotion to certain bindings.
  bool hasChoice() const { return !options_.bindings.empty(); }
  /// Whether that limit, if there is one, allows promoting the memory behind this variable or pointer.
  bool isChosen(const Instruction& source) const;
  /// Whether a copy in is just a load and a store for each element.
  bool hasDefaultCopyIn() const;

 private:
  friend class Promotion;
  void eraseGlobalsSince(std::uint32_t index);

  const promotion::Options& options_;
  std::uint32_t openCount_ = 0;
  std::uint32_t firstStaged_ = 0;   // The module's indexBound() when the oldest open promotion began.
  LiveRange<Instruction> globals_;  // Advances to firstStaged_, so that a rollback skips the older globals.
};

/// The promotion of one region into narrower storage, as a transaction.
///
/// Unless it is committed, its destructor rolls it back and erases every global that was added since it began. So open
/// promotions form a stack: one that fails must be destroyed at once, or all later ones must be destroyed with it. For
/// the same reason, a pass creates the types and constants for a promotion only after beginning it, and commits none
/// while an earlier one may still fail.
class Promotion {
 public:
  Promotion(PromotionEngine& engine, Function& function, const PromotedRegion& region);
  Promotion(const Promotion&) = delete;
  Promotion& operator=(const Promotion&) = delete;
  ~Promotion();

  // Each staging step calls its callback, and returns false or null if that fails. A misuse throws PassError.
  bool allocate();
  const Fragment* copyIn(const CopyPlan& plan) { return stageCopy(engine_.options_.copyIn, plan); }
  const Fragment* copyOut(const CopyPlan& plan) { return stageCopy(engine_.options_.copyOut, plan); }
  bool release();

  /// Returns the variable that the allocate callback chose.
  Instruction* storage() const { return storage_; }

  /// Keeps what was staged, and lists the global variables that it uses in the function's entry points.
  void commit();
  void placeAllocation(Instruction* position) const { allocation_->placeBefore(position); }
  void placeRelease(Instruction* position) const { release_->placeBefore(position); }
  /// Makes a load or a store go to element `slot` of the storage, or to the part of it that `path` leads to.
  void redirect(Instruction* access, Instruction* slot, Operands path = {}, Operands memoryOperands = {}) const;

 private:
  const Fragment* stageCopy(const promotion::Options::Step& callback, const CopyPlan& plan);
  void checkStorage() const;

  PromotionEngine& engine_;
  Function& function_;
  std::uint32_t firstIndex_;
  promotion::Region region_;
  Instruction* storage_ = nullptr;
  std::deque<Fragment> fragments_;
  const Fragment* allocation_ = nullptr;
  const Fragment* release_ = nullptr;
  std::vector<Instruction*> variables_;
  bool isCommitted_ = false;
};

}  // namespace spvopt
