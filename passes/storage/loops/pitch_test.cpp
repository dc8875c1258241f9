#include "passes/storage/loops/pitch_test.hpp"

#include <algorithm>

#include "analysis/target.hpp"
#include "edit/versioning.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt {
namespace {

/// This bounds the growth of code, and with it the search.
constexpr std::uint64_t kMaxVersionedLoopSize = 512;
constexpr std::size_t kMaxPitchesToTry = 16;

bool canBeVersioned(const ControlFlow& flow, const Block* header) {
  // A loop marked DontUnroll asks to stay small. Each fallback gets that mark, so that it is not versioned again.
  for (const Block* loop = header; loop; loop = flow.enclosingLoop(loop)) {
    if (hasBit(loop->control(), LoopControl::DontUnroll)) return false;
  }
  if (flow.isInContinueConstruct(header) || flow.loopContinuingAt(header) || !flow.isReachable(header->merge()))
    return false;
  return isSmallAndMayDiverge(flow.construct(header), kMaxVersionedLoopSize);
}

bool isOwnAccess(const MemoryEvent& event) { return !event.isClaimed && event.instruction->is(Op::Load, Op::Store); }

/// Returns each value in the last computed index of a store.
std::vector<RowPitch> findCandidates(const LoopScope& scope) {
  std::vector<RowPitch> pitches;
  for (const MemoryEvent& event : scope.events) {
    if (!isOwnAccess(event) || !event.instruction->is(Op::Store)) continue;
    const PointerPath path(event.instruction->operand(0));
    std::size_t end = path.indices().size();
    while (end > 0 && isConstant(path.indices()[end - 1])) --end;
    if (end <= (isDescriptorArray(*path.root()) ? 1 : 0)) continue;
    for (const Symbol& symbol : scope.indices.formOf(path.indices()[end - 1]).value_or(IndexForm()).symbols()) {
      const RowPitch pitch{path.root(), end - 1, symbol};
      if (symbol.kind != Symbol::Value || std::ranges::count(pitches, pitch) > 0) continue;
      if (pitches.size() == kMaxPitchesToTry) return pitches;
      pitches.push_back(pitch);
    }
  }
  return pitches;
}

/// Returns nullopt unless all accesses to the root lie within a few rows and columns of each other.
std::optional<PitchedBlock> findBlock(const LoopScope& scope, ValueRanges& ranges, const RowPitch& pitch) {
  std::optional<AccessRegion> box;
  for (const MemoryEvent& event : scope.events) {
    if (!isOwnAccess(event) || PointerPath(event.instruction->operand(0)).root() != pitch.root) continue;
    const LoopAddress address(scope, ranges, *event.instruction, pitch);
    if (!address.isBounded || address.path.indices().size() <= pitch.level) return std::nullopt;
    if (address.path.indices()[pitch.level]->type()->width() != 32) return std::nullopt;
    // Another member of the block may have a struct at this level, whose index must stay a constant.
    if (typeAt(pitch.root->type()->pointee(), address.path.indices().first(pitch.level))->isStruct())
      return std::nullopt;
    AccessRegion own;
    AccessRegion::Position unused;
    for (const std::size_t level : {pitch.level, pitch.level + 1}) own.addLevel(address.indices[level], 1, unused);
    if (!box) box = own;
    const std::optional<AccessRegion::Coordinates> shift = box->locate(own, AccessRegion::Rounding::Down);
    if (!shift) return std::nullopt;
    box->include(own, *shift);
  }
  if (!box || box->dimensions[0].extent() < 2 || box->elementCount() > target::kRegisterBudget) return std::nullopt;
  return PitchedBlock{pitch, static_cast<std::uint32_t>(box->dimensions[0].extent()),
                      static_cast<std::uint32_t>(box->dimensions[1].extent())};
}

}  // namespace

std::optional<PitchTest> findPitchTest(const LoopScope& scope, ValueRanges& ranges) {
  if (!canBeVersioned(scope.flow, scope.edges.header)) return std::nullopt;
  for (const RowPitch& pitch : findCandidates(scope)) {
    Instruction* symbol = pitch.symbol.value;
    std::optional<Rematerialization> value = Rematerialization::find({&symbol, 1}, scope.invariants());
    const Certainty certainty =
        scope.contains(*symbol) ? scope.certaintyOf(scope.countedNestOf(symbol->block()).anchor()) : Certainty{0, true};
    if (!value || !certainty.isSure) continue;
    if (const std::optional<PitchedBlock> block = findBlock(scope, ranges, pitch))
      return PitchTest{*block, std::move(*value), certainty.tests};
  }
  return std::nullopt;
}

void versionOnPitch(const ControlFlow& flow, const LoopEdges& loop, const LoopBoundary& boundary, const PitchTest& test,
                    std::vector<Redefinition>& redefinitions) {
  Module& module = loop.header->function()->module();
  // Between these bounds, `row * pitch + column` is below 2^32, and so differs for all elements.
  const std::uint32_t least = test.block.columns;
  const auto greatest = static_cast<std::uint32_t>(((std::uint64_t{1} << 32) - least) / (test.block.rows - 1));
  Instruction* holds =
      EntryConditions(loop.entryTests, boundary.entry).andThen(test.entryTests, [&](Instruction* position) {
        Builder builder(position);
        Instruction* pitch = test.block.pitch.valueAs(builder, test.value.emit(position)[0], u32Type(module));
        Instruction* excess = builder.binary(Op::ISub, pitch, u32Constant(module, least));
        return builder.compare(Op::ULessThanEqual, excess, u32Constant(module, greatest - least));
      });
  versionLoop(flow, loop.header, boundary, holds, redefinitions);
  module.rewrite(boundary.entry->blockOperand(2), Op::Label, {Literal(LoopControl::DontUnroll)});
}

}  // namespace spvopt
