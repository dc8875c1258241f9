#include "passes/memory/bound_ranges.hpp"

#include <algorithm>

#include "ir/constants.hpp"

namespace spvopt {
namespace {

/// A query looks at only this many of a buffer's latest reads, which keeps its cost constant.
constexpr std::size_t kMaxReadsSearched = 32;

/// The byte offset of the scalar, vector or matrix that a path leads into.
struct Position {
  std::uint64_t offset = 0;
  /// If an index is not constant, this is false and `offset` is a lower bound.
  bool isExact = true;
  bool reachesEnd = true;
};

/// Returns nullopt for a buffer without an explicit layout, and for an array of buffers.
std::optional<Position> positionOf(const PointerPath& path) {
  const Type* type = path.root()->type()->pointee();
  if (!type->isStruct()) return std::nullopt;
  Position position;
  std::span<Instruction* const> indices = path.indices();
  for (; !indices.empty() && (type->isAggregate() || type->isRuntimeArray()); indices = indices.subspan(1)) {
    const std::optional<std::uint64_t> index = constantIndex(indices[0]);
    const auto member = static_cast<std::uint32_t>(index.value_or(0));
    const Annotation* layout = type->isStruct() ? type->findMemberDecoration(member, Decoration::Offset)
                                                : type->findDecoration(Decoration::ArrayStride);
    if (!layout) return std::nullopt;
    position.offset += std::uint64_t{layout->arguments()[0].word()} * (type->isStruct() ? 1 : member);
    position.isExact &= index == member;
    type = type->member(member);
  }
  const std::optional<std::vector<std::uint32_t>> lanes = constantMembers(type, indices);
  position.reachesEnd = lanes && reachesLastLane(type, *lanes);
  return position;
}

}  // namespace

bool reachesLastLane(const Type* type, std::span<const std::uint32_t> lanes) {
  for (const std::uint32_t lane : lanes) {
    if (lane + 1 != type->memberCount()) return false;
    type = type->member(lane);
  }
  return true;
}

void BoundRanges::addLoad(const PointerPath& path, const Block* block) {
  const std::optional<Position> position = positionOf(path);
  if (!position || (!position->reachesEnd && position->offset == 0)) return;
  // A load that omits the last lane still proves that the bytes before its vector are bound.
  const std::uint64_t offset = position->offset - (position->reachesEnd ? 0 : 1);
  if (!isKnown(path.root(), offset, block)) reads_[path.root()].push_back({block, offset});
}

bool BoundRanges::covers(const PointerPath& path, const Block* block) const {
  const std::optional<Position> position = positionOf(path);
  return position && position->isExact && isKnown(path.root(), position->offset, block);
}

bool BoundRanges::isKnown(const Instruction* buffer, std::uint64_t offset, const Block* block) const {
  const std::vector<Read>* reads = reads_.find(buffer);
  if (!reads) return false;
  const auto end = std::ranges::partition_point(
      *reads, [&](const Read& read) { return flow_.position(read.block) <= flow_.position(block); });
  const std::span<const Read> earlier(reads->begin(), end);
  return std::ranges::any_of(earlier.last(std::min(earlier.size(), kMaxReadsSearched)), [&](const Read& read) {
    return read.offset >= offset && flow_.dominates(read.block, block);
  });
}

}  // namespace spvopt
