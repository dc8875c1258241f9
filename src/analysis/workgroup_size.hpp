#pragma once

#include "ir/module.hpp"

namespace spvopt {

struct WorkgroupSize {
  std::array<std::uint32_t, 3> axes{};
  /// The specialization constant of each axis, or null. `axes` then has its default value.
  std::array<Instruction*, 3> specConstants{};

  std::uint32_t invocations() const { return axes[0] * axes[1] * axes[2]; }
  friend bool operator==(const WorkgroupSize&, const WorkgroupSize&) = default;
};

/// Returns the workgroup size of the entry point `function`. Returns nullopt if it is not an entry point, if
/// specialization can change the size, or if it is declared with several sizes.
std::optional<WorkgroupSize> workgroupSizeOf(const Function& function);
/// The same, but a size from specialization constants is given by their defaults.
std::optional<WorkgroupSize> defaultWorkgroupSizeOf(const Function& function);

/// Whether `constant` is computed from a specialization constant of the workgroup size of `function`.
bool dependsOnWorkgroupSize(const Instruction& constant, const Function& function);

/// Returns the BuiltIn decoration of the variable that `pointer` points into, if it has one.
std::optional<BuiltIn> builtInOf(Instruction* pointer);

}  // namespace spvopt
