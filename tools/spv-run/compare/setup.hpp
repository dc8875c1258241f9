#pragma once

#include "spv-run/reflect/interface.hpp"
#include "spv-run/vulkan/rig.hpp"

namespace spvrun {

/// A setup with the bindings and push constants of both interfaces, since an optimizer may drop unused ones.
/// Where both have a resource, the first one's types and names count.
Setup commonSetup(const Interface& first, const Interface& second);

/// Sizes a buffer or the push constants for the caller's bytes, and returns them padded as the device needs them.
/// Throws RunError if they are too few for the block.
Bytes backWith(Resource& resource, Bytes bytes);

/// The caller's buffer for a resource, or null. Throws RunError if there are two, or it cannot serve as asked.
const Buffer* findBuffer(const std::vector<Buffer>& buffers, const Resource& resource);

}  // namespace spvrun
