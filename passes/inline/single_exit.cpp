#include "passes/inline/single_exit.hpp"

#include "edit/branch_folding.hpp"
#include "edit/break_chain.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/ssa_repair.hpp"
#include "passes/inline/result_parts.hpp"

namespace spvopt {

bool makeSingleExit(Function& function) {
  const auto flow = controlFlowOf(function);
  std::vector<Block*> returns;
  for (Block* block : flow->blocks()) {
    if (block->terminator()->is(Op::Return, Op::ReturnValue)) returns.push_back(block);
  }
  if (returns.empty() || (returns.size() == 1 && !flow->enclosingHeader(returns[0]))) return true;
  const std::optional<ResultParts> parts = ResultParts::plan(function, returns);
  if (!parts || !isRepairable(flow->blocks())) return false;

  Block* exit = function.addBlock();
  Builder builder = Builder::atEnd(exit, returns.back()->terminator()->location());
  std::vector<Jump> jumps;
  for (Block* block : returns) {
    jumps.push_back({block, parts->takeApart(block)});
    replaceWithBranch(block, exit);
  }
  Instruction* result = parts->assemble(builder, turnJumpsIntoBreaks(flow->layout(), exit, jumps));
  result ? builder.emit(Op::ReturnValue, nullptr, {result}) : builder.emit(Op::Return, nullptr, {});
  if (function.module().isStructured()) {
    openBreakScope(function.entry(), splitBlockBefore(function.entry()->firstOperation()), exit);
  }
  repairSsa(function);
  return true;
}

}  // namespace spvopt
