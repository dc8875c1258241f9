// The constructs around a copy point are dissolved. What is left of them falls into segments, which are lined up in
// structured order, and a variable says in each invocation which segment it runs next. It is the "still active" flag of
// every exit at once:
//
//   if (id >= n) return;            state = id >= n ? DONE : LOOP;
//   do {                            while (true) {
//     COPY POINT;                     SYNC POINT, which breaks if no invocation has state == LOOP;
//     if (failed()) return;           if (state == LOOP) state = failed() ? DONE : more() ? LOOP : AFTER;
//   } while (more());               }
//   finish();                       if (state == AFTER) finish();
//
// A segment is named by the position of its first block, so one comparison tells whether a state lies within a loop.

#include "passes/copy_to_workgroup/lockstep.hpp"

#include "edit/builder.hpp"
#include "edit/guarded_run.hpp"
#include "edit/strip_mine.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt::tiling {
namespace {

constexpr std::uint32_t kDone = 0xFFFFFFFF;

/// Replaces the phis of `block` with variables, so that it can be entered from anywhere.
void demotePhis(Block* block) {
  Function& function = *block->function();
  Builder inBlock(block->firstNonPhi());
  for (Instruction* phi : block->phis()) {
    Instruction* variable = addLocalVariable(function, phi->type());
    if (phi->hasDecoration(Decoration::RelaxedPrecision)) {
      function.module().decorate(variable, Decoration::RelaxedPrecision);
    }
    for (std::uint32_t i = 0; i < phi->operandCount(); i += 2) {
      Builder(phi->blockOperand(i + 1)->terminator()).store(variable, phi->operand(i));
    }
    phi->replaceWith(inBlock.load(variable));
  }
}

class LockstepBuilder {
 public:
  explicit LockstepBuilder(Function& function)
      : function_(function), module_(function.module()), flow_(controlFlowOf(function)), roles_(function) {}

  Lockstep run(Blocks points) && {
    for (const Block* copyPoint : points) markCopyPoint(copyPoint);
    const std::vector<Blocks> segments = findSegments();
    for (const Blocks segment : segments) demotePhis(segment[0]);

    open_ = function_.entry();
    open_->terminator()->erase();
    state_ = addLocalVariable(function_, u32Type(module_));
    Builder::atEnd(open_).store(state_, codeOf(segments[0][0]));
    for (const Blocks& segment : segments) append(segment, &segment == &segments.back());
    while (!loops_.empty()) closeLoop();
    Builder::atEnd(open_).emit(Op::Return, nullptr, {});
    return std::move(result_);
  }

 private:
  struct Role {
    bool isCopyPoint = false;
    bool isDissolved = false;
    bool startsSegment = false;
    /// The block heads a loop that holds a copy point outside all deeper loops.
    bool hasOwnCopyPoint = false;
  };

  struct OpenLoop {
    Block* header;
    Block* latch;
    Block* exit;
    /// The position of the old merge block.
    std::uint32_t end;
    bool hasExit = false;
  };

  Instruction* codeOf(const Block* block) const { return u32Constant(module_, flow_->position(block)); }

  void markCopyPoint(const Block* copyPoint) {
    roles_[copyPoint].isCopyPoint = roles_[copyPoint].startsSegment = true;
    if (const Block* loop = flow_->enclosingLoop(copyPoint)) roles_[loop].hasOwnCopyPoint = true;
    for (Block* header = flow_->enclosingHeader(copyPoint); header && !std::exchange(roles_[header].isDissolved, true);
         header = flow_->enclosingHeader(header)) {
      markSegmentStarts(header);
    }
  }

  /// Without the header's merge declaration, its branch and its joins would be unstructured.
  void markSegmentStarts(const Block* header) {
    roles_[header->merge()].startsSegment = true;
    if (!header->isLoopHeader() || !header->terminator()->is(Op::Branch)) {
      for (const Block* successor : header->successors()) roles_[successor].startsSegment = true;
    }
    if (!header->isLoopHeader()) return;
    roles_[header].startsSegment = true;
    const Blocks continues = flow_->predecessors(header->continueTarget());
    const bool isPlainEnd =
        continues.size() == 1 && flow_->enclosingHeader(continues[0]) == header && !continues[0]->merge();
    if (!isPlainEnd) roles_[header->continueTarget()].startsSegment = true;
  }

