#pragma once

#include "ir/module.hpp"

namespace spvopt::fold {

class Site;

/// Where one lane of a vector can be had: as a scalar, as a lane of a vector, or both. With neither, it is undefined.
struct Lane {
  Instruction* scalar = nullptr;
  Instruction* vector = nullptr;
  std::uint32_t index = 0;

  bool isUndefined() const { return !scalar && !vector; }
};

/// What a selector of an OpVectorShuffle of `first` and `second` picks.
Lane selectedLane(Instruction* first, Instruction* second, std::uint32_t selector);
/// The operand of an OpCompositeConstruct, OpCompositeInsert or OpVectorShuffle that lane `index` comes from.
Lane sourceOfLane(const Instruction& vector, std::uint32_t index);
/// Whether it is one of those three, and its result and operands all have a known number of lanes.
bool movesLanes(const Instruction& value);

/// The scalar that an OpCompositeConstruct repeats in all lanes of `vector`, or null.
Instruction* repeatedScalar(const Instruction& vector);
/// The same, if a rule at `site` may use it.
Instruction* splatSource(const Site& site, Instruction* vector);

}  // namespace spvopt::fold
