#pragma once

#include "ir/side_table.hpp"

namespace spvopt::vectorize {

/// Two to four scalars, as the lanes of a vector.
using Tuple = InplaceVector<Instruction*, 4>;
/// No lane-wise operation has more than three arguments.
using Arguments = InplaceVector<Tuple, 3>;

/// Isomorphic, independent scalars that one vector instruction can compute, and that instruction's arguments.
struct Pack {
  Tuple results;
  Arguments arguments;
  std::uint32_t segment;
};

/// A scheduling region: pure instructions of one block that no other instruction uses before `end`. They may all move
/// down to there, in any order that puts definitions before uses.
struct Segment {
  std::vector<Instruction*> members;
  Instruction* end = nullptr;
};

struct Plan {
  std::vector<Segment> segments;
  /// No scalar is in two packs, and no packs depend on each other in a cycle.
  std::vector<Pack> packs;
  /// The operands of each OpCompositeConstruct that makes a vector of scalars.
  std::vector<Tuple> constructs;
};

/// Returns every pack that can be found, whether it pays or not.
Plan findPacks(const Function& function);

/// Drops the connected groups of packs that would not make the function smaller.
void dropUnprofitable(const Function& function, Plan& plan);

}  // namespace spvopt::vectorize
