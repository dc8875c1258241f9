#include "spv-run/compare/setup.hpp"

#include "spv-run/error.hpp"

namespace spvrun {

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

Bytes backWith(Resource& resource, Bytes bytes) {
  if (bytes.size() < resource.size || bytes.empty()) {
    throw RunError(resource.description() + ": the block needs " + std::to_string(std::max<size_t>(resource.size, 1)) +
                   " bytes, but got " + std::to_string(bytes.size()));
  }
  if (resource.kind == ResourceKind::PushConstants) bytes.resize((bytes.size() + 3) / 4 * 4);
  resource.size = bytes.size();
  resource.layout.fitTo(resource.size);
  return bytes;
}

const Buffer* findBuffer(const std::vector<Buffer>& buffers, const Resource& resource) {
  const Buffer* found = nullptr;
  for (const Buffer& buffer : buffers) {
    if (resource.kind == ResourceKind::PushConstants || buffer.binding != resource.binding) continue;
    if (found != nullptr) throw RunError("binding " + buffer.binding.text() + " is given twice");
    if (resource.hasDescriptor() && !resource.isBuffer()) throw RunError(resource.description() + " is not a buffer");
    if (buffer.isResult && !resource.isOutput()) throw RunError(resource.description() + " cannot hold a result");
    found = &buffer;
  }
  return found;
}

}  // namespace spvrun
