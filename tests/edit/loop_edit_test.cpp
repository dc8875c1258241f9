#include "edit/loop_edit.hpp"

#include <algorithm>

#include "binary/writer.hpp"
#include "edit/branch_folding.hpp"
#include "edit/break_chain.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/pass_hooks.hpp"
#include "edit/ssa_repair.hpp"
#include "support/assembled_module.hpp"
#include "support/catch.hpp"
#include "support/modules.hpp"

namespace spvopt::test {
namespace {

std::string faultIn(const AssembledModule& code) {
  finishPass(code.main());
  return faultOf(writeModule(code.module()), "spv1.3");
}

TEST_CASE("loops get a preheader and an exit even where one ends at the header of the next", "[edit]") {
  const AssembledModule code({.body = R"(
    OpBranch %first
    %first = OpLabel
    OpLoopMerge %second %first None
    OpBranchConditional %unknown %first %second
    %second = OpLabel
    %count = OpPhi %uint %u0 %first %u1 %second
    OpLoopMerge %done %second None
    OpBranchConditional %unknown %second %done
    %done = OpLabel
  )"});
  const std::vector<Block*> loops{code.block("first"), code.block("second")};
  const std::vector<LoopBoundary> boundaries = insertPreheadersAndExits(*controlFlowOf(code.main()), loops);
  CHECK(faultIn(code).empty());
  for (std::size_t i = 0; i < loops.size(); ++i) {
    CHECK(boundaries[i].entry->operand(0) == loops[i]);
    CHECK(boundaries[i].exit->block() == loops[i]->merge());
  }
  CHECK(boundaries[0].exit->operand(0) == boundaries[1].entry->block());
  CHECK(incomingValue(*code["count"], boundaries[1].entry->block()) == code["u0"]);
}

TEST_CASE("a jump out of a loop in a switch breaks from both, and carries its value", "[edit]") {
  const AssembledModule code({.body = R"(
    OpBranch %choice
    %choice = OpLabel
    OpSelectionMerge %after_choice None
    OpSwitch %u0 %after_choice 1 %loop 2 %side
    %side = OpLabel
    OpBranchConditional %unknown %after_choice %after_choice
    %loop = OpLabel
    OpLoopMerge %after_loop %latch None
    OpBranchConditional %unknown %deep %latch
    %deep = OpLabel
    OpUnreachable
    %latch = OpLabel
    OpBranchConditional %unknown %loop %after_loop
    %after_loop = OpLabel
    OpBranch %after_choice
    %after_choice = OpLabel
    OpBranch %exit
    %exit = OpLabel
  )"});
  const auto flow = controlFlowOf(code.main());
  Block* exit = code.block("exit");
  replaceWithBranch(code.block("deep"), exit);
  // This block both jumps and breaks from the switch.
  code.block("side")->terminator()->setOperand(1, exit);
  std::vector<Jump> jumps{{code.block("deep"), {code["u1"]}},
                          {code.block("side"), {code["u2"]}},
                          {code.block("after_choice"), {code["u3"]}}};
  std::ranges::sort(jumps, {}, [&](const Jump& jump) { return flow->position(jump.block); });
  const Instruction* result = turnJumpsIntoBreaks(flow->layout(), exit, jumps)[0];
  openBreakScope(code.block("entry"), code.block("choice"), exit);
  repairSsa(code.main());

  CHECK(faultIn(code).empty());
  CHECK(incomingValue(*result, code.block("after_choice")) == code["u3"]);
  const Instruction* afterSwitch = incomingValue(*result, code.block("choice")->merge());
  CHECK(incomingValue(*afterSwitch, code.block("side")->terminator()->blockOperand(1)) == code["u2"]);
  const Instruction* afterLoop = incomingValue(*afterSwitch, code.block("loop")->merge());
  CHECK(incomingValue(*afterLoop, code.block("deep")) == code["u1"]);
}

}  // namespace
}  // namespace spvopt::test
