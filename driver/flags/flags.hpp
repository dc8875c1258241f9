// The flags that say how a module is optimized. The command line, the library and the tests all parse them here.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driver/settings.hpp"

namespace spvopt {

/// A flag that changes a setting, wherever it stands among the pass flags.
struct OptionFlag {
  std::string_view flag;
  /// How help shows the value; empty if the flag takes none.
  std::string_view valueName;
  std::string_view description;
  void (*apply)(Settings&, std::string_view value);
};

/// The tables of options: those of the passes, of entry points and stages, and of validation.
std::span<const OptionFlag> passOptionFlags();
std::span<const OptionFlag> entryPointFlags();
std::span<const OptionFlag> validationFlags();

/// The value of a flag as a number. Throws Error if it is none.
uint32_t parseUnsigned(std::string_view value);

/// Applies the flag at the front of `arguments`, whose value follows a "=" or is the next argument. Returns how many
/// arguments it took, which is none if the flag is unknown. Throws Error for a missing or bad value.
size_t applyFlag(std::span<const std::string> arguments, Settings& settings);

/// Returns `settings` with the flags applied. Throws Error, also for an unknown flag.
Settings parseFlags(std::span<const std::string> arguments, Settings settings = {});

/// Returns the defaults for standing in for SPIRV-Tools' optimizer, whose callers have not chosen ours.
Settings aliasSettings();

/// Says that `argument` is unknown, and suggests the nearest of our flags and `otherFlags`.
std::string describeUnknownFlag(std::string_view argument, std::span<const std::string> otherFlags = {});

}  // namespace spvopt
