#include "analysis/memory_timeline.hpp"

#include <algorithm>

namespace spvopt {
namespace {

constexpr std::ptrdiff_t kLongestSearch = 48;
constexpr int kDeepestNest = 16;

/// A variable that no other variable can alias.
bool standsAlone(const Instruction& root) {
  if (!root.is(Op::Variable)) return false;
  const StorageClass storage = root.type()->storageClass();
  if (storage == StorageClass::Workgroup) return !isWorkgroupBlock(root);
  return isInvocationPrivate(storage) || storage == StorageClass::Input || storage == StorageClass::Output;
}

}  // namespace

MemoryTimeline::MemoryTimeline(const Function& function, const Aliasing& aliasing, Of kind)
    : aliasing_(aliasing),
      isStructured_(function.module().isStructured()),
      flow_(controlFlowOf(function)),
      indices_(function, std::nullopt),
      times_(function.module()),
      blockStarts_(function, kEnd),
      byVariable_(function.module()) {
  Time now = 0;
  for (const Block* block : flow_->layout()) {
    blockStarts_[block] = ++now;
    for (const Instruction* instruction : block->instructions()) {
      const MemoryEffect effect = memoryEffectOf(*instruction);
      ++now;
      if (effect.read || effect.written) times_[instruction] = now;
      const Event event = kind == Of::Reads ? Event{now, effect.reads, effect.isUnbounded, effect.read}
                                            : Event{now, effect.writes, effect.isUnbounded, effect.written};
      if (event.pointer || event.reach != Reach::Nothing) add(event);
    }
  }
}

void MemoryTimeline::add(const Event& event) {
  all_.push_back(event);
  const Instruction* root = event.pointer ? rootOf(event.pointer) : nullptr;
  if (root && standsAlone(*root)) {
    byVariable_[root].push_back(event);
    if (event.reach == Reach::Nothing) return;
  }
  const bool onlyBuffers = event.reach == Reach::Nothing && isBufferClass(root->type()->storageClass());
  (onlyBuffers ? buffers_ : unspecific_).push_back(event);
}

bool MemoryTimeline::mayTouchBetween(const PointerPath& path, const Instruction* from, const Instruction* to) const {
  if (!isStructured_ && from->block() != to->block()) return true;
  return answer({path, times_.get(from), endOfLoopsAround(to, from->block()), true});
}

bool MemoryTimeline::mayTouchAfter(const PointerPath& path, const Instruction* from) const {
  Time start = isStructured_ ? times_.get(from) : 0;
  int depth = 0;
  for (const Block* loop = flow_->loopOf(from->block()); loop && start != 0; loop = flow_->enclosingLoop(loop)) {
    start = ++depth < kDeepestNest ? blockStarts_[loop] : 0;
  }
  return answer({path, start, kEnd, false});
}

MemoryTimeline::Time MemoryTimeline::endOfLoopsAround(const Instruction* to, const Block* outside) const {
  Time end = times_.get(to, kEnd);
  int depth = 0;
  for (const Block* loop = flow_->loopOf(to->block()); loop && !flow_->contains(loop, outside);
       loop = flow_->enclosingLoop(loop)) {
    if (++depth == kDeepestNest) return kEnd;
    end = blockStarts_[loop->merge()];
  }
  return end;
}

bool MemoryTimeline::answer(const Question& question) const {
  const Instruction* root = question.path.root();
  if (standsAlone(*root)) {
    const Events* own = byVariable_.find(root);
    if (own && search(*own, question)) return true;
    return search(unspecific_, question) && aliasing_.escapes(root);
  }
  if (!isBufferClass(question.path.storageClass())) return search(all_, question);
  return search(buffers_, question) || search(unspecific_, question);
}

bool MemoryTimeline::search(const Events& events, const Question& question) const {
  const auto first = std::partition_point(events.begin(), events.end(),
                                          [&](const Event& event) { return event.time <= question.after; });
  if (events.end() - first > kLongestSearch && first[kLongestSearch].time < question.before) return true;
  for (auto event = first; event != events.end() && event->time < question.before; ++event) {
    if (touches(*event, question)) return true;
  }
  return false;
}

bool MemoryTimeline::touches(const Event& event, const Question& question) const {
  if (aliasing_.reaches(event.reach, question.path)) return true;
  if (!event.pointer) return false;
  const PointerPath touched(event.pointer->resolved());
  if (event.isUnbounded) return aliasing_.mayShareMemory(touched.root(), question.path.root());
  return aliasing_.mayAlias(touched, question.path) &&
         !(question.indicesAreFixed && areDisjoint(touched, question.path, indices_));
}

}  // namespace spvopt
