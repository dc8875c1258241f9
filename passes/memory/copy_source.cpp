#include "passes/memory/copy_source.hpp"

#include <algorithm>

#include "analysis/memory_effect.hpp"
#include "analysis/pointer_path.hpp"
#include "edit/logical_copy.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

/// The trace of one store visits at most this many values.
constexpr std::size_t kMaxSteps = 1024;

using Members = std::vector<std::uint32_t>;

class SourceTracer {
 public:
  SourceTracer(Module& module, std::optional<std::uint32_t> field) : source{.field = field}, module_(module) {}

  /// Whether `store` copies from the same source as those before it.
  bool trace(const Instruction& store) {
    const PointerPath target(store.operand(0));
    // In a loop, a dynamic index would leave parts of the local with data from earlier iterations.
    if (!std::ranges::all_of(target.indices(), isConstant)) return false;
    pending_.assign(1, {store.operand(1), {}, {target.indices().begin(), target.indices().end()}});
    for (std::size_t step = 0; !pending_.empty(); ++step) {
      Piece piece = std::move(pending_.back());
      pending_.pop_back();
      if (step > kMaxSteps || !stepBack(piece)) return false;
    }
    return true;
  }

  CopySource source;

 private:
  /// The part of `value` at `members` ends up in the local at `place`.
  struct Piece {
    Instruction* value;
    Members members;
    std::vector<Instruction*> place;
  };

  bool stepBack(Piece& piece) {
    if (source.field && piece.place.size() > 1 &&
        areDifferentConstants(piece.place[1], u32Constant(module_, *source.field)))
      return true;
    Instruction* value = piece.value;
    switch (value->op()) {
    case Op::Load: return matchesSource(piece);
    case Op::CompositeExtract:
      for (std::uint32_t i = value->operandCount(); i-- > 1;) {
        piece.members.insert(piece.members.begin(), value->literal(i));
      }
      [[fallthrough]];
    case Op::CopyLogical:
    case Op::CopyObject:
      piece.value = value->operand(0);
      pending_.push_back(std::move(piece));
      return true;
    case Op::CompositeConstruct:
      if (!piece.members.empty() || value->operandCount() != value->type()->memberCount()) return false;
      for (std::uint32_t i = 0; i < value->operandCount(); ++i) {
        pending_.push_back({value->operand(i), {}, piece.place});
        pending_.back().place.push_back(u32Constant(module_, i));
      }
      return true;
    default: return false;
    }
  }

  bool matchesSource(Piece& piece) {
    if (source.field) {
      if (piece.place.size() < 2) return false;
      piece.place.erase(piece.place.begin() + 1);
    }
    const Instruction& load = *piece.value;
    const PointerPath path(load.operand(0));
    if (!isPlainAccess(load) || load.optionalMask(1) != 0 || !path.isInVariable() || !path.isExact()) return false;
    std::vector<Instruction*> indices(path.indices().begin(), path.indices().end());
    for (const std::uint32_t member : piece.members) indices.push_back(u32Constant(module_, member));
    if (indices.size() < piece.place.size()) return false;
    const auto rest = indices.end() - static_cast<std::ptrdiff_t>(piece.place.size());
    if (!std::equal(rest, indices.end(), piece.place.begin(), isSameIndex)) return false;
    indices.erase(rest, indices.end());

    if (!source.root) {
      source.root = path.root();
      source.indices = indices;
    }
    source.loads.push_back(&load);
    source.isNonUniform |= isNonUniform(load);
    return source.root == path.root() && std::ranges::equal(source.indices, indices, isSameIndex);
  }

  Module& module_;
  std::vector<Piece> pending_;
};

}  // namespace

Type* CopySource::type() const { return typeAt(root->type()->pointee(), indices); }

bool CopySource::holds(std::span<Instruction* const> localIndices) const {
  return !field || localIndices.size() < 2 || constantIndex(localIndices[1]) == field;
}

std::vector<Instruction*> CopySource::indicesFor(std::span<Instruction* const> localIndices) const {
  std::vector<Instruction*> all = indices;
  for (std::size_t i = 0; i < localIndices.size(); ++i) {
    if (!field || i != 1) all.push_back(localIndices[i]);
  }
  return all;
}

std::optional<CopySource> findCopySource(const LocalAggregate& local, std::optional<std::uint32_t> field) {
  if (local.stores.empty() || local.loads.empty() || local.initializer()) return {};
  if (local.type()->containsLogicalPointer() || local.type()->containsStorageOnly()) return {};
  SourceTracer tracer(local.variable->block()->function()->module(), field);
  for (const Instruction* store : local.stores) {
    if (store->block() != local.stores[0]->block() || !tracer.trace(*store)) return {};
  }
  const CopySource& source = tracer.source;
  if (!source.root || source.root == local.variable || source.type()->hasVolatileMember()) return {};
  const Type* from = source.type();
  const bool fits = field ? from->isArray() && from->memberCount() >= local.type()->memberCount() &&
                                matchLogically(from->member(), local.type()->member()->member(*field))
                          : matchLogically(from, local.type());
  if (!fits) return {};
  return std::move(tracer.source);
}

}  // namespace spvopt
