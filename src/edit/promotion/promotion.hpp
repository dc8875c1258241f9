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

/// The name of a variable or pointer, or else that of its type, as for a block without an instance name.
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

/// What the promotions of one run of a pass share.
class PromotionEngine {
 public:
  /// Null `options` are the defaults.
  PromotionEngine(Module& module, const promotion::Options* options);

  /// Whether the user chose some bindings.
  bool hasChoice() const { return !options_.bindings.empty(); }
  /// Whether the user's choice, if there is one, allows promoting what is reached from this variable or pointer.
  bool isChosen(const Instruction& source) const;

 private:
  friend class Promotion;
  void eraseGlobalsSince(std::uint32_t index);

  const promotion::Options& options_;
  std::uint32_t openCount_ = 0;
  std::uint32_t firstStaged_ = 0;   // The first index of the oldest promotion that is open.
  LiveRange<Instruction> globals_;  // Moves up to there, so that no rollback walks all the globals again.
};

/// One region on its way into narrower storage.
///
/// Unless it is committed, its end undoes it, and takes with it every global that was added since it began. So
/// promotions that are staged together form a stack: one that fails must end at once, or all the later ones with it.
/// For the same reason a pass makes the types and constants for a promotion after beginning it, and commits none
/// while an earlier one may yet fail.
class Promotion {
 public:
  Promotion(PromotionEngine& engine, Function& function, const PromotedRegion& region);
  Promotion(const Promotion&) = delete;
  Promotion& operator=(const Promotion&) = delete;
  ~Promotion();

  // Staging. Each calls its callback, and returns false or null if that fails. A misuse throws PassError.
  bool allocate();
  const Fragment* copyIn(const CopyPlan& plan) { return stageCopy(engine_.options_.copyIn, plan); }
  const Fragment* copyOut(const CopyPlan& plan) { return stageCopy(engine_.options_.copyOut, plan); }
  bool release();

  /// The variable that allocate() got.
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
