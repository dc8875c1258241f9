#pragma once

// A handle is a value that names a resource or a place, and that Vulkan wants to trace to one variable at each use: an
// image, a sampler, an acceleration structure or a logical pointer. HLSL treats such values like any others.

#include "ir/module.hpp"

namespace spvopt {

/// Whether a capability lets the module store and choose logical pointers of this storage class.
bool allowsVariablePointer(const Module& module, StorageClass storage);

/// A variable pointer is no handle.
bool isHandle(const Module& module, const Type& type);
/// Whether `type` is a handle, or a struct or array with one in it.
bool containsHandle(const Module& module, const Type& type);
/// Whether `type` points to Function or Private memory with a handle in it.
bool pointsToHandles(const Module& module, const Type& type);

/// Whether `value` is a handle that is made from the handles among its operands, as a sampled image is.
bool isDerivedHandle(const Instruction& value);

/// Whether `global` is a variable of descriptors that Vulkan cannot bind: an array of arrays, or a struct of handles.
bool isNestedDescriptor(const Instruction& global);

}  // namespace spvopt
