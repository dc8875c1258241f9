#pragma once

#include <span>
#include <string_view>

namespace spvopt {

/// An optional number tunes the pass of spirv-opt. Ours have rules of their own, so it is only checked.
enum class FlagValue { None, Required, OptionalNumber };

/// A pass flag of spirv-opt that has no row of its own in the pass table.
struct SpirvOptFlag {
  std::string_view flag;
  /// The flags of our passes that do its work, with a blank between them; empty if it is forwarded to SPIRV-Tools.
  std::string_view ours;
  FlagValue value = FlagValue::None;
};

std::span<const SpirvOptFlag> spirvOptFlags();

}  // namespace spvopt
