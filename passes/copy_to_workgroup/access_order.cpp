#include "passes/copy_to_workgroup/access_order.hpp"

#include <algorithm>

#include "ir/constants.hpp"

namespace spvopt::tiling {
namespace {

/// Those of a barrier are its last operand. What specialization decides may be anything.
std::uint32_t semanticsOf(const Instruction& barrier, std::uint32_t ifUnknown) {
  return constantBits(barrier.operand(barrier.operandCount() - 1)).value_or(ifUnknown);
}

bool isBarrier(const Instruction& instruction) { return instruction.is(Op::ControlBarrier, Op::MemoryBarrier); }

bool spansWorkgroup(const Instruction* scope) {
  const Scope known{static_cast<std::uint32_t>(constantBits(scope).value_or(Literal(Scope::Invocation).word))};
  return known == Scope::Workgroup || known == Scope::Device || known == Scope::CrossDevice;
}

bool ordersBuffers(const Instruction& barrier) {
  const std::uint32_t semantics = semanticsOf(barrier, 0);
  return spansWorkgroup(barrier.operand(barrier.operandCount() - 2)) &&
         hasBit(semantics, MemorySemantics::UniformMemory) &&
         (hasBit(semantics, MemorySemantics::AcquireRelease) ||
          hasBit(semantics, MemorySemantics::SequentiallyConsistent));
}

std::size_t countWithin(const std::vector<Time>& times, Interval interval) {
  return std::upper_bound(times.begin(), times.end(), interval.last) -
         std::lower_bound(times.begin(), times.end(), interval.first);
}

}  // namespace

AccessOrder::AccessOrder(const Function& function, const Aliasing& aliasing)
    : module_(function.module()),
      aliasing_(aliasing),
      flow_(controlFlowOf(function)),
      times_(module_),
      byRoot_(module_),
      lastBarrier_(function) {
  for (Block* block : flow_->layout()) scan(block);
}

void AccessOrder::scan(Block* block) {
  if (const Block* dominator = flow_->immediateDominator(block)) lastBarrier_[block] = lastBarrier_[dominator];
  // Under the Vulkan memory model no barrier orders plain accesses, and the others are not copied.
  const bool barriersOrder = module_.memoryModel() != MemoryModel::Vulkan;
  bool isFenced = false;
  for (const Instruction* instruction : block->instructions()) {
    const auto time = static_cast<Time>(times_.size() + 1);
    times_[instruction] = time;
    note(*instruction, time);
    if (!isBarrier(*instruction)) {
      isFenced = isFenced && !memoryEffectOf(*instruction).written && !instruction->is(Op::FunctionCall);
      continue;
    }
    // GLSL writes the two halves apart: memoryBarrierBuffer(); barrier();
    isFenced |= ordersBuffers(*instruction);
    if (barriersOrder && isFenced && instruction->is(Op::ControlBarrier) && spansWorkgroup(instruction->operand(0))) {
      barriers_.push_back(lastBarrier_[block] = instruction);
    }
  }
}

void AccessOrder::note(const Instruction& instruction, Time time) {
  const auto timesOfReach = [&](Reach reach) -> Times& { return byReach_[static_cast<std::size_t>(reach)]; };
  if (isBarrier(instruction)) {
    if (hasBit(semanticsOf(instruction, ~0U), MemorySemantics::UniformMemory)) {
      timesOfReach(Reach::Shared).writes.push_back(time);
    }
    return;
  }
  const MemoryEffect effect = memoryEffectOf(instruction);
  if (effect.read) timesOf(effect.read).reads.push_back(time);
  if (effect.written) timesOf(effect.written).writes.push_back(time);
  // Reach::Shared only says that the instruction may synchronize.
  const auto isAccess = [](Reach reach) { return reach == Reach::Images || reach == Reach::Everything; };
  if (isAccess(effect.reads)) timesOfReach(effect.reads).reads.push_back(time);
  if (isAccess(effect.writes)) timesOfReach(effect.writes).writes.push_back(time);
}

AccessOrder::Times& AccessOrder::timesOf(Instruction* pointer) {
  Instruction* root = rootOf(pointer);
  const StorageClass storage = root->type()->storageClass();
  if (root->isVariable()) {
    if (isBufferClass(storage) && !byRoot_.contains(root)) bufferRoots_.push_back(root);
    return byRoot_[root];
  }
  for (const Instruction* known : unknownRoots_) {
    if (known->type()->storageClass() == storage) return byRoot_[known];
  }
  unknownRoots_.push_back(root);
  return byRoot_[root];
}

template <class Visit>
void AccessOrder::forEachOverlap(Instruction* root, Visit visit) const {
  const PointerPath path(root);
  const auto visitAliases = [&](const std::vector<Instruction*>& others) {
    for (const Instruction* other : others) {
      if (aliasing_.mayShareMemory(root, other)) visit(*byRoot_.find(other));
    }
  };
  visitAliases(unknownRoots_);
  if (isBufferClass(path.storageClass())) {
    visitAliases(bufferRoots_);
  } else if (const Times* own = byRoot_.find(root)) {
    visit(*own);
  }
  for (const Reach reach : {Reach::Images, Reach::Shared, Reach::Everything}) {
    if (aliasing_.reaches(reach, path)) visit(byReach_[static_cast<std::size_t>(reach)]);
  }
}

bool AccessOrder::mayWrite(Instruction* root, Interval interval) const {
  std::size_t count = 0;
  forEachOverlap(root, [&](const Times& times) { count += countWithin(times.writes, interval); });
  return count > 0 && !aliasing_.isReadOnly(PointerPath(root));
}

std::size_t AccessOrder::countAccesses(Instruction* root, Interval interval) const {
  std::size_t count = 0;
  forEachOverlap(root, [&](const Times& times) {
    count += countWithin(times.reads, interval) + countWithin(times.writes, interval);
  });
  return count;
}

Interval AccessOrder::withUnorderedPast(const Instruction* first, Interval interval) const {
  const Block* block = first->block();
  const auto later = std::partition_point(barriers_.begin(), barriers_.end(),
                                          [&](const Instruction* barrier) { return timeOf(barrier) < interval.first; });
  const Instruction* barrier = later != barriers_.begin() ? *(later - 1) : nullptr;
  if (barrier && barrier->block() != block) barrier = lastBarrier_[flow_->immediateDominator(block)];
  interval.first = barrier ? timeOf(barrier) + 1 : 0;
  // Later code comes round again, unless the barrier does too.
  for (const Block* loop = flow_->enclosingLoop(block); loop && !(barrier && flow_->contains(loop, barrier->block()));
       loop = flow_->enclosingLoop(loop)) {
    interval.last = intervalOf(loop).last;
  }
  return interval;
}

}  // namespace spvopt::tiling
