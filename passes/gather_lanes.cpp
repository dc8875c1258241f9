// Shuffle formation: a peephole pass that replaces a run of extracts in a construct by one shuffle or transpose.
//
// Folding never adds an instruction, so it cannot trade three extracts for one shuffle: that only pays if nothing else
// uses them. Front ends write mat3(m), vec4(v.xyz, s) and even transposes that way.
//
//   %x = OpCompositeExtract %m 1 0
//   %y = OpCompositeExtract %m 1 1                 %c = OpCompositeExtract %m 1
//   %z = OpCompositeExtract %m 1 2         =>      %r = OpVectorShuffle %c %c 0 1 2
//   %r = OpCompositeConstruct %x %y %z

#include <algorithm>

#include "analysis/lane_wise.hpp"
#include "analysis/users.hpp"
#include "edit/builder.hpp"
#include "edit/fold/fold.hpp"
#include "ir/types.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

std::optional<ExtractedLane> undecoratedLane(const Operand& part) {
  return part.isLiteral() || part.value()->isDecorated() ? std::nullopt : extractedLane(*part.value());
}

/// Returns the longest prefix of `parts` that are lanes of one vector.
std::vector<ExtractedLane> leadingRun(Operands parts) {
  std::vector<ExtractedLane> run;
  for (const Operand& part : parts) {
    const std::optional<ExtractedLane> lane = undecoratedLane(part);
    if (!lane || (!run.empty() && !std::ranges::equal(lane->source, run[0].source))) break;
    run.push_back(*lane);
  }
  return run;
}

bool needsShuffle(std::span<const ExtractedLane> run) {
  return wholeVectorPrefix(run, &ExtractedLane::position) != run.size();
}

Instruction* emitRun(Builder builder, std::span<const ExtractedLane> run) {
  const ExtractedLane& first = run[0];
  Instruction* vector =
      first.isNested() ? builder.emit(Op::CompositeExtract, first.vectorType, first.source) : first.source[0].value();
  if (!needsShuffle(run)) return vector;
  std::vector<Operand> operands{vector, vector};
  for (const ExtractedLane& lane : run) operands.emplace_back(Literal(lane.index));
  Type* type = vectorType(builder.module(), first.vectorType->member(), static_cast<std::uint32_t>(run.size()));
  return builder.emit(Op::VectorShuffle, type, operands);
}

bool formShuffles(Instruction* construct, const UserIndex& index, Folder& folder) {
  constexpr std::uint32_t kMaxLanes = 4;
  const Operands old = construct->operands();
  if (old.size() > kMaxLanes) return false;
  const auto hasNoOtherUser = [&](const Operand& part) {
    const auto users = index.users(part.value());
    return users.size() <= kMaxLanes && std::ranges::count(users, construct) == std::ssize(users);
  };
  std::vector<Operand> parts;
  for (std::size_t i = 0; i < old.size();) {
    const std::vector<ExtractedLane> run = leadingRun(old.subspan(i));
    const Operands extracts = old.subspan(i, run.size());
    int saved = run.size() == old.size() ? 1 : 0;
    for (auto at = extracts.begin(); at != extracts.end(); ++at)
      saved += hasNoOtherUser(*at) && std::find(extracts.begin(), at, *at) == at;
    if (run.size() > 1 && saved > (run[0].isNested() ? 1 : 0) + (needsShuffle(run) ? 1 : 0)) {
      parts.emplace_back(emitRun(Builder(construct), run));
      i += run.size();
    } else {
      parts.push_back(old[i++]);
    }
  }
  if (parts.size() == old.size()) return false;
  construct->block()->function()->module().rewrite(construct, parts.size() > 1 ? construct->op() : Op::CopyObject,
                                                   parts);
  if (Instruction* folded = folder.simplify(construct); folded && folded != construct) construct->replaceWith(folded);
  return true;
}

/// Returns the vectors whose transpose `matrix` spells out lane by lane, or none if a transpose would not be shorter.
std::vector<ExtractedLane> findRows(const Instruction& matrix, const UserIndex& index) {
  std::vector<ExtractedLane> rows;
  const std::uint32_t columns = matrix.operandCount();
  std::uint32_t saved = 0;
  for (std::uint32_t c = 0; c < columns; ++c) {
    const Instruction* column = matrix.operand(c);
    if (!column->is(Op::CompositeConstruct) || column->isDecorated()) return {};
    if (column->operandCount() != matrix.type()->member()->laneCount() || index.users(column).size() != 1) return {};
    for (std::uint32_t r = 0; r < column->operandCount(); ++r) {
      const std::optional<ExtractedLane> lane = undecoratedLane(column->operands()[r]);
      if (!lane || lane->index != c) return {};
      if (c == 0) rows.push_back(*lane);
      if (!std::ranges::equal(lane->source, rows[r].source)) return {};
      saved += index.users(column->operand(r)).size() == 1 ? 1 : 0;
    }
  }
  // A row takes up to an extract and a shuffle.
  return saved + columns > 2 * rows.size() + 1 ? rows : std::vector<ExtractedLane>();
}

/// Slang spells out the transpose of every matrix that it loads.
bool formTranspose(Instruction* matrix, const UserIndex& index) {
  const std::vector<ExtractedLane> rows = findRows(*matrix, index);
  if (rows.empty() || matrix->isDecorated()) return false;
  Builder builder(matrix);
  std::vector<Operand> vectors;
  for (const ExtractedLane& row : rows) {
    std::vector<ExtractedLane> run(matrix->operandCount(), row);
    for (std::uint32_t c = 0; c < run.size(); ++c) run[c].index = c;
    vectors.emplace_back(emitRun(builder, run));
  }
  const Literal count(static_cast<std::uint32_t>(rows.size()));
  Type* type = builder.module().intern(Op::TypeMatrix, nullptr, {vectors[0].value()->type(), count})->asType();
  builder.module().rewrite(matrix, Op::Transpose, {builder.emit(Op::CompositeConstruct, type, vectors)});
  return true;
}

}  // namespace

bool gatherLanes(Function& function, PassContext& /*context*/) {
  std::vector<Instruction*> constructs;
  std::vector<Instruction*> matrices;
  for (const Block* block : function.blocks()) {
    for (Instruction* instruction : block->instructions()) {
      if (!instruction->is(Op::CompositeConstruct)) continue;
      // A driver may sum a product with a transposed matrix in another order.
      if (instruction->type()->isMatrix() && !function.module().hasInvariantOutputs()) matrices.push_back(instruction);
      if (instruction->type()->isVector() && std::ranges::any_of(instruction->operands(), [](const Operand& part) {
            return undecoratedLane(part).has_value();
          })) {
        constructs.push_back(instruction);
      }
    }
  }
  if (constructs.empty()) return false;
  const UserIndex index(function);
  Folder folder(function.module());
  bool changed = false;
  for (Instruction* matrix : matrices) changed |= formTranspose(matrix, index);
  for (Instruction* construct : constructs) changed |= formShuffles(construct, index, folder);
  return changed;
}

}  // namespace spvopt