  std::vector<Blocks> findSegments() const {
    const Blocks layout = flow_->layout();
    std::vector<Blocks> segments;
    std::uint32_t start = 1;
    for (std::uint32_t at = 2; at <= layout.size(); ++at) {
      if (at < layout.size() && !startsSegment(layout[at], start)) continue;
      if (flow_->isReachable(layout[start])) segments.push_back(layout.subspan(start, at - start));
      start = at;
    }
    return segments;
  }

  bool startsSegment(const Block* block, std::uint32_t currentStart) const {
    const Blocks sources = flow_->predecessors(block);
    return roles_[block].startsSegment || (!sources.empty() && flow_->position(sources[0]) < currentStart);
  }

  void append(Blocks segment, bool isLast) {
    Block* first = segment[0];
    const std::uint32_t code = flow_->position(first);
    while (!loops_.empty() && loops_.back().end <= code) closeLoop();
    if (roles_[first].isDissolved && first->isLoopHeader()) openLoop(first);
    if (roles_[first].isCopyPoint) addSyncPoint(first);
    for (Block* end : {first, segment.back()}) {
      if (roles_[end].isDissolved) end->clearMerge();
    }
    // No sync point follows the last segment, so its returns can stay.
    const bool keepsReturns = isLast && loops_.empty();
    open_ = guardRun(open_, segment, state_, code, [&](const Block* target) -> std::optional<std::uint32_t> {
      if (target) return flow_->position(target);
      return keepsReturns ? std::nullopt : std::optional(kDone);
    });
  }

  void openLoop(Block* oldHeader) {
    const LocationId location = oldHeader->terminator()->location();
    const OpenLoop loop{function_.addBlock(), function_.addBlock(), function_.addBlock(),
                        flow_->position(oldHeader->merge())};
    Block* preheader = std::exchange(open_, function_.addBlock());
    Builder::atEnd(preheader, location).branch(loop.header);
    Builder::atEnd(loop.header, location).branch(open_);
    Builder::atEnd(loop.latch, location).branch(loop.header);
    loop.header->setMerge(loop.exit, loop.latch);
    result_.iterations[oldHeader] = addTripCounter(loop.header, preheader, loop.latch);
    loops_.push_back(loop);
    if (!roles_[oldHeader].hasOwnCopyPoint) addSyncPoint(nullptr);
  }

  void closeLoop() {
    Builder::atEnd(open_).branch(loops_.back().latch);
    open_ = loops_.back().exit;
    loops_.pop_back();
  }

  void addSyncPoint(const Block* copyPoint) {
    Builder builder = Builder::atEnd(open_, copyPoint ? copyPoint->terminator()->location() : LocationId::None);
    SyncPoint sync{copyPoint};
    Instruction* state = builder.load(state_);
    if (copyPoint) sync.isHere = builder.compare(Op::IEqual, state, codeOf(copyPoint));
    if (!loops_.empty() && !std::exchange(loops_.back().hasExit, true)) {
      sync.isInLoop = builder.compare(Op::ULessThan, state, u32Constant(module_, loops_.back().end));
      sync.loopExit = loops_.back().exit;
    }
    open_ = function_.addBlock();
    sync.position = builder.branch(open_);
    result_.syncPoints.push_back(sync);
  }

  Function& function_;
  Module& module_;
  std::shared_ptr<const ControlFlow> flow_;
  BlockMap<Role> roles_;
  Instruction* state_ = nullptr;
  /// The end of the new code; it has no terminator.
  Block* open_ = nullptr;
  std::vector<OpenLoop> loops_;
  Lockstep result_;
};

}  // namespace

Lockstep runInLockstep(Function& function, Blocks points) { return LockstepBuilder(function).run(points); }

}  // namespace spvopt::tiling
