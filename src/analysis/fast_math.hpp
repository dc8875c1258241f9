#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// The liberties that may be taken with a float operation. The values are those of SPIR-V's FP Fast Math Mode.
enum class FastMathFlags : std::uint32_t {
  None = 0,
  NoSignedZeros = 0x4,
  /// NotNaN, NotInf and NSZ together.
  Finite = 0x7,
  Reciprocal = 0x8,
  Reassociate = 0x20000,
  /// AllowContract and AllowTransform together. No rule needs them, but a driver may use them.
  Fuse = 0x50000,
  All = Finite | Reciprocal | Reassociate | Fuse,
};

constexpr FastMathFlags operator|(FastMathFlags a, FastMathFlags b) {
  return FastMathFlags{static_cast<std::uint32_t>(a) | static_cast<std::uint32_t>(b)};
}

/// The floating-point environment of one function: which inexact rewrites Vulkan allows for each of its operations.
class FastMath {
 public:
  /// Allows nothing.
  FastMath() = default;
  explicit FastMath(const Function& function);

  /// If this is false, allows() is false for every operation.
  bool isEnabled() const { return isEnabled_; }
  /// Whether all of `wanted` may be assumed of `operation`, which is false unless its result is made of floats.
  bool allows(const Instruction& operation, FastMathFlags wanted) const;
  /// Returns all that may be assumed of `operation`, or nullopt if it must stay exact.
  std::optional<FastMathFlags> flagsOf(const Instruction& operation) const;

 private:
  struct Width {
    /// An execution mode fixes the rounding, or the fate of subnormals, zeros, infinities or NaNs.
    bool isControlled = false;
    /// These hold for an operation without an FPFastMathMode of its own.
    FastMathFlags defaults = FastMathFlags::None;
  };

  void readExecutionModes(const Function& entryPoint);
  void assumeAnyCaller(const Module& module);

  bool isEnabled_ = false;
  std::array<Width, 3> widths_;  // For 16, 32 and 64 bits.
};

}  // namespace spvopt
