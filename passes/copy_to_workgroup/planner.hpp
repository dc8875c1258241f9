#pragma once

#include "passes/copy_to_workgroup/scope_planner.hpp"

namespace spvopt::tiling {

/// Plans each scope at the outermost depth at which a copy fits and pays, and leaves remarks on those that it passes
/// over. The plans are in the order of the code, none lies within another, and `budget` holds their memory.
/// Throws PassError if the options require a copy that does not fit.
std::vector<ScopePlan> planKernel(Kernel& kernel, Budget& budget, const PromotionEngine& engine, PassContext& context);

/// The instruction whose location stands for the scope in a remark.
const Instruction& subjectOf(const Kernel& kernel, const CopyScope& scope);
/// "the loop at depth 2"
std::string describeScope(const Kernel& kernel, const CopyScope& scope);
std::string describeBuffer(const BufferAccess& access);

}  // namespace spvopt::tiling
