// Renumbering of all ids from 1 without gaps, for drivers that size their tables by the id bound.
//
// The IR refers to values by address, so the writer does the work, and it holds for the passes that follow too.
//
//   %40 = OpTypeVoid             =>    %1 = OpTypeVoid
//   %7 = OpTypeFunction %40            %2 = OpTypeFunction %1

#include <utility>

#include "passes/passes.hpp"

namespace spvopt {

bool compactIds(Module& module, PassContext& /*context*/) { return !std::exchange(module.header.compactIds, true); }

}  // namespace spvopt
