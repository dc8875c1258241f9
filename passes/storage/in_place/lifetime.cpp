#include "passes/storage/in_place/lifetime.hpp"

#include <algorithm>

#include "passes/storage/counted_loops.hpp"

namespace spvopt {
namespace {

constexpr const char* kAvoidsCopy = "a path that writes it does not reach the copy";

class LifetimeSearch {
 public:
  LifetimeSearch(const LocalAggregate& local, const FinalCopy& copy, const ControlFlow& flow, std::size_t& budget)
      : local_(local),
        flow_(flow),
        budget_(budget),
        firstCopyLoad_(local.loads[local.loads.size() - copy.loadCount]),
        last_(firstCopyLoad_->block()),
        stores_(last_->function()->module()),
        seen_(last_->function()->module()),
        storesLeft_(copy.stores.size()) {
    for (const Instruction* store : copy.stores) stores_.insert(store);
  }

  Lifetime run() && {
    lifetime_.obstacle = search();
    return std::move(lifetime_);
  }

 private:
  const char* search() {
    Block* first = last_;
    for (const auto* accesses : {&local_.loads, &local_.stores}) {
      for (const Instruction* access : *accesses) {
        if (flow_.position(access->block()) > flow_.position(last_)) return kAvoidsCopy;
        while (!flow_.dominates(first, access->block()) && spend()) first = flow_.immediateDominator(first);
      }
    }
    while (flow_.loopOf(first) && !flow_.contains(flow_.loopOf(first), last_)) {
      first = flow_.immediateDominator(flow_.loopOf(first));
    }
    if (flow_.loopOf(first) != flow_.loopOf(last_)) return "it is read again after the copy";
    lifetime_.start = first->firstNonPhi();
    while (!lifetime_.start->isTerminator() && !isOwnAccess(*lifetime_.start) && spend()) {
      lifetime_.start = lifetime_.start->next();
    }
    const char* obstacle = walk();
    if (budget_ == 0) return "it lives too long to check";
    if (obstacle) return obstacle;
    return storesSeen_ == local_.stores.size() ? nullptr : kAvoidsCopy;
  }

  const char* walk() {
    const Block* first = lifetime_.start->block();
    std::vector<Instruction*> pending{lifetime_.start};
    while (!pending.empty()) {
      Instruction* from = pending.back();
      pending.pop_back();
      if (!collect(from)) return "it changes while it is copied";
      const Block* block = from->block();
      if (block == last_) continue;
      if (!block->terminator()->is(Op::Branch, Op::BranchConditional, Op::Switch, Op::Unreachable)) return kAvoidsCopy;
      for (const Block* next : block->successors()) {
        if (flow_.position(next) <= flow_.position(first) || flow_.position(next) > flow_.position(last_))
          return kAvoidsCopy;
        if (seen_.insert(next)) pending.push_back(next->front());
      }
    }
    return nullptr;
  }

  bool collect(Instruction* from) {
    bool isCopying = false;
    for (Instruction* at = from; at && spend(); at = at->next()) {
      isCopying |= at == firstCopyLoad_;
      if (at->is(Op::Store) && isOwnAccess(*at)) {
        if (isCopying) return false;
        ++storesSeen_;
      }
      if (!stores_.contains(at)) {
        lifetime_.code.push_back(at);
      } else if (--storesLeft_ == 0) {
        break;
      }
    }
    return true;
  }

  bool isOwnAccess(const Instruction& instruction) const {
    return instruction.is(Op::Load, Op::Store) && rootOf(instruction.operand(0)) == local_.variable;
  }

  bool spend() { return budget_ > 0 && --budget_ > 0; }

  const LocalAggregate& local_;
  const ControlFlow& flow_;
  std::size_t& budget_;
  const Instruction* firstCopyLoad_;
  Block* last_;
  InstructionSet stores_;
  InstructionSet seen_;
  std::size_t storesLeft_;
  std::size_t storesSeen_ = 0;
  Lifetime lifetime_;
};

/// Returns what a store surely writes over all trips of its nest. An index counts if it is a constant or runs over all
/// of its array.
std::optional<Place> placeWritten(const Instruction& store, const CountedNest& nest, const Type* type,
                                  const ControlFlow& flow, AffineIndices& indices) {
  const PointerPath path(store.operand(0));
  Place place;
  std::vector<Symbol> used;
  for (Instruction* index : path.indices()) {
    const std::optional<IndexForm> form = indices.formOf(index);
    if (!form) return std::nullopt;
    const std::int64_t last = std::int64_t{type->memberCount()} - 1;
    if (const std::optional<std::int64_t> member = form->asConstant()) {
      if (*member < 0 || *member > last) return std::nullopt;
      place.push_back(static_cast<std::uint32_t>(*member));
    } else {
      const Symbol trip = form->symbols()[0];
      const bool runsOverAll = *form == IndexForm(trip) || *form == IndexForm(last) - IndexForm(trip);
      if (!runsOverAll || !nest.covers(trip) || std::ranges::count(used, trip) > 0) return std::nullopt;
      if (indices.loop(trip.value->asBlock()).lastIterationIn(flow, store.block()) != last) return std::nullopt;
      used.push_back(trip);
      place.push_back(kEveryMember);
    }
    type = type->member(place.back());
  }
  return place;
}

}  // namespace

Lifetime findLifetime(const LocalAggregate& local, const FinalCopy& copy, const ControlFlow& flow,
                      std::size_t& budget) {
  return LifetimeSearch(local, copy, flow, budget).run();
}

bool isFilledBeforeReads(const LocalAggregate& local, const Lifetime& lifetime, const ControlFlow& flow,
                         AffineIndices& indices) {
  const Instruction* firstLoad = local.loads[0];
  Block* reading = firstLoad->block();
  for (const Instruction* load : local.loads) {
    while (!flow.dominates(reading, load->block())) reading = flow.immediateDominator(reading);
  }
  const Instruction* firstRead = reading == firstLoad->block() ? firstLoad : reading->terminator();
  InstructionSet earlier(reading->function()->module());
  for (const Instruction* at = firstRead; at && at != lifetime.start->previous(); at = at->previous())
    earlier.insert(at);

  std::vector<Place> places;
  for (const Instruction* store : local.stores) {
    const bool isBeside = earlier.contains(store);
    // The lifetime has no returns in it.
    const CountedNest nest(flow, indices, store->block(),
                           isBeside ? flow.loopOf(reading) : flow.loopOf(lifetime.start->block()), {});
    if (!isBeside && !nest.isCompleteAt(flow, *firstRead)) continue;
    if (std::optional<Place> place = placeWritten(*store, nest, local.type(), flow, indices))
      places.push_back(std::move(*place));
  }
  return coverAll(local.type(), std::move(places));
}

}  // namespace spvopt
