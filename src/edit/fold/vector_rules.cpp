// Constructs, inserts and shuffles of vectors all just move lanes. One rule serves every chain of them: find where
// each lane comes from, then look for a single instruction that fetches them from there.
//
//   %x = OpCompositeExtract %v 0
//   %y = OpCompositeExtract %v 1           =>    %r = OpCompositeConstruct %v %one
//   %r = OpCompositeConstruct %x %y %one
#include <algorithm>

#include "edit/fold/lanes.hpp"
#include "edit/fold/site.hpp"
#include "ir/constants.hpp"

namespace spvopt::fold {
namespace {

constexpr unsigned kMaxSteps = 16;

using Lanes = std::span<const Lane>;

/// Follows a lane back through at most `steps` vectors.
Lane trace(const Site& site, Lane lane, unsigned steps) {
  for (;; --steps) {
    if (lane.scalar && !lane.vector && site.sees(lane.scalar, Op::CompositeExtract) &&
        lane.scalar->operandCount() == 2 && lane.scalar->operand(0)->type()->isVector()) {
      lane = {lane.scalar, lane.scalar->operand(0), lane.scalar->literal(1)};
    }
    if (lane.vector && lane.vector->isGlobal()) {
      if (Instruction* constant = constantMember(site.module(), lane.vector, lane.index)) lane = {constant};
    }
    if (lane.scalar && lane.scalar->is(Op::Undef)) return {};
    if (steps == 0 || !lane.vector || !movesLanes(*lane.vector) || !site.seesThrough(lane.vector)) return lane;
    const Lane source = sourceOfLane(*lane.vector, lane.index);
    lane = source.vector ? Lane{lane.scalar, source.vector, source.index} : source;
  }
}

/// Whether `lanes` are those of `vector` from its first on, where they are defined.
bool follows(Lanes lanes, const Instruction* vector, std::size_t except = ~std::size_t{0}) {
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (i != except && !lanes[i].isUndefined() && (lanes[i].vector != vector || lanes[i].index != i)) return false;
  }
  return true;
}

/// The operands that a lane-moving instruction should have; none if it cannot do the job.
using Plan = InplaceVector<Operand, Numbers::kCapacity + 2>;

Plan planConstruct(const Site& site, Lanes lanes, bool allowExtracts) {
  Plan parts;
  for (std::size_t i = 0; i < lanes.size();) {
    const Lane& lane = lanes[i];
    const std::size_t run = lane.vector ? lane.vector->type()->laneCount() : 0;
    if (run > 1 && run < lanes.size() && run <= lanes.size() - i && follows(lanes.subspan(i, run), lane.vector)) {
      parts.push_back(lane.vector);
      i += run;
      continue;
    }
    if (lane.vector && (!allowExtracts || !lane.scalar)) return {};
    parts.push_back(lane.scalar ? lane.scalar : undefValue(site.module(), site->type()->member()));
    ++i;
  }
  return parts;
}

/// From up to two vectors, of which one may be made here of the constant lanes.
Plan planShuffle(const Site& site, Lanes lanes) {
  InplaceVector<Instruction*, 2> sources;
  std::optional<Numbers> constants;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (lanes[i].vector) {
      if (std::ranges::find(sources, lanes[i].vector) != sources.end()) continue;
      if (sources.size() == sources.capacity()) return {};
      sources.push_back(lanes[i].vector);
    } else if (lanes[i].scalar) {
      const std::optional<std::uint64_t> bits = constantBits(lanes[i].scalar);
      if (!constants) constants = zerosOf(site->type());
      if (!bits || !constants) return {};
      constants->bits[i] = *bits;
    }
  }
  if (sources.empty() || sources.size() + (constants ? 1 : 0) > 2) return {};
  Plan plan{sources[0], constants ? makeConstant(site.module(), site->type(), *constants) : sources.back()};
  const std::uint32_t second = sources[0]->type()->laneCount();
  for (std::uint32_t i = 0; i < lanes.size(); ++i) {
    const Lane& lane = lanes[i];
    const std::uint32_t fromVector = lane.index + (lane.vector == sources[0] ? 0 : second);
    plan.push_back(Literal(lane.vector ? fromVector : lane.scalar ? second + i : 0));
  }
  return plan;
}

Plan planInsert(const Site& site, Lanes lanes) {
  for (std::uint32_t i = 0; i < lanes.size(); ++i) {
    if (!lanes[i].scalar) continue;
    for (const Lane& lane : lanes) {
      if (lane.vector && lane.vector->type() == site->type() && follows(lanes, lane.vector, i)) {
        return {lanes[i].scalar, lane.vector, Literal(i)};
      }
    }
  }
  return {};
}

/// Nothing if no single instruction will do; null if the instruction is the best one already.
std::optional<Instruction*> gather(const Site& site, Lanes lanes) {
  if (std::ranges::all_of(lanes, &Lane::isUndefined)) return undefValue(site.module(), site->type());
  for (const Lane& lane : lanes) {
    if (lane.vector && lane.vector->type() == site->type() && follows(lanes, lane.vector))
      return site.forward(lane.vector);
  }
  if (const Plan plan = planConstruct(site, lanes, false); !plan.empty())
    return site.become(Op::CompositeConstruct, plan);
  const Plan insert = planInsert(site, lanes);
  // Inserting a constant needs no constant vector; inserting another vector's lane needs an extract.
  if (!insert.empty() && isConstant(insert[0].value())) return site.become(Op::CompositeInsert, insert);
  if (const Plan plan = planShuffle(site, lanes); !plan.empty()) return site.become(Op::VectorShuffle, plan);
  if (!insert.empty()) return site.become(Op::CompositeInsert, insert);
  if (const Plan plan = planConstruct(site, lanes, true); !plan.empty())
    return site.become(Op::CompositeConstruct, plan);
  return std::nullopt;
}

Instruction* foldDynamicIndex(const Site& site) {
  const bool extracts = site->is(Op::VectorExtractDynamic);
  Instruction* vector = site->operand(0);
  if (Instruction* scalar = extracts ? splatSource(site, vector) : nullptr) return site.forward(scalar);
  const std::optional<std::uint64_t> index = constantIndex(site->operand(extracts ? 1 : 2));
  if (!index || *index >= vector->type()->memberCount()) return nullptr;
  const Literal lane(static_cast<std::uint32_t>(*index));
  if (extracts) return site.become(Op::CompositeExtract, {vector, lane});
  return site.become(Op::CompositeInsert, {site->operand(1), vector, lane});
}

}  // namespace

Instruction* foldVector(const Site& site) {
  if (site->is(Op::VectorExtractDynamic, Op::VectorInsertDynamic)) return foldDynamicIndex(site);
  std::array<Lane, Numbers::kCapacity> lanes;
  const std::uint32_t count = site->type()->laneCount();
  if (!movesLanes(*site.instruction()) || count > lanes.size()) return nullptr;
  // A repeated scalar stays visible as one, for the rules that can use it without the vector.
  if (repeatedScalar(*site.instruction())) return nullptr;
  // The lanes' first homes may be too scattered for one instruction where nearer ones are not.
  for (const unsigned steps : {kMaxSteps, 1U, 0U}) {
    for (std::uint32_t i = 0; i < count; ++i) lanes[i] = trace(site, sourceOfLane(*site.instruction(), i), steps);
    if (const std::optional<Instruction*> result = gather(site, Lanes(lanes).first(count))) return *result;
  }
  return nullptr;
}

}  // namespace spvopt::fold
