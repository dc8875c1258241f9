#pragma once

// HLSL front ends write code that Vulkan refuses, and count on the optimizer to make it legal. This finds such code.

#include "ir/module.hpp"

namespace spvopt {

enum class Illegality : std::uint8_t {
  /// A pointer has another storage class or layout than the one it is made from or passed as.
  MistypedPointer,
  /// See isIllegalCall().
  Call,
  /// A handle is in memory, in an aggregate or in a phi.
  HeldHandle,
  SelectedHandle,
  /// See findVaryingOperand().
  VaryingOperand,
  /// An interpolation function has a value in place of a pointer to an input.
  Interpolant,
  /// A fragment shader may enter its critical section more than once, or not at all.
  Interlock,
  /// See isNestedDescriptor(). This is the only form that is a global.
  NestedDescriptor,
};

struct IllegalForm {
  Illegality kind;
  Instruction* instruction;
};

/// Scans the module once. It finds nothing in a kernel, or in a module with bindless textures.
std::vector<IllegalForm> findIllegalForms(const Module& module);

/// Whether `call` passes or returns what logical addressing forbids, so that it must be inlined.
bool isIllegalCall(const Module& module, const Instruction& call);
/// Returns the position of an operand that must be constant and is not, such as the offset of a sample.
std::optional<std::size_t> findVaryingOperand(const Module& module, const Instruction& instruction);
/// Returns the headers of the loops whose trips decide the operands that findVaryingOperand() finds, or an interpolant.
std::vector<Block*> loopsBehindVaryingOperands(const Function& function);

inline bool isInterpolation(const Instruction& instruction) {
  const Glsl op = instruction.glslOp();
  return op == Glsl::InterpolateAtCentroid || op == Glsl::InterpolateAtSample || op == Glsl::InterpolateAtOffset;
}
constexpr std::size_t kInterpolantPosition = 2;

}  // namespace spvopt
