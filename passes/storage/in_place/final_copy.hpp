#pragma once

#include "analysis/places.hpp"
#include "analysis/pointer_path.hpp"
#include "analysis/users.hpp"
#include "edit/local_aggregates.hpp"

namespace spvopt {

/// An OpCompositeConstruct that takes the whole value of a local as its operand number `member`.
struct Wrapper {
  const Instruction* construct;
  std::uint32_t member;
};

/// The last use of a local, when that is a copy of all of it to one other place. Before SPIR-V 1.4, front ends copy
/// between layouts member by member, so the copy may consist of many loads and stores.
struct FinalCopy {
  /// The last `loadCount` loads of the local belong to the copy, and have no other users.
  std::size_t loadCount;
  /// All stores stand in the same block as the loads.
  std::vector<Instruction*> stores;
  /// If there are wrappers, this points to the outermost one's destination, which holds more than the local.
  PointerPath target;
  /// The type of the part of the target that receives the local.
  Type* targetType;
  /// If a struct was split into several locals, these constructs rejoin them for one store. The outermost is first.
  std::vector<Wrapper> wrappers;

  std::span<Instruction* const> otherLoads(const LocalAggregate& local) const {
    return std::span(local.loads).first(local.loads.size() - loadCount);
  }
};

std::optional<FinalCopy> findFinalCopy(const LocalAggregate& local, const UserIndex& users);

}  // namespace spvopt
