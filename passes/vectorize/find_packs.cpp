// Finds the packs. The seeds are scalars with the same shape (the same operations on lanes of the same vectors) and the
// operands of vector constructs. From those, packs grow along use-def chains.
#include <algorithm>

#include "analysis/lane_wise.hpp"
#include "edit/fold/numbers.hpp"
#include "ir/commutativity.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"
#include "passes/vectorize/packs.hpp"

namespace spvopt::vectorize {
namespace {

bool isPlainScalar(Type* type) { return type->isScalar() && !type->containsStorageOnly() && fold::isNumeric(type); }

bool isCandidate(const Instruction& instruction) {
  // naga takes these two only on scalars.
  if (instruction.is(Op::LogicalAnd, Op::LogicalOr)) return false;
  if (!isLaneWise(instruction) || instruction.isDecorated() || !isPlainScalar(instruction.type())) return false;
  for (const Instruction* argument : instruction.values(firstArgument(instruction))) {
    if (!isPlainScalar(argument->type())) return false;
  }
  return true;
}

/// Packs pay where their arguments are lanes of vectors already. Most functions do not take two lanes of one vector
/// through the same operation, and are spared the search.
bool repeatsWorkOnLanes(const Function& function) {
  struct LaneUse {
    const Instruction* lane = nullptr;
    Op op = Op::Nop;
  };
  InstructionMap<LaneUse> lastUses(function.module());
  for (const Block* block : function.blocks()) {
    for (const Instruction* user : block->instructions()) {
      if (!user->type()->isScalar() || user->is(Op::CompositeExtract, Op::Load)) continue;
      for (const Instruction* lane : user->values()) {
        if (!lane->is(Op::CompositeExtract)) continue;
        const LaneUse last = std::exchange(lastUses[lane->operand(0)], {lane, user->op()});
        if (last.op == user->op() && last.lane != lane) return true;
      }
    }
  }
  return false;
}

struct Node {
  /// A hash of the expression that ignores which lanes it reads and the values of its constants.
  std::uint64_t shape = 0;
  std::uint32_t segment = 0;
  /// The most candidates on a dependence chain that ends here, within the segment. Scalars of equal depth are
  /// independent, so packs of them cannot form a cycle.
  std::uint32_t depth = 0;
  bool isUnpacked = false;  ///< It is a candidate, and in no pack yet.
};

class PackFinder {
 public:
  explicit PackFinder(const Function& function) : nodes_(function.module()) {
    nodes_.reserve(function.instructionCount());
    plan_.segments.emplace_back();
    for (const Block* block : function.blocks()) {
      for (Instruction* instruction : block->instructions()) visit(instruction);
    }
  }

  Plan run() && {
    packEqualShapes();
    for (Tuple lanes : plan_.constructs) {
      // The last lane is often special, as in a colour or a homogeneous position.
      if (tryPack(lanes)) continue;
      lanes.pop_back();
      if (lanes.size() > 1) tryPack(lanes);
    }
    for (std::size_t i = 0; i < plan_.packs.size(); ++i) {  // NOLINT(modernize-loop-convert): the list grows
      for (const Tuple& argument : Arguments(plan_.packs[i].arguments)) tryPack(argument);
    }
    return std::move(plan_);
  }

 private:
  void visit(Instruction* instruction) {
    const auto segment = static_cast<std::uint32_t>(plan_.segments.size() - 1);
    std::optional<std::uint32_t> operandDepth;
    for (const Instruction* value : instruction->values()) {
      const Node* node = nodes_.find(value);
      if (node && node->segment == segment) operandDepth = std::max(operandDepth.value_or(0), node->depth);
    }
    if (!isSpeculatable(*instruction)) {
      if (plan_.segments.back().members.empty() || (!operandDepth && !instruction->isTerminator())) return;
      plan_.segments.back().end = instruction;
      plan_.segments.emplace_back();
      return;
    }
    const bool candidate = isCandidate(*instruction);
    const std::uint64_t shape = candidate ? shapeOfOperation(*instruction) : shapeOf(instruction);
    nodes_[instruction] = {shape, segment, operandDepth.value_or(0) + (candidate ? 1 : 0), candidate};
    plan_.segments.back().members.push_back(instruction);
    noteConstruct(*instruction);
  }

