// Joins scalar operations on the lanes of vectors into vector operations.
//
// rust-gpu spells out every lane, so that a product of two matrices takes 144 instructions where 52 will do. Each lane
// keeps its operations and their order, so the results are the same bit for bit.
//
//   x = a.x * s + b.x;
//   y = a.y * s + b.y;         =>       out = a * s + b;
//   out = vec2(x, y);

#include "analysis/lane_wise.hpp"
#include "edit/builder.hpp"
#include "edit/fold/fold.hpp"
#include "ir/types.hpp"
#include "passes/passes.hpp"
#include "passes/vectorize/packs.hpp"

namespace spvopt {
namespace {

using namespace vectorize;

/// Gathers the arguments, computes the vector, and turns the scalars into its extracts. Folding cancels the gathers
/// against the extracts of other packs. The new instructions are not yet in a valid order.
void emitPack(const Pack& pack, Segment& segment) {
  Instruction* first = pack.results[0];
  Builder builder(first);
  Module& module = builder.module();
  const auto laneCount = static_cast<std::uint32_t>(pack.results.size());
  const auto emit = [&](Op op, Type* scalar, Operands operands) {
    return segment.members.emplace_back(builder.emit(op, vectorType(module, scalar, laneCount), operands));
  };
  InplaceVector<Operand, 2 + Arguments::capacity()> operands;
  operands.append_range(first->operands().first(firstArgument(*first)));
  for (const Tuple& lanes : pack.arguments) {
    InplaceVector<Operand, Tuple::capacity()> parts;
    parts.append_range(lanes);
    operands.push_back(emit(Op::CompositeConstruct, lanes[0]->type(), parts));
  }
  Instruction* vector = emit(first->op(), first->type(), operands);
  for (std::uint32_t i = 0; i < laneCount; ++i)
    module.rewrite(pack.results[i], Op::CompositeExtract, {vector, Literal(i)});
}

/// Moves the members to the segment's end, each after its operands and otherwise in their old order, and folds them.
void reorder(const Segment& segment, Module& module, Folder& folder) {
  enum class State : std::uint8_t { Placed, Waiting, Opened };
  InstructionMap<State> states(module);
  for (const Instruction* member : segment.members) states[member] = State::Waiting;
  std::vector<Instruction*> stack(segment.members.rbegin(), segment.members.rend());
  while (!stack.empty()) {
    Instruction* member = stack.back();
    State& state = *states.find(member);
    if (state == State::Waiting) {
      state = State::Opened;
      for (Instruction* value : member->values()) {
        if (states.get(value) == State::Waiting) stack.push_back(value);
      }
      continue;
    }
    stack.pop_back();
    if (std::exchange(state, State::Placed) == State::Placed) continue;
    member->moveBefore(segment.end);
    if (Instruction* folded = folder.simplify(member); folded && folded != member) member->replaceWith(folded);
  }
}

}  // namespace

bool vectorizeScalars(Function& function, PassContext& /*context*/) {
  Plan plan = findPacks(function);
  dropUnprofitable(function, plan);
  if (plan.packs.empty()) return false;

  std::vector<bool> touched(plan.segments.size());
  for (const Pack& pack : plan.packs) {
    emitPack(pack, plan.segments[pack.segment]);
    touched[pack.segment] = true;
  }
  Folder folder(function.module());
  for (std::size_t i = 0; i < plan.segments.size(); ++i) {
    if (touched[i]) reorder(plan.segments[i], function.module(), folder);
  }
  return true;
}

}  // namespace spvopt
