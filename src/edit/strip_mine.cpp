#include "edit/strip_mine.hpp"

#include <algorithm>

#include "edit/cfg_edit.hpp"
#include "edit/loop_edit.hpp"
#include "edit/structured.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

/// Moves all but the phis of a loop header to a new block, and returns that.
Block* openHeader(Block* header) {
  Block* body = splitBlockBefore(header->firstNonPhi());
  bool needsMerge = body->terminator()->is(Op::BranchConditional);
  for (const Block* target : body->successors()) {
    needsMerge = needsMerge && target != header->merge() && target != header->continueTarget() && target != header;
  }
  if (needsMerge) {
    Block* nowhere = header->function()->addBlock();
    Builder::atEnd(nowhere).emit(Op::Unreachable, nullptr, {});
    body->setMerge(nowhere);
  }
  return body;
}

void setIncoming(Instruction* phi, const Block* predecessor, Instruction* value) {
  phi->setOperand(phi->operand(1) == predecessor ? 0 : 2, value);
}

/// Emits the value that an induction variable has after `trips` trips.
Instruction* valueAfter(Instruction* position, const InductionVariable& variable, Instruction* trips) {
  Builder builder(position);
  const bool isSigned = variable.phi->type()->isSigned();
  const auto cast = [&](Instruction* value) { return withSignedness(builder, value, isSigned); };
  Instruction* step = cast(variable.step);
  Instruction* distance = builder.binary(Op::IMul, cast(trips), step);
  return builder.binary(variable.subtracts ? Op::ISub : Op::IAdd, variable.start, distance);
}

Instruction* emitLength(const Strips& strips, const StripShape& shape, Instruction* count) {
  Builder builder(strips.start);
  Instruction* length = u32Constant(builder.module(), shape.trips);
  if (shape.takesRemainder) {
    Instruction* left = builder.binary(Op::ISub, count, strips.firstTrip);
    length = builder.select(builder.compare(Op::ULessThan, left, length), left, length);
  }
  return shape.isActive ? builder.select(shape.isActive, length, u32Constant(builder.module(), 0)) : length;
}

/// Lets control pass a loop by if `isDone`, as if it had left at `latch`.
void addBypass(const ControlFlow& flow, Block* loop, Block* latch, Instruction* entry, Instruction* isDone) {
  Module& module = loop->function()->module();
  // The old merge block may hold code that the caller has positions in, so it stays the one that all paths reach.
  Block* join = loop->merge();
  std::vector<Instruction*> results;
  for (const Instruction* phi : join->phis()) results.push_back(incomingValue(*phi, latch));
  insertDedicatedExit(loop, exitingBlocks(flow, loop));
  Block* header = entry->block();
  Block* preheader = splitEdge(header, loop);
  module.rewrite(entry, Op::BranchConditional, {isDone, join, preheader});
  header->setMerge(join);
  auto result = results.begin();
  for (Instruction* phi : join->phis()) module.appendOperands(phi, {*result++, header});
}

}  // namespace

Strips peelStrips(const ControlFlow& flow, Block* loop, const RuntimeTest& test, const StripShape& shape,
                  FormEmitter& forms, Cloner& cloner, std::vector<Redefinition>& redefinitions) {
  Module& module = loop->function()->module();
  const Loop original = analyzeLoop(flow, loop);
  Instruction* entry = original.entry->terminator();
  Instruction* passes = test.emit(forms, entry);
  Block* skipping = entry->block();

  Strips strips{.after = insertIf(entry, passes)};
  Instruction* count = test.emitTripCount(forms, strips.after, loop);
  // A loop that tests at its end also runs the trip in which the test fails, and the strips may take that one too.
  const bool testsAtEnd = test.countOf(loop).test.branch == original.latch->terminator() && !shape.isActive;
  Builder builder(strips.after);
  if (testsAtEnd) count = builder.binary(Op::IAdd, count, u32Constant(module, 1));
  Instruction* step = u32Constant(module, shape.trips);
  Instruction* remainder = shape.takesRemainder ? u32Constant(module, 0) : builder.binary(Op::UMod, count, step);
  Instruction* isDone = builder.compare(Op::IEqual, remainder, u32Constant(module, 0));
  count = builder.binary(Op::ISub, count, remainder);
  Block* preheader = strips.after->block();
  const InsertedLoop outer = insertLoop(strips.after, u32Constant(module, 0), count, step);
  strips.before = preheader->terminator();
  strips.firstTrip = outer.counter;
  strips.outerLoop = outer.counter->block();
  Block* stripStart = outer.body->block();
  Block* stripEnd = splitBlockBefore(outer.body);
  strips.start = stripStart->terminator();

  cloner.map(entry->block(), stripStart);
  cloner.map(loop->merge(), stripEnd);
  cloner.cloneBlocks(flow.construct(loop));
  Block* inner = strips.innerLoop = cloner[loop];
  retargetEdges(stripStart, stripEnd, inner);
  module.rewrite(inner, Op::Label, {Literal(shape.isUnrolled ? Literal(LoopControl::Unroll).word : 0)});
  dropTripHints(loop);
  passGuard(test.countOf(loop).test, cloner[test.countOf(loop).test.branch]);
  for (const Guard& guard : test.guards) passGuard(guard, cloner[guard.branch]);

  strips.trip = addTripCounter(inner, stripStart, cloner[original.latch]);
  Block* body = openHeader(inner);
  Instruction* hasMore =
      Builder(inner->terminator()).compare(Op::ULessThan, strips.trip, emitLength(strips, shape, count));
  module.rewrite(inner->terminator(), Op::BranchConditional, {hasMore, body, stripEnd});

  Instruction* bodyStart = body->front();
  Instruction* iteration = Builder(bodyStart).binary(Op::IAdd, strips.firstTrip, strips.trip);
  for (Instruction* phi : loop->phis()) {
    Instruction* start = incomingValue(*phi, entry->block());
    Instruction* result = nullptr;
    // In closed form, a counter is seen to be constant where the count is, and the trips of a strip to be neighbours.
    const auto counter = std::ranges::find(original.inductionVariables, phi, &InductionVariable::phi);
    if (counter != original.inductionVariables.end() && phi->type()->width() == 32) {
      cloner[phi]->replaceWith(valueAfter(bodyStart, *counter, iteration));
      result = valueAfter(strips.after, *counter, count);
    } else {
      result =
          addPhi(strips.outerLoop, phi->type(), {start, preheader, cloner[phi], strips.outerLoop->continueTarget()});
      result->shareAnnotations(*phi);
      setIncoming(cloner[phi], stripStart, result);
    }
    if (testsAtEnd) redefinitions.push_back({phi, Builder(bodyStart).emit(Op::CopyObject, phi->type(), {cloner[phi]})});
    Instruction* resumed = addPhi(entry->block(), phi->type(), {start, skipping, result, strips.after->block()});
    resumed->shareAnnotations(*phi);
    setIncoming(phi, entry->block(), resumed);
  }
  if (!testsAtEnd) return strips;

  for (const Block* block : flow.construct(loop)) {
    for (Instruction* value : block->instructions()) {
      if (value->hasType() && !(value->is(Op::Phi) && block == loop)) redefinitions.push_back({value, cloner[value]});
    }
  }
  isDone =
      addPhi(entry->block(), isDone->type(), {boolConstant(module, false), skipping, isDone, strips.after->block()});
  addBypass(flow, loop, original.latch, entry, isDone);
  return strips;
}

}  // namespace spvopt
