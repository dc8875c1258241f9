#pragma once

#include <unordered_map>

#include "passes/copy_to_workgroup/plan.hpp"
#include "passes/copy_to_workgroup/workgroup_code.hpp"

namespace spvopt::tiling {

/// Turns the forms of regions back into code.
class Addresses {
 public:
  explicit Addresses(WorkgroupCode& code) : code_(code) {}

  /// Gives a counter to each loop whose iteration `contents` names. Every loop has a preheader.
  void addCounters(const ControlFlow& flow, const TileContents& contents);
  void addCounter(const ControlFlow& flow, Block* header);
  /// Lets `counter` stand for the iteration of the loop that had this header.
  void setIteration(const Instruction* header, Instruction* counter) { iterations_[header] = counter; }
  Instruction* iterationOf(const Instruction* header) const { return iterations_.at(header)->resolved(); }

  /// Where an access finds its element in the tile. It is computed just before the access.
  Instruction* slotOf(const Tile& tile, const TileContents::Member& member);

  /// Emits the inputs of StagedTile's copies. `firstTrip` is that of the tile, if it slides.
  std::vector<Instruction*> copyInputs(Instruction* position, const Tile& tile, Instruction* firstTrip);

 private:
  Instruction* valueOf(Builder& builder, const Symbol& symbol, Instruction* value);

  WorkgroupCode& code_;
  std::unordered_map<const Instruction*, Instruction*> iterations_;
};

}  // namespace spvopt::tiling
