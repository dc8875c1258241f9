#pragma once

#include "analysis/call_graph.hpp"
#include "passes/context.hpp"

namespace spvopt {

class Splicer;

/// Inlines bottom-up, one function at a time, so that its user can clean each function before it is copied.
///
/// A function with one call is not worth cleaning first, and in a long chain of them the same code would be copied and
/// cleaned once for each link. So those are left as they are until their caller's turn, which takes the whole chain.
class Inliner {
 public:
  /// Erases the functions that cannot run, whose calls must not outlast the callees that inlining uses up.
  Inliner(Module& module, PassContext& context);

  /// Has `callee` inlined against the budget and DontInline, because the module is not valid otherwise. From then on
  /// only such calls are inlined, so that the rounds of legalization do not each spend a budget.
  void require(const Function& callee) {
    inlinesOnlyNeeded_ = true;
    if (Facts* facts = facts_.find(&callee)) facts->isRequired = true;
  }

  /// The next function whose calls are to be inlined, or null at the end. Callees that are copied more than once come
  /// before their callers, and every function that stays in the module comes once.
  Function* next();
  /// Returns whether anything was inlined.
  bool inlineInto(Function& caller);

 private:
  struct Facts {
    std::uint32_t calls = 0;
    bool isVisited = false;
    bool isRequired = false;
    /// It, or a function that it calls, has calls that the budget left.
    bool isOverBudget = false;
    // The rest is found when it is first about to be inlined.
    bool isPrepared = false;
    bool hasSingleExit = false;
    bool alwaysReturns = false;
    std::uint32_t depth = 0;  // Of its deepest construct.
    std::uint64_t size = 0;
  };

  /// A block of the caller that may hold calls.
  struct Site {
    Block* block;
    bool isInLoop;
    bool isInContinueConstruct;
    std::uint32_t depth;  // The constructs around it.
  };

  static void addSites(const Function& function, const Site& around, std::vector<Site>& sites);
  void inlineCallsAt(const Site& site, Splicer& splicer, std::vector<Site>& pending);
  bool shouldInline(const Instruction& call, Function& callee, const Site& site);
  bool paysInSize(const Instruction& call, const Facts& callee) const;
  bool fitsBudget(const Function& callee, const Facts& facts);
  const Facts& prepare(Function& callee);
  void countCopiedCalls(const Function& function);

  Module& module_;
  PassContext& context_;
  const CallGraph graph_;
  InstructionMap<Facts> facts_;
  std::size_t position_ = 0;
  std::uint64_t functionBudget_;
  std::uint64_t moduleBudget_;
  bool hasWarned_ = false;

  Function* caller_ = nullptr;
  std::uint64_t callerGrowth_ = 0;
  bool inlinesOnlyNeeded_ = false;
  bool changed_ = false;
};

}  // namespace spvopt
