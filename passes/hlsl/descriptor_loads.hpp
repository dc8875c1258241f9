#pragma once

#include "ir/module.hpp"

namespace spvopt::hlsl {

/// The most descriptors that one array or struct may have if each is to get instructions of its own.
constexpr std::uint32_t kMaxSpelledDescriptors = 4096;

/// Replaces each load or copy of an array or struct of descriptors with loads of the handles in it. Returns whether
/// there was any.
bool splitDescriptorLoads(Module& module);

}  // namespace spvopt::hlsl
