#include "passes/inline/single_exit.hpp"

#include "edit/branch_folding.hpp"
#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/ssa_repair.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"
#include "passes/inline/result_parts.hpp"

namespace spvopt {
namespace {

class SingleExit {
 public:
  explicit SingleExit(Function& function)
      : function_(function), module_(function.module()), flow_(controlFlowOf(function)), leaving_(function) {
    for (Block* block : flow_->blocks()) {
      if (block->terminator()->is(Op::Return, Op::ReturnValue)) returns_.push_back(block);
    }
  }

  bool run() {
    if (returns_.empty() || (returns_.size() == 1 && !flow_->enclosingHeader(returns_[0]))) return true;
    parts_ = ResultParts::plan(function_, returns_);
    if (!parts_ || !isRepairable(flow_->blocks())) return false;

    exit_ = function_.addBlock();
    const LocationId location = returns_.back()->terminator()->location();
    for (Block* block : returns_) departuresFrom(block).push_back({block, parts_->takeApart(block)});
    for (auto at = flow_->blocks().rbegin(); at != flow_->blocks().rend(); ++at) {
      if (!leaving_[*at].empty()) leaveThroughMerge(*at);
    }
    Builder builder = Builder::atEnd(exit_, location);
    Instruction* result = parts_->assemble(builder, arrive(exit_, leavingFunction_, {}));
    result ? builder.emit(Op::ReturnValue, nullptr, {result}) : builder.emit(Op::Return, nullptr, {});
    if (module_.isStructured()) openScope();
    repairSsa(function_);
    return true;
  }

 private:
  /// A block that is on its way out of the function. Its terminator's first target is still to be set.
  struct Departure {
    Block* block;
    ResultParts::Values result;
  };

  /// One break leaves the innermost loop, with any switches in it, or else the innermost switch.
  std::vector<Departure>& departuresFrom(const Block* block) {
    const Block* scope = flow_->enclosingLoop(block) ? flow_->enclosingLoop(block) : flow_->enclosingBreakable(block);
    return scope ? leaving_[scope] : leavingFunction_;
  }

  /// Leads the departures to `target`, which `others` enter too. Returns the result as it is there.
  ResultParts::Values arrive(Block* target, const std::vector<Departure>& departures, Blocks others) {
    for (const Departure& departure : departures) {
      Instruction* branch = departure.block->terminator();
      branch->is(Op::BranchConditional) ? branch->setOperand(1, target) : module_.rewrite(branch, Op::Branch, {target});
    }
    ResultParts::Values result;
    for (Type* type : parts_->carriedTypes()) {
      Instruction* phi = addPhi(target, type);
      for (const auto& [block, values] : departures) module_.appendOperands(phi, {values[result.size()], block});
      for (Block* block : others) module_.appendOperands(phi, {undefValue(module_, type), block});
      result.push_back(phi);
    }
    return result;
  }

  /// Gives a construct a new merge block that tests whether it was left by a return, and if so breaks on.
  void leaveThroughMerge(Block* header) {
    Block* merge = header->merge();
    std::vector<Block*> others;
    for (Block* source : flow_->predecessors(merge)) {
      if (flow_->contains(header, source)) others.push_back(source);
    }
    Block* test = insertBlockBefore(merge, others);
    header->setMerge(test, header->continueTarget());
    const std::vector<Departure> departures = std::move(leaving_[header]);
    for (Instruction* phi : test->phis()) {
      for (const Departure& departure : departures)
        module_.appendOperands(phi, {undefValue(module_, phi->type()), departure.block});
    }
    const ResultParts::Values result = arrive(test, departures, others);
    Instruction* hasReturned = addPhi(test, boolType(module_));
    for (const Departure& departure : departures)
      module_.appendOperands(hasReturned, {boolConstant(module_, true), departure.block});
    for (Block* block : others) module_.appendOperands(hasReturned, {boolConstant(module_, false), block});
    module_.rewrite(test->terminator(), Op::BranchConditional, {hasReturned, exit_, merge});
    test->setMerge(merge);
    departuresFrom(header).push_back({test, result});
  }

  void openScope() { openBreakScope(function_.entry(), splitBlockBefore(function_.entry()->firstOperation()), exit_); }

  Function& function_;
  Module& module_;
  std::shared_ptr<const ControlFlow> flow_;
  std::vector<Block*> returns_;
  std::optional<ResultParts> parts_;
  Block* exit_ = nullptr;
  BlockMap<std::vector<Departure>> leaving_;  // By the header of the construct that they break from.
  std::vector<Departure> leavingFunction_;
};

}  // namespace

bool makeSingleExit(Function& function) { return SingleExit(function).run(); }

}  // namespace spvopt
