#include "analysis/memory_order.hpp"

#include <algorithm>

#include "analysis/access_region.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"
#include "ir/grammar.hpp"

namespace spvopt {
namespace {

// These bound the time of one query.
constexpr std::size_t kMaxAccessesSearched = 48;
constexpr std::size_t kMaxVariablesSearched = 256;
constexpr int kMaxLoopDepth = 16;
/// A callee that is larger than this, with all that it calls, is taken to touch shared memory.
constexpr std::size_t kMaxCalleeSize = 2000;

/// Returns `ifUnknown` where specialization decides the semantics.
std::uint32_t semanticsOf(const Instruction& barrier, std::uint32_t ifUnknown) {
  return constantBits(barrier.operand(barrier.operandCount() - 1)).value_or(ifUnknown);
}

bool spansWorkgroup(const Instruction* scope) {
  const Scope known{static_cast<std::uint32_t>(constantBits(scope).value_or(Literal(Scope::Invocation).word))};
  return known == Scope::Workgroup || known == Scope::Device || known == Scope::CrossDevice;
}

/// Whether `barrier` surely acquires and releases buffer memory for the whole workgroup.
bool fencesBuffers(const Instruction& barrier) {
  const std::uint32_t semantics = semanticsOf(barrier, 0);
  return spansWorkgroup(barrier.operand(barrier.operandCount() - 2)) &&
         hasBit(semantics, MemorySemantics::UniformMemory) &&
         (hasBit(semantics, MemorySemantics::AcquireRelease) ||
          hasBit(semantics, MemorySemantics::SequentiallyConsistent));
}

/// Whether `root` is a variable that no other variable can alias.
bool standsAlone(const Instruction& root) {
  if (!root.is(Op::Variable)) return false;
  const StorageClass storage = root.type()->storageClass();
  if (storage == StorageClass::Workgroup) return !isWorkgroupBlock(root);
  return isInvocationPrivate(storage) || storage == StorageClass::Input || storage == StorageClass::Output;
}

/// Whether `callee` and all that it calls leave shared memory alone.
bool staysPrivate(const Function* callee) {
  InstructionSet seen(callee->module());
  std::vector<const Function*> pending{callee};
  std::size_t size = 0;
  while (!pending.empty()) {
    const Function* function = pending.back();
    pending.pop_back();
    if (!function->hasBody()) return false;
    for (const Block* block : function->blocks()) {
      for (const Instruction* instruction : block->instructions()) {
        if (++size > kMaxCalleeSize) return false;
        if (instruction->is(Op::FunctionCall)) {
          if (seen.insert(instruction->operand(0))) pending.push_back(instruction->operand(0)->asFunction());
          continue;
        }
        const MemoryEffect effect = memoryEffectOf(*instruction);
        if (effect.reads != Reach::Nothing || effect.writes != Reach::Nothing) return false;
        if (isSharedMemory(effect.read) || isSharedMemory(effect.written)) return false;
      }
    }
  }
  return true;
}

template <class Access>
std::span<const Access> within(const std::vector<Access>& accesses, MemoryOrder::Interval interval) {
  const auto first = std::ranges::lower_bound(accesses, interval.first, {}, &Access::time);
  return {first, std::ranges::upper_bound(first, accesses.end(), interval.last, {}, &Access::time)};
}

}  // namespace

bool isSharedMemory(const Instruction* pointer) {
  if (!pointer) return false;
  const StorageClass storage = pointer->type()->storageClass();
  return !isInvocationPrivate(storage) && storage != StorageClass::Input && storage != StorageClass::UniformConstant &&
         storage != StorageClass::PushConstant;
}

MemoryOrder::MemoryOrder(const Function& function, const Aliasing& aliasing)
    : module_(function.module()),
      aliasing_(aliasing),
      flow_(controlFlowOf(function)),
      instructions_(module_),
      blockStarts_(function, kEnd),
      lastBarrier_(function),
      affine_(function, std::nullopt),
      calleeStaysPrivate_(module_) {
  for (const Block* block : flow_->layout()) scan(block);
}

void MemoryOrder::scan(const Block* block) {
  if (const Block* dominator = flow_->immediateDominator(block)) lastBarrier_[block] = lastBarrier_[dominator];
  blockStarts_[block] = static_cast<Time>(instructions_.size() + 1);
  bool isFenced = false;
  for (Instruction* instruction : block->instructions()) {
    instructions_.insert(instruction);
    if (!instruction->is(Op::Load, Op::Store) && !mayTouchMemory(*instruction)) continue;
    const Event event{instruction, timeOf(instruction), memoryEffectOf(*instruction)};
    const auto& [read, written, isUnbounded, reads, writes] = event.effect;
    if (!read && !written && reads == Reach::Nothing && writes == Reach::Nothing) continue;
    events_.push_back(event);
    if (written || instruction->is(Op::FunctionCall)) isFenced = false;
    // Under the Vulkan memory model, no barrier orders plain accesses.
    if (!isBarrier(*instruction) || module_.memoryModel() == MemoryModel::Vulkan) continue;
    // GLSL writes the two halves apart: memoryBarrierBuffer(); barrier();
    isFenced |= fencesBuffers(*instruction);
    if (isFenced && instruction->is(Op::ControlBarrier) && spansWorkgroup(instruction->operand(0))) {
      barriers_.push_back(lastBarrier_[block] = instruction);
    }
  }
}

void MemoryOrder::Index::add(const Access& access) {
  all.push_back(access);
  const Instruction* root = rootOf(access.pointer);
  if (!root->isVariable()) {
    return (isBufferClass(root->type()->storageClass()) ? unknownBuffers : unknownOthers).push_back(access);
  }
  Accesses& own = byVariable[root];
  if (own.empty() && !standsAlone(*root)) aliasable.push_back(root);
  own.push_back(access);
}

const MemoryOrder::Index& MemoryOrder::indexOf(Kind kind) const {
  std::optional<Index>& index = indexes_[static_cast<std::size_t>(kind)];
  if (index) return *index;
  index.emplace(module_);
  for (const auto& [instruction, time, effect] : events_) {
    Instruction* pointer = kind == Kind::Read ? effect.read : effect.written;
    const Reach reach = kind == Kind::Read ? effect.reads : effect.writes;
    if (pointer) index->add({time, effect.isUnbounded, pointer->resolved()});
    if (reach != Reach::Nothing) index->byReach[static_cast<std::size_t>(reach)].push_back({time});
    if (kind == Kind::Write && isBarrier(*instruction) &&
        hasBit(semanticsOf(*instruction, ~0U), MemorySemantics::UniformMemory)) {
      index->bufferBarriers.push_back({time});
    }
  }
  return *index;
}

/// Calls `holds` with the part in `interval` of each group of accesses that may touch `root`, until it returns true.
template <class Predicate>
bool MemoryOrder::anyGroupFor(const Index& index, const Instruction* root, Interval interval, Predicate holds) const {
  if (standsAlone(*root)) {
    const Accesses* own = index.byVariable.find(root);
    if (own && holds(within(*own, interval))) return true;
    const std::span<const Access> unknown = within(index.unknownOthers, interval);
    return !unknown.empty() && aliasing_.escapes(root) && holds(unknown);
  }
  const bool isBuffer = isBufferClass(root->type()->storageClass());
  if ((!isBuffer && !root->isVariable()) || index.aliasable.size() > kMaxVariablesSearched) {
    return holds(within(index.all, interval));
  }
  for (const Instruction* variable : index.aliasable) {
    const std::span<const Access> group = within(*index.byVariable.find(variable), interval);
    if (!group.empty() && aliasing_.mayShareMemory(variable, root) && holds(group)) return true;
  }
  return holds(within(index.unknownOthers, interval)) || (isBuffer && holds(within(index.unknownBuffers, interval)));
}

bool MemoryOrder::mayTouch(Kind kind, const PointerPath& path, Interval interval, bool indicesAreFixed) const {
  const Index& index = indexOf(kind);
  for (const Reach reach : {Reach::Images, Reach::Shared, Reach::Everything}) {
    const Accesses& group = index.byReach[static_cast<std::size_t>(reach)];
    if (!within(group, interval).empty() && aliasing_.reaches(reach, path)) return true;
  }
  const auto touches = [&](const Access& access) {
    const PointerPath touched(access.pointer->resolved());
    if (access.isUnbounded) return aliasing_.mayShareMemory(touched.root(), path.root());
    return aliasing_.mayAlias(touched, path) && !(indicesAreFixed && areDisjoint(touched, path, affine_));
  };
  return anyGroupFor(index, path.root(), interval, [&](std::span<const Access> group) {
    return group.size() > kMaxAccessesSearched || std::ranges::any_of(group, touches);
  });
}

bool MemoryOrder::mayTouchBetween(Kind kind, const PointerPath& path, const Instruction* from,
                                  const Instruction* to) const {
  if (!module_.isStructured() && from->block() != to->block()) return true;
  Interval interval{timeOf(from) + 1, (instructions_.contains(to) ? timeOf(to) : kEnd) - 1};
  int depth = 0;
  for (const Block* loop = flow_->loopOf(to->block());
       loop && !flow_->contains(loop, from->block()) && interval.last != kEnd; loop = flow_->enclosingLoop(loop)) {
    interval.last = ++depth < kMaxLoopDepth ? intervalOf(loop).last : kEnd;
  }
  return mayTouch(kind, path, interval, true);
}

bool MemoryOrder::mayReadAfter(const PointerPath& path, const Instruction* from) const {
  Time start = module_.isStructured() ? timeOf(from) + 1 : 0;
  int depth = 0;
  for (const Block* loop = flow_->loopOf(from->block()); loop && start != 0; loop = flow_->enclosingLoop(loop)) {
    start = ++depth < kMaxLoopDepth ? blockStarts_[loop] : 0;
  }
  return mayTouch(Kind::Read, path, {start}, false);
}

const char* MemoryOrder::describeSynchronization(const Instruction& instruction) const {
  const MemoryEffect effect = memoryEffectOf(instruction);
  if (effect.reads < Reach::Shared && effect.writes < Reach::Shared) return nullptr;
  if (instruction.is(Op::FunctionCall)) {
    std::optional<bool>& isPrivate = calleeStaysPrivate_[instruction.operand(0)];
    if (!isPrivate) isPrivate = staysPrivate(instruction.operand(0)->asFunction());
    return *isPrivate ? nullptr : "a call with effects";
  }
  if (isBarrier(instruction)) return "a barrier";
  if (opClass(instruction.op()) == OpClass::Atomic) return "an atomic operation";
  if (instruction.is(Op::Kill, Op::TerminateInvocation, Op::DemoteToHelperInvocation)) return "a kill or demote";
  if (instruction.is(Op::Load, Op::Store, Op::CopyMemory, Op::ImageRead)) return "a Volatile or Coherent access";
  return "an instruction that may touch any memory";
}

std::size_t MemoryOrder::count(Kind kind, Instruction* root, Interval interval) const {
  const Index& index = indexOf(kind);
  std::size_t total = 0;
  for (const Reach reach : {Reach::Images, Reach::Shared, Reach::Everything}) {
    // Reach::Shared only says that an instruction may synchronize, which is no access by itself.
    const Accesses& group =
        reach == Reach::Shared ? index.bufferBarriers : index.byReach[static_cast<std::size_t>(reach)];
    if (aliasing_.reaches(reach, PointerPath(root))) total += within(group, interval).size();
  }
  const auto overlaps = [&](const Access& access) { return aliasing_.mayShareMemory(rootOf(access.pointer), root); };
  anyGroupFor(index, root, interval, [&](std::span<const Access> group) {
    total += group.size() > kMaxAccessesSearched ? group.size() : std::ranges::count_if(group, overlaps);
    return false;
  });
  return total;
}

bool MemoryOrder::mayWrite(Instruction* root, Interval interval) const {
  return count(Kind::Write, root, interval) > 0 && !aliasing_.isReadOnly(PointerPath(root));
}

std::size_t MemoryOrder::countAccesses(Instruction* root, Interval interval) const {
  return count(Kind::Read, root, interval) + count(Kind::Write, root, interval);
}

MemoryOrder::Interval MemoryOrder::withUnorderedPast(const Instruction* first, Interval interval) const {
  const Block* block = first->block();
  const auto later = std::ranges::partition_point(
      barriers_, [&](const Instruction* barrier) { return timeOf(barrier) < interval.first; });
  const Instruction* barrier = later != barriers_.begin() ? *(later - 1) : nullptr;
  if (barrier && barrier->block() != block) barrier = lastBarrier_[flow_->immediateDominator(block)];
  interval.first = barrier ? timeOf(barrier) + 1 : 0;
  // The later code of a loop runs before the next trip, and only a barrier in that loop stands between the two.
  for (const Block* loop = flow_->enclosingLoop(block); loop && !(barrier && flow_->contains(loop, barrier->block()));
       loop = flow_->enclosingLoop(loop)) {
    interval.last = intervalOf(loop).last;
  }
  return interval;
}

}  // namespace spvopt
