#include "analysis/guards.hpp"

#include <algorithm>

namespace spvopt {
namespace {

constexpr std::uint32_t kMaxBlocks = 512;

}  // namespace

// A backward search finds the blocks that can still reach the target. A guard is one of them with a successor that
// cannot.
std::optional<std::vector<Guard>> findGuards(const ControlFlow& flow, Block* start, Block* target) {
  if (flow.position(target) - flow.position(start) > kMaxBlocks) return std::nullopt;
  InstructionSet leadsOn(start->function()->module());
  std::vector<Block*> found{target};
  leadsOn.insert(target);
  for (std::size_t next = 0; next < found.size(); ++next) {
    const Block* block = found[next];
    if (block == start) continue;
    const bool repeatsTarget = block->isLoopHeader() && flow.contains(block, target);
    for (Block* source : flow.predecessors(block)) {
      if (!flow.isReachable(source) || (repeatsTarget && flow.contains(block, source))) continue;
      if (leadsOn.insert(source)) found.push_back(source);
    }
  }
  std::ranges::sort(found, {}, [&](const Block* block) { return flow.position(block); });
  std::vector<Guard> guards;
  for (const Block* block : found) {
    bool canStray = false;
    for (const Block* successor : block->successors()) canStray |= !leadsOn.contains(successor);
    if (block == target || !canStray) continue;
    Instruction* branch = block->terminator();
    guards.push_back({branch, leadsOn.contains(branch->operand(1)), flow.dominates(block, target)});
  }
  return guards;
}

std::optional<std::vector<Guard>> findExitGuards(const ControlFlow& flow, Block* loop) {
  Block* latch = flow.backEdgeBlock(loop);
  if (!latch || !flow.isReachable(latch)) return std::nullopt;
  std::optional<std::vector<Guard>> guards = findGuards(flow, loop, latch);
  Instruction* backEdge = latch->terminator();
  if (guards && !backEdge->is(Op::Branch)) guards->push_back({backEdge, backEdge->operand(1) == loop, true});
  return guards;
}

bool mergeGuards(const ControlFlow& flow, std::vector<Guard>& guards) {
  std::ranges::sort(guards, {}, [&](const Guard& guard) {
    return std::pair(flow.position(guard.branch->block()), !guard.isCertain);
  });
  const auto conflict = [](const Guard& a, const Guard& b) { return a.branch == b.branch && a.holds != b.holds; };
  if (std::ranges::adjacent_find(guards, conflict) != guards.end()) return false;
  guards.erase(
      std::unique(guards.begin(), guards.end(), [](const Guard& a, const Guard& b) { return a.branch == b.branch; }),
      guards.end());
  return true;
}

}  // namespace spvopt
