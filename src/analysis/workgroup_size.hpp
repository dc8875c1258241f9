#pragma once

#include "ir/module.hpp"

namespace spvopt {

struct WorkgroupSize {
  std::array<std::uint32_t, 3> axes{};

  std::uint32_t invocations() const { return axes[0] * axes[1] * axes[2]; }
  friend bool operator==(const WorkgroupSize&, const WorkgroupSize&) = default;
};

/// The size with which an entry point runs `function`. Nothing if it is no entry point, if specialization can change
/// the size, or if its entry points disagree.
std::optional<WorkgroupSize> workgroupSizeOf(const Function& function);

/// The built-in variable that `pointer` is or points into.
std::optional<BuiltIn> builtInOf(Instruction* pointer);

}  // namespace spvopt
