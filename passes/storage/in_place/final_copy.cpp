#include "passes/storage/in_place/final_copy.hpp"

#include <algorithm>

#include "analysis/memory_effect.hpp"
#include "edit/logical_copy.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

/// Each other member of a wrapper needs a store of its own, so a wrapper must be small.
constexpr std::uint32_t kMaxWrapperMembers = 32;

/// Follows loaded parts of a local forward, through the operations that only repack them, to the stores that take them.
class FinalCopyTracer {
 public:
  FinalCopyTracer(const LocalAggregate& local, const UserIndex& users)
      : local_(local), users_(users), places_(module()), arrivals_(module()) {}

  std::optional<FinalCopy> trace(std::size_t loadCount) {
    for (Instruction* load : std::span(local_.loads).last(loadCount)) {
      const std::optional<Place> place = constantMembers(local_.type(), PointerPath(load->operand(0)).indices());
      if (!place) return std::nullopt;
      reach(load, *place);
    }
    while (!pending_.empty()) {
      const Instruction* value = pending_.back();
      pending_.pop_back();
      for (Instruction* user : users_.users(value)) {
        if (!follow(*value, user)) return std::nullopt;
      }
    }
    if (openConstructs_ > 0 || !target_ || !coverAll(local_.type(), std::move(stored_))) return std::nullopt;
    Type* type = typeAt(target_->root()->type()->pointee(), target_->indices());
    for (const Wrapper& wrapper : wrappers_) type = type->member(wrapper.member);
    if (!matchLogically(type, local_.type())) return std::nullopt;
    return FinalCopy{loadCount, std::move(stores_), *target_, type, std::move(wrappers_)};
  }

 private:
  Module& module() const { return local_.variable->block()->function()->module(); }

  void reach(const Instruction* value, Place place) {
    places_[value] = std::move(place);
    pending_.push_back(value);
  }

  bool follow(const Instruction& value, Instruction* user) {
    if (user->block() != value.block()) return false;
    if (!wrappers_.empty() && users_.users(&value).size() != 1) return false;
    Place place = places_[&value];
    switch (user->op()) {
    case Op::Store: return addStore(user, std::move(place));
    case Op::CompositeConstruct: return place.empty() ? addWrapper(value, user) : addToConstruct(user);
    case Op::CompositeExtract:
      if (!wrappers_.empty()) return false;
      for (std::uint32_t i = 1; i < user->operandCount(); ++i) place.push_back(user->literal(i));
      [[fallthrough]];
    case Op::CopyLogical:
    case Op::CopyObject: reach(user, std::move(place)); return true;
    default: return false;
    }
  }

  bool addWrapper(const Instruction& value, const Instruction* construct) {
    if (!construct->type()->isAggregate() || construct->operandCount() > kMaxWrapperMembers) return false;
    // The wrapper must be the only use of the local's value.
    if (users_.users(&value).size() != 1 || !pending_.empty() || !stores_.empty()) return false;
    std::uint32_t member = 0;
    while (member < construct->operandCount() && construct->operand(member) != &value) ++member;
    wrappers_.insert(wrappers_.begin(), {construct, member});
    reach(construct, {});
    return member < construct->operandCount();
  }

  /// Once the trace has reached all operands of `construct`, they must be the members of one part, in order.
  bool addToConstruct(const Instruction* construct) {
    const std::uint32_t arrived = ++arrivals_[construct];
    if (arrived == 1) ++openConstructs_;
    if (arrived < construct->operandCount()) return true;
    --openConstructs_;
    Place place = places_[construct->operand(0)];
    if (place.empty() || arrived != construct->type()->memberCount()) return false;
    for (std::uint32_t i = 0; i < arrived; ++i) {
      place.back() = i;
      if (places_[construct->operand(i)] != place) return false;
    }
    place.pop_back();
    const Type* type = local_.type();
    for (const std::uint32_t member : place) type = type->member(member);
    reach(construct, std::move(place));
    return type->memberCount() == arrived;
  }

  bool addStore(Instruction* store, Place place) {
    // The store of a wrapper is gone once another of its members has been built in place.
    if (store->isErased() || !isPlainAccess(*store)) return false;
    const PointerPath path(store->operand(0));
    if (!path.isExact() || !path.root()->type()->isPointer() || path.indices().size() < place.size()) return false;
    const auto isMember = [](const Instruction* index, std::uint32_t member) { return constantIndex(index) == member; };
    if (!std::ranges::equal(path.indices().last(place.size()), place, isMember)) return false;
    const PointerPath target = path.prefix(path.indices().size() - place.size());
    if (!target_) target_ = target;
    stores_.push_back(store);
    stored_.push_back(std::move(place));
    return target.root() == target_->root() && std::ranges::equal(target.indices(), target_->indices(), isSameIndex);
  }

  const LocalAggregate& local_;
  const UserIndex& users_;
  InstructionMap<Place> places_;
  InstructionMap<std::uint32_t> arrivals_;
  std::uint32_t openConstructs_ = 0;
  std::vector<const Instruction*> pending_;
  std::optional<PointerPath> target_;
  std::vector<Instruction*> stores_;
  std::vector<Place> stored_;
  std::vector<Wrapper> wrappers_;
};

}  // namespace

std::optional<FinalCopy> findFinalCopy(const LocalAggregate& local, const UserIndex& users) {
  if (auto copy = FinalCopyTracer(local, users).trace(1)) return copy;
  // The members may be loaded one by one. The copy is then the shortest run of final loads that covers the local.
  std::uint64_t scalars = 0;
  std::size_t count = 0;
  for (auto load = local.loads.rbegin(); load != local.loads.rend() && scalars < local.type()->scalarCount(); ++load) {
    if ((*load)->block() != local.loads.back()->block()) return std::nullopt;
    scalars += (*load)->type()->scalarCount();
    ++count;
  }
  return count > 1 ? FinalCopyTracer(local, users).trace(count) : std::nullopt;
}

}  // namespace spvopt
