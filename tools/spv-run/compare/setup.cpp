#include "spv-run/compare/setup.hpp"

#include <algorithm>

#include "spv-run/error.hpp"

namespace spvrun {
namespace {

void requireBytes(const Resource& resource, size_t needed, size_t given) {
  needed = std::max<size_t>(needed, 1);
  if (given >= needed) return;
  throw RunError(resource.description() + ": the block needs " + std::to_string(needed) + " bytes, but got " +
                 std::to_string(given));
}

void resize(Resource& resource, size_t size) {
  resource.size = size;
  resource.layout.fitTo(size);
}

}  // namespace

Setup commonSetup(const Interface& first, const Interface& second) {
  Setup setup{.stage = first.entryPoint.stage,
              .entryPoint = first.entryPoint.name,
              .resources = first.resources,
              .specs = first.specialized,
              .spirvExtensions = first.extensions,
              .workgroupSize = first.workgroupSize};
  for (const Resource& resource : second.resources) addResource(setup.resources, resource);
  setup.spirvExtensions.insert(setup.spirvExtensions.end(), second.extensions.begin(), second.extensions.end());
  for (const SpecConstant& spec : second.specialized) {
    bool known = false;
    for (const SpecConstant& other : first.specialized) known |= other.id == spec.id;
    if (!known) setup.specs.push_back(spec);
  }
  return setup;
}

Bytes backWith(Resource& pushConstants, Bytes bytes) {
  requireBytes(pushConstants, pushConstants.size, bytes.size());
  bytes.resize((bytes.size() + 3) / 4 * 4);
  resize(pushConstants, bytes.size());
  return bytes;
}

Bytes backWith(Resource& resource, const Buffer& buffer) {
  // Only a descriptor carries a size, with which the device keeps accesses within a short buffer.
  requireBytes(resource, buffer.mayBeShort && resource.isBuffer() ? 0 : resource.size, buffer.bytes.size());
  resize(resource, buffer.bytes.size());
  resource.location = buffer.element;
  return buffer.bytes;
}

std::vector<const Buffer*> findBuffers(const std::vector<Buffer>& buffers, const Resource& resource) {
  std::vector<const Buffer*> found;
  for (const Buffer& buffer : buffers) {
    if (resource.kind == ResourceKind::PushConstants || buffer.binding != resource.binding) continue;
    const std::string name = "binding " + buffer.binding.text();
    if (buffer.element < found.size()) throw RunError(name + " is given twice");
    if (buffer.element > found.size()) throw RunError(name + " lacks element " + std::to_string(found.size()));
    if (resource.hasDescriptor() && !resource.isBuffer()) throw RunError(resource.description() + " is not a buffer");
    if (buffer.isResult && !resource.isOutput()) throw RunError(resource.description() + " cannot hold a result");
    found.push_back(&buffer);
  }
  return found;
}

}  // namespace spvrun
