// SLP vectorization: joins isomorphic scalar operations into vector operations (Larsen and Amarasinghe, "Exploiting
// Superword Level Parallelism with Multimedia Instruction Sets", 2000).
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

/// Unlike ExtractedLane::position(), this sees only vectors that are values of their own, and tells them apart exactly.
LanePosition positionInValue(const Instruction* scalar) {
  if (!scalar->is(Op::CompositeExtract) || scalar->isDecorated()) return {};
  const Instruction* vector = scalar->operand(0);
  return {vector->index(), scalar->literal(1), vector->type()->isVector() ? vector->type()->laneCount() : 0};
}

Instruction* emitVector(Builder builder, Segment& segment, Op op, const Tuple& like, Operands operands) {
  Type* type = vectorType(builder.module(), like[0]->type(), static_cast<std::uint32_t>(like.size()));
  return segment.members.emplace_back(builder.emit(op, type, operands));
}

/// Adds the vector operation, still with the first scalar's arguments, and turns the scalars into its extracts.
Instruction* emitOperation(const Pack& pack, Segment& segment) {
  Instruction* first = pack.results[0];
  Builder builder(first);
  Instruction* vector = emitVector(builder, segment, first->op(), pack.results, first->operands());
  for (std::uint32_t i = 0; i < pack.results.size(); ++i)
    builder.module().rewrite(pack.results[i], Op::CompositeExtract, {vector, Literal(i)});
  return vector;
}

/// Folding later turns the constructs into shuffles where it can. The new instructions are not yet in a valid order.
void gatherArguments(const Pack& pack, Instruction* operation, Segment& segment) {
  std::uint32_t next = firstArgument(*operation);
  for (const Tuple& lanes : pack.arguments) {
    if (wholeVectorPrefix(lanes, positionInValue) == lanes.size()) {
      operation->setOperand(next++, lanes[0]->operand(0));
      continue;
    }
    InplaceVector<Operand, Tuple::capacity()> parts;
    parts.append_range(lanes);
    operation->setOperand(next++, emitVector(Builder(operation), segment, Op::CompositeConstruct, lanes, parts));
  }
}

/// Moves the members to the segment's end, each after its operands and otherwise in their old order, and folds them.
void schedule(const Segment& segment, Module& module, Folder& folder) {
  enum class State : std::uint8_t { Placed, Waiting, Opened };
  InstructionMap<State> states(module);
  states.reserve(segment.members.size());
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
  std::vector<Instruction*> operations;
  operations.reserve(plan.packs.size());
  for (const Pack& pack : plan.packs) operations.push_back(emitOperation(pack, plan.segments[pack.segment]));
  for (std::size_t i = 0; i < plan.packs.size(); ++i) {
    const Pack& pack = plan.packs[i];
    gatherArguments(pack, operations[i], plan.segments[pack.segment]);
    touched[pack.segment] = true;
  }
  Folder folder(function.module());
  for (std::size_t i = 0; i < plan.segments.size(); ++i) {
    if (touched[i]) schedule(plan.segments[i], function.module(), folder);
  }
  return true;
}

}  // namespace spvopt
