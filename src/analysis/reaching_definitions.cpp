// Phis go on the iterated dominance frontier of each slot's writes (Cytron et al., 1991). Fully pruned SSA would need
// liveness, which costs slots times blocks, so three cheaper rules prune instead. A slot with no upward-exposed read
// gets no phis (semi-pruned SSA). If the block of its first write dominates all its events, it gets phis only below
// that block. And only the phis that some read depends on are marked as needed.

#include "analysis/reaching_definitions.hpp"

namespace spvopt {

ReachingDefinitions::ReachingDefinitions(const Function& function)
    : function_(function), flow_(controlFlowOf(function)) {
  constexpr std::size_t kUsualCount = 32;
  slots_.reserve(kUsualCount);
  events_.reserve(kUsualCount);
  writers_.reserve(kUsualCount);
}

ReachingDefinitions::Slot ReachingDefinitions::addSlot() {
  slots_.emplace_back();
  return static_cast<Slot>(slots_.size() - 1);
}

std::uint32_t ReachingDefinitions::note(Slot slot, Block* block, bool isWrite) {
  const auto number = static_cast<std::uint32_t>(slot);
  SlotInfo& info = slots_[number];
  if (!std::exchange(info.hasEvents, true)) {
    if (isWrite) info.scope = block;
  } else if (info.scope && info.scope != block && !flow_->dominates(info.scope, block)) {
    info.scope = nullptr;
  }
  if (info.lastWriter != block) {
    if (isWrite) {
      info.lastWriter = block;
      writers_.emplace_back(number, block);
    } else {
      info.crossesBlocks = true;
    }
  }
  events_.push_back({block, number, isWrite, {}});
  return eventCount() - 1;
}

void ReachingDefinitions::solve() {
  placePhis();
  rename();
  markNeededPhis();
}

Grouped<Block*> ReachingDefinitions::findFrontiers() const {
  Grouped<Block*>::Entries frontiers;
  BlockMap<const Block*> lastJoin(function_);
  for (Block* join : flow_->blocks()) {
    for (const Block* at : flow_->predecessors(join)) {
      if (!flow_->isReachable(at)) continue;
      for (; at != flow_->immediateDominator(join) && lastJoin[at] != join; at = flow_->immediateDominator(at)) {
        lastJoin[at] = join;
        frontiers.emplace_back(at->number(), join);
      }
    }
  }
  return {function_.blockNumberBound(), frontiers};
}

void ReachingDefinitions::placePhis() {
  if (flow_->blocks().size() == 1) return;
  const Grouped<Block*> frontiers = findFrontiers();
  const Grouped<Block*> writers(slots_.size(), writers_);
  BlockMap<std::uint32_t> lastSlotWithPhi(function_, ~0U);
  std::vector<Block*> pending;
  for (std::uint32_t slot = 0; slot < slots_.size(); ++slot) {
    if (!slots_[slot].crossesBlocks) continue;
    const Block* scope = slots_[slot].scope;
    pending.assign(writers[slot].begin(), writers[slot].end());
    while (!pending.empty()) {
      const Block* writer = pending.back();
      pending.pop_back();
      if (writer == scope) continue;
      for (Block* join : frontiers[writer->number()]) {
        if (scope && (join == scope || !flow_->dominates(scope, join))) continue;
        if (std::exchange(lastSlotWithPhi[join], slot) == slot) continue;
        phis_.push_back({Slot{slot}, join, false, static_cast<std::uint32_t>(inputs_.size())});
        inputs_.resize(inputs_.size() + flow_->predecessors(join).size());
        pending.push_back(join);
      }
    }
  }
}

// Renaming walks down the dominator tree once, with one undo log in place of a stack for each slot.
void ReachingDefinitions::rename() {
  struct Edge {
    const Block* target;
    std::uint32_t input;
  };
  struct Undo {
    const Block* block;
    std::uint32_t slot;
    Definition previous;
  };
  Grouped<std::uint32_t>::Entries phiEntries;
  for (std::uint32_t i = 0; i < phis_.size(); ++i) phiEntries.emplace_back(phis_[i].block->number(), i);
  const Grouped<std::uint32_t> phisAt(function_.blockNumberBound(), phiEntries);
  Grouped<Edge>::Entries edgeEntries;
  for (const Block* block : flow_->blocks()) {
    if (phisAt[block->number()].empty()) continue;
    std::uint32_t input = 0;
    for (const Block* source : flow_->predecessors(block))
      edgeEntries.emplace_back(source->number(), Edge{block, input++});
  }
  const Grouped<Edge> edgesFrom(function_.blockNumberBound(), edgeEntries);

  std::vector<Definition> current(slots_.size());
  std::vector<Undo> undo;
  std::uint32_t next = 0;
  for (const Block* block : flow_->dominatorOrder()) {
    for (; !undo.empty() && !flow_->dominates(undo.back().block, block); undo.pop_back()) {
      current[undo.back().slot] = undo.back().previous;
    }
    const auto define = [&](std::uint32_t slot, Definition definition) {
      if (slots_[slot].crossesBlocks) undo.push_back({block, slot, current[slot]});
      current[slot] = definition;
    };
    for (const std::uint32_t phi : phisAt[block->number()]) {
      define(static_cast<std::uint32_t>(phis_[phi].slot), {Definition::Phi, phi});
    }
    for (; next < events_.size() && events_[next].block == block; ++next) {
      Event& event = events_[next];
      if (event.isWrite) {
        define(event.slot, {Definition::Write, next});
      } else {
        event.definition = current[event.slot];
      }
    }
    for (const Edge& edge : edgesFrom[block->number()]) {
      for (const std::uint32_t phi : phisAt[edge.target->number()]) {
        inputs_[phis_[phi].firstInput + edge.input] = current[static_cast<std::uint32_t>(phis_[phi].slot)];
      }
    }
  }
}

void ReachingDefinitions::markNeededPhis() {
  if (phis_.empty()) return;
  std::vector<std::uint32_t> pending;
  const auto need = [&](Definition definition) {
    if (definition.kind != Definition::Phi || std::exchange(phis_[definition.index].isNeeded, true)) return;
    pending.push_back(std::uint32_t{definition.index});
  };
  for (const Event& event : events_) need(event.definition);
  while (!pending.empty()) {
    const std::uint32_t phi = pending.back();
    pending.pop_back();
    for (const Definition input : inputs(phis_[phi])) need(input);
  }
}

}  // namespace spvopt
