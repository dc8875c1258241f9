#pragma once

#include "spv-run/reflect/interface.hpp"
#include "spv-run/vulkan/rig.hpp"

namespace spvrun {

/// A setup with the bindings and push constants of both interfaces, since an optimizer may drop unused ones.
/// Where both have a resource, the first one's types and names count.
Setup commonSetup(const Interface& first, const Interface& second);

/// Sizes the push constants for the caller's bytes, and returns them padded as the device needs them.
/// Throws RunError if they are too few for the block.
Bytes backWith(Resource& pushConstants, Bytes bytes);
/// The same for a buffer, which may be shorter than its block if it says so.
Bytes backWith(Resource& resource, const Buffer& buffer);

/// The caller's buffers for a resource, by their place in its descriptor array. Throws RunError if two have the same
/// place, or one cannot serve as asked.
std::vector<const Buffer*> findBuffers(const std::vector<Buffer>& buffers, const Resource& resource);

}  // namespace spvrun
