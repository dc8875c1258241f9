// Joins the critical sections of a fragment shader into one.
//
// DXC brackets each access to a rasterizer-ordered view, but an invocation must begin and end its interlock exactly
// once. The new section is the smallest that holds all the old ones and stands outside every branch and loop.
//
//   if (c) { begin; v = rov[p]; end; }     =>     begin; if (c) { v = rov[p]; }
//   begin; rov[p] = v + 1; end;                   rov[p] = v + 1; end;

#include "analysis/control_flow.hpp"
#include "edit/builder.hpp"
#include "edit/loop_edit.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// Returns the header of the outermost construct that `block` is part of, or null.
Block* outermostConstruct(const ControlFlow& flow, Block* block) {
  Block* outermost = block->isLoopHeader() ? block : nullptr;
  while ((block = flow.enclosingHeader(block))) outermost = block;
  return outermost;
}

/// Returns the last place that each invocation passes once before it can reach `instruction`.
Instruction* placeBefore(const ControlFlow& flow, Instruction* instruction) {
  Block* header = outermostConstruct(flow, instruction->block());
  if (!header) return instruction;
  return (header->isLoopHeader() ? insertPreheader(flow, header) : header)->terminator();
}

/// Returns the first such place after `instruction`, or null if all invocations have returned by then.
Instruction* placeAfter(const ControlFlow& flow, Instruction* instruction) {
  const Block* header = outermostConstruct(flow, instruction->block());
  if (!header) return instruction;
  Block* merge = header->merge();
  if (!flow.isReachable(merge)) return nullptr;
  return (merge->isLoopHeader() ? insertPreheader(flow, merge) : merge)->firstNonPhi();
}

}  // namespace

bool placeInterlock(Function& function, PassContext& /*context*/) {
  if (function.entryPoints().empty()) return false;
  const auto flow = controlFlowOf(function);
  std::vector<Instruction*> brackets;
  std::size_t begins = 0;  // One in a construct counts as several.
  for (const Block* block : flow->blocks()) {
    for (Instruction* instruction : block->instructions()) {
      if (!instruction->is(Op::BeginInvocationInterlockEXT, Op::EndInvocationInterlockEXT)) continue;
      brackets.push_back(instruction);
      if (instruction->is(Op::BeginInvocationInterlockEXT))
        begins += outermostConstruct(*flow, instruction->block()) ? 2 : 1;
    }
  }
  if (begins < 2) return false;

  // A return between the two new brackets needs an end of its own.
  const Block* first = outermostConstruct(*flow, brackets.front()->block());
  const Block* last = outermostConstruct(*flow, brackets.back()->block());
  const std::uint32_t from = flow->position(first ? first : brackets.front()->block());
  const std::uint32_t end = flow->position(last ? last->merge() : brackets.back()->block());
  for (const Block* block : flow->layout().subspan(from, end - from)) {
    if (block->terminator()->is(Op::Return))
      Builder(block->terminator()).emit(Op::EndInvocationInterlockEXT, nullptr, {});
  }
  Builder(placeBefore(*flow, brackets.front())).emit(Op::BeginInvocationInterlockEXT, nullptr, {});
  if (Instruction* after = placeAfter(*flow, brackets.back()))
    Builder(after).emit(Op::EndInvocationInterlockEXT, nullptr, {});
  for (Instruction* bracket : brackets) bracket->erase();
  return true;
}

}  // namespace spvopt
