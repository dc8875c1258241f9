#pragma once

#include <span>
#include <string_view>

namespace spvopt {

enum class FlagValue { None, Required, OptionalNumber };

/// A pass flag of spirv-opt that has no row of its own in the pass table.
struct SpirvOptFlag {
  std::string_view flag;
  /// The flag of our pass that does its work; empty if it is forwarded to SPIRV-Tools.
  std::string_view ours;
  FlagValue value = FlagValue::None;
};

std::span<const SpirvOptFlag> spirvOptFlags();

}  // namespace spvopt
