#include "analysis/loops.hpp"
#include "edit/builder.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"
#include "support/catch.hpp"

namespace spvopt::test {
namespace {

Function& addFunction(Module& module, MemoryModel model) {
  module.add(Section::MemoryModel,
             module.create(Op::MemoryModel, nullptr, {Literal(AddressingModel::Logical), Literal(model)}));
  return *module.allocate(Op::Function, 0, 0)->asFunction();
}

bool isReachedWithout(const Block* entry, const Block* target, const Block* avoided) {
  BlockMap<bool> seen(*entry->function());
  std::vector<const Block*> pending{entry};
  while (!pending.empty()) {
    const Block* block = pending.back();
    pending.pop_back();
    if (block == avoided || std::exchange(seen[block], true)) continue;
    for (const Block* successor : block->successors()) pending.push_back(successor);
  }
  return seen[target];
}

TEST_CASE("dominance agrees with its definition on arbitrary graphs", "[analysis]") {
  constexpr uint32_t kBlocks = 9;
  uint32_t state = 1;
  const auto random = [&] { return (state = state * 1664525 + 1013904223) >> 16; };
  int mismatches = 0;
  for (int graph = 0; graph < 500; ++graph) {
    Module module;
    Function& function = addFunction(module, MemoryModel::OpenCL);
    std::vector<Block*> blocks(kBlocks);
    for (Block*& block : blocks) block = function.addBlock();
    for (Block* block : blocks) {
      Block* first = blocks[1 + random() % (kBlocks - 1)];
      Builder::atEnd(block).branchIf(boolConstant(module, true), first, blocks[1 + random() % (kBlocks - 1)]);
    }
    const ControlFlow flow(function);
    for (const Block* above : blocks) {
      for (const Block* below : blocks) {
        const bool expected = isReachedWithout(blocks[0], below, nullptr) && !isReachedWithout(blocks[0], below, above);
        mismatches += flow.dominates(above, below) != expected ? 1 : 0;
      }
    }
  }
  CHECK(mismatches == 0);
}

bool holds(Op predicate, uint8_t a, uint8_t b) {
  const auto x = static_cast<int8_t>(a);
  const auto y = static_cast<int8_t>(b);
  switch (predicate) {
  case Op::ULessThan: return a < b;
  case Op::ULessThanEqual: return a <= b;
  case Op::UGreaterThan: return a > b;
  case Op::UGreaterThanEqual: return a >= b;
  case Op::SLessThan: return x < y;
  case Op::SLessThanEqual: return x <= y;
  case Op::SGreaterThan: return x > y;
  case Op::SGreaterThanEqual: return x >= y;
  default: return a != b;
  }
}

TEST_CASE("a trip count is the one that running the loop gives", "[analysis]") {
  const Op predicate =
      GENERATE(Op::ULessThan, Op::ULessThanEqual, Op::UGreaterThan, Op::UGreaterThanEqual, Op::SLessThan,
               Op::SLessThanEqual, Op::SGreaterThan, Op::SGreaterThanEqual, Op::INotEqual);
  const bool testsNext = GENERATE(false, true);
  Module module;
  const auto byte = [&](int value) { return scalarConstant(module, intType(module, 8, false), value); };
  constexpr int kEdges[] = {0, 1, 2, 7, 100, 126, 127, 128, 129, 250, 254, 255};
  int known = 0;
  int wrong = 0;
  for (const int start : kEdges) {
    for (const int limit : kEdges) {
      for (const int step : kEdges) {
        const InductionVariable counter{byte(0), byte(start), byte(step), false, nullptr};
        const std::optional<uint64_t> count =
            ExitTest{nullptr, nullptr, counter, testsNext, predicate, byte(limit)}.passCount();
        if (!count) continue;
        uint64_t passes = 0;
        for (int i = start + (testsNext ? step : 0); passes < 999 && holds(predicate, i, limit); i += step) ++passes;
        ++known;
        wrong += passes != *count ? 1 : 0;
      }
    }
  }
  CHECK(known > 300);
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace spvopt::test
