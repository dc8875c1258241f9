#pragma once

#include "analysis/places.hpp"
#include "analysis/pointer_path.hpp"
#include "analysis/users.hpp"
#include "edit/local_aggregates.hpp"

namespace spvopt {

/// A construct of an aggregate that takes a local's value as one of its members.
struct Wrapper {
  const Instruction* construct;
  std::uint32_t member;
};

/// The copy of all of a local to one other place that is its last use. Before SPIR-V 1.4, front ends copy between
/// layouts member by member, so it may be many loads and stores.
struct FinalCopy {
  /// How many of the local's loads, counted from the last, are part of it. They feed nothing else.
  std::size_t loadCount;
  /// All stand in the block of the loads.
  std::vector<Instruction*> stores;
  /// With wrappers, this holds more than the local.
  PointerPath target;
  /// Of the part of the target that takes the local.
  Type* targetType;
  /// Where a struct was split into several locals, the constructs that join them for the one store, outermost first.
  std::vector<Wrapper> wrappers;

  std::span<Instruction* const> otherLoads(const LocalAggregate& local) const {
    return std::span(local.loads).first(local.loads.size() - loadCount);
  }
};

std::optional<FinalCopy> findFinalCopy(const LocalAggregate& local, const UserIndex& users);

}  // namespace spvopt
