// Renumbering of all ids from 1 without gaps, for drivers that size their tables by the id bound.
//
// The IR refers to values by address, so this pass only sets a flag for the writer. Later passes add no gaps.
//
//   %40 = OpTypeVoid             =>    %1 = OpTypeVoid
//   %7 = OpTypeFunction %40            %2 = OpTypeFunction %1

#include <utility>

#include "passes/passes.hpp"

namespace spvopt {

bool compactIds(Module& module, PassContext& /*context*/) { return !std::exchange(module.header.compactIds, true); }

}  // namespace spvopt
