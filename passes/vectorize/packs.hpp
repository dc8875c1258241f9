#pragma once

#include "ir/side_table.hpp"

namespace spvopt::vectorize {

/// Two to four scalars, as the lanes of a vector.
using Tuple = InplaceVector<Instruction*, 4>;
/// No lane-wise operation has more than three.
using Arguments = InplaceVector<Tuple, 3>;

/// Scalars that one vector instruction can compute, and its arguments.
struct Pack {
  Tuple results;
  Arguments arguments;
  std::uint32_t segment;
};

/// Pure instructions of one block, none of which anything else uses before `end`. They may all move down to there, in
/// any order that suits their operands.
struct Segment {
  std::vector<Instruction*> members;
  Instruction* end = nullptr;
};

struct Plan {
  std::vector<Segment> segments;
  /// No scalar is in two. Joining the scalars of each makes no cycle.
  std::vector<Pack> packs;
  /// The vectors that are made of scalars today.
  std::vector<Tuple> constructs;
};

/// Every pack that can be found, whether it pays or not.
Plan findPacks(const Function& function);

/// Drops the connected groups of packs that would not make the function smaller.
void dropUnprofitable(const Function& function, Plan& plan);

}  // namespace spvopt::vectorize