  void noteConstruct(const Instruction& instruction) {
    if (!instruction.is(Op::CompositeConstruct) || !instruction.type()->isVector()) return;
    if (instruction.operandCount() != instruction.type()->laneCount() || instruction.operandCount() > Tuple::capacity())
      return;
    Tuple lanes;
    for (Instruction* lane : instruction.values()) lanes.push_back(lane);
    if (lanes.size() > 1) plan_.constructs.push_back(lanes);
  }

  std::uint64_t shapeOf(const Instruction* value) const {
    if (const Node* node = nodes_.find(value)) return node->shape;
    if (isConstant(value)) return 0;
    const std::optional<ExtractedLane> lane = extractedLane(*value);
    return lane ? lane->position().vector : mixHash(1, value->index());
  }

  std::uint64_t shapeOfOperation(const Instruction& operation) const {
    std::uint64_t shape =
        mixHash(static_cast<std::uint64_t>(operation.op()) << 32, static_cast<std::uint64_t>(operation.glslOp()));
    if (isCommutative(operation)) return mixHash(shape, shapeOf(operation.operand(0)) + shapeOf(operation.operand(1)));
    for (const Instruction* value : operation.values()) shape = mixHash(shape, shapeOf(value));
    return shape;
  }

  void packEqualShapes() {
    std::vector<std::pair<std::uint64_t, Instruction*>> scalars;
    for (const Segment& segment : plan_.segments) {
      scalars.clear();
      for (Instruction* member : segment.members) {
        if (nodes_[member].isUnpacked) scalars.emplace_back(nodes_[member].shape, member);
      }
      if (scalars.size() < 2) continue;
      std::ranges::stable_sort(scalars, {}, [](const auto& scalar) { return scalar.first; });
      for (std::size_t first = 0, last = 0; first < scalars.size(); first = last) {
        while (last < scalars.size() && scalars[last].first == scalars[first].first) ++last;
        if (last - first < 2 || last - first > Tuple::capacity()) continue;
        Tuple lanes;
        for (std::size_t i = first; i < last; ++i) lanes.push_back(scalars[i].second);
        tryPack(lanes);
      }
    }
  }

  bool canPack(const Instruction* first, const Instruction* other) const {
    const Node* a = nodes_.find(first);
    const Node* b = nodes_.find(other);
    return a && b && b->isUnpacked && a->segment == b->segment && a->depth == b->depth && other->is(first->op()) &&
           other->glslOp() == first->glslOp() && other->type() == first->type() &&
           other->operandCount() == first->operandCount();
  }

  /// Whether the operands of `other` match those of `first` better the other way around.
  bool shouldSwapOperands(const Instruction* first, const Instruction* other) const {
    if (other == first || !isCommutative(*first)) return false;
    const auto similarity = [&](unsigned i, unsigned j) {
      const Instruction* a = first->operand(i);
      const Instruction* b = other->operand(j);
      return (a == b ? 4 : 0) + (shapeOf(a) == shapeOf(b) ? 2 : 0) + (a->is(b->op()) ? 1 : 0);
    };
    return similarity(0, 1) + similarity(1, 0) > similarity(0, 0) + similarity(1, 1);
  }

  bool tryPack(const Tuple& lanes) {
    const Instruction* first = lanes[0];
    for (const Instruction* lane : lanes) {
      if (!canPack(first, lane) || std::ranges::count(lanes, lane) > 1) return false;
    }
    const std::uint32_t skipped = firstArgument(*first);
    Arguments arguments;
    for (std::uint32_t i = skipped; i < first->operandCount(); ++i) arguments.push_back({});
    for (const Instruction* lane : lanes) {
      const bool swapped = shouldSwapOperands(first, lane);
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        arguments[i].push_back(lane->operand(swapped ? 1 - i : skipped + i));
        if (arguments[i].back()->type() != arguments[i][0]->type()) return false;
      }
    }
    for (const Instruction* lane : lanes) nodes_[lane].isUnpacked = false;
    plan_.packs.push_back({lanes, arguments, nodes_[first].segment});
    return true;
  }

  Plan plan_;
  InstructionMap<Node> nodes_;
};

}  // namespace

Plan findPacks(const Function& function) { return repeatsWorkOnLanes(function) ? PackFinder(function).run() : Plan(); }

}  // namespace spvopt::vectorize
