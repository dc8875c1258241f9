#include "spv-run/compare/plan.hpp"

#include <algorithm>
#include <map>

#include "spv-run/compare/setup.hpp"

namespace spvrun {
namespace {

constexpr uint32_t kInstances = 3;
constexpr uint32_t kDistinctDescriptors = 4;
constexpr size_t kRuntimeElements = 4096;
constexpr size_t kMaxRuntimeBytes = 1 << 20;

using SlotsByLocation = std::map<uint32_t, std::vector<Slot>>;

/// The first list, and the slots of the second that overlap none of it.
SlotsByLocation unite(const std::vector<Slot>& first, const std::vector<Slot>& second) {
  SlotsByLocation united;
  for (const std::vector<Slot>* slots : {&first, &second}) {
    for (const Slot& slot : *slots) {
      std::vector<Slot>& known = united[slot.location];
      const auto overlaps = [&](const Slot& other) {
        return slot.component < other.component + other.count && other.component < slot.component + slot.count;
      };
      if (std::none_of(known.begin(), known.end(), overlaps)) known.push_back(slot);
    }
  }
  return united;
}

/// Outputs are kept in 32 bits, whatever the shader computes them in.
ScalarType widened(ScalarType type) { return {type.kind, 32}; }

Bytes filled(const Resource& resource, double value) {
  Bytes bytes(resource.size);
  for (const Field& field : resource.layout.fields) {
    const uint64_t bits = fromNumber(field.type, value);
    for (size_t i = 0; i < field.count(); ++i) storeBits(&bytes[field.offsetOf(i)], field.type, bits);
  }
  return bytes;
}

Resource imageResource(ResourceKind kind, TexelFormat format) {
  Resource resource{.kind = kind, .image = {.format = format}};
  resource.layout = resource.image.layout();
  resource.size = resource.layout.size();
  return resource;
}

class Planner {
 public:
  Planner(const Interface& first, const Interface& second, const CompareOptions& options)
      : first_(first), second_(second), options_(options), plan_{.setup = commonSetup(first, second)} {}

  Plan build() && {
    const std::vector<Resource> bound = std::move(plan_.setup.resources);
    plan_.setup.resources.clear();
    for (const Resource& pointee : first_.pointees) addSeeded(pointee);
    plan_.addressedBuffers = first_.pointees.size();
    for (const Resource& resource : bound) addBound(resource);
    switch (plan_.setup.stage) {
    case Stage::Compute: planDispatch(); break;
    case Stage::Vertex: planVertices(); break;
    case Stage::Fragment: planFragments(); break;
    }
    const Resource counters = counterResource(plan_.setup.resources);
    add(counters, Source::Given, Bytes(counters.size));
    return std::move(plan_);
  }

 private:
  void add(const Resource& resource, Source source, Bytes given = {}) {
    plan_.setup.resources.push_back(resource);
    plan_.sources.push_back(source);
    plan_.given.push_back(std::move(given));
  }

  void addSeeded(Resource resource) {
    if (const size_t stride = resource.layout.runtimeStride()) {
      resource.size += stride * std::clamp<size_t>(kMaxRuntimeBytes / stride, 1, kRuntimeElements);
    }
    // Whole vectors, since drivers may check bounds in such units.
    if (!resource.isImage()) resource.size = (std::max<size_t>(resource.size, 1) + 15) / 16 * 16;
    resource.layout.fitTo(resource.size);
    add(resource, Source::Seeded);
  }

  void addBound(Resource resource) {
    if (resource.kind == ResourceKind::PushConstants && !options_.push.empty()) {
      Bytes given = backWith(resource, options_.push);
      add(resource, Source::Given, std::move(given));
      return;
    }
    const std::vector<const Buffer*> buffers = findBuffers(options_.buffers, resource);
    for (const Buffer* buffer : buffers) {
      Resource element = resource;
      Bytes given = backWith(element, *buffer);
      add(element, Source::Given, std::move(given));
    }
    if (!buffers.empty()) return;
    if (resource.descriptors > 1) plan_.integerBound = std::min(plan_.integerBound, resource.descriptors);
    for (uint32_t i = 0; i < std::min(resource.descriptors, kDistinctDescriptors); ++i, ++resource.location) {
      addSeeded(resource);
    }
  }

  /// Several workgroups along each axis that the shader seems to use, and enough invocations to cover an image.
  void planDispatch() {
    const auto [x, y, z] = first_.workgroupSize;
    const auto& resources = plan_.setup.resources;
    const bool isPlanar = y > 1 || std::any_of(resources.begin(), resources.end(), [](const Resource& resource) {
                            return resource.kind == ResourceKind::StorageImage;
                          });
    const auto groups = [](uint32_t span, uint32_t size) { return std::max(2U, span / std::max(size, 1U)); };
    const Launch planar{groups(kImageWidth, x), groups(kImageHeight, y), z > 1 ? 2U : 1U};
    plan_.launch = options_.groups.value_or(isPlanar ? planar : Launch{groups(256, x), 1, planar[2]});
    plan_.smallLaunch = options_.groups.value_or(Launch{1, 1, 1});
  }

  void addAttribute(uint32_t location, const std::string& name, ScalarType type, Source source) {
    const Layout layout = Layout::packed(type, {kVertices, 4});
    add({.kind = ResourceKind::VertexAttribute,
         .name = name,
         .location = location,
         .layout = layout,
         .size = layout.size(),
         .image = {.format = vectorFormat(type)}},
        source);
  }

  SlotsByLocation addAttributes() {
    SlotsByLocation inputs = unite(first_.inputs, second_.inputs);
    for (const auto& [location, slots] : inputs) addAttribute(location, slots[0].name, slots[0].type, Source::Seeded);
    return inputs;
  }

  void planVertices() {
    addAttributes();
    const SlotsByLocation outputs = unite(first_.outputs, second_.outputs);
    const size_t recordSize = std::max<size_t>(outputs.size(), 1) * 16;
    Resource capture{.kind = ResourceKind::CapturedOutputs,
                     .binding = counterResource(plan_.setup.resources).binding,
                     .size = recordSize * kVertices * kInstances};
    plan_.capture = {.binding = capture.binding, .verticesPerInstance = kVertices};
    for (const auto& [location, slots] : outputs) {
      for (const Slot& slot : slots) {
        const std::string place = location < Slot::kBuiltIns ? "location " + std::to_string(location) + " " : "";
        capture.layout.fields.push_back(
            {"instance[], vertex[], " + place + slot.name + "[]",
             widened(slot.type),
             plan_.capture.locations.size() * 16 + slot.component * 4,
             {{kInstances, recordSize * kVertices}, {kVertices, recordSize}, {slot.count, 4}}});
      }
      plan_.capture.locations.push_back(location);
    }
    add(capture, Source::Given, filled(capture, kUnwritten));
    plan_.setup.drawsPoints = true;
    plan_.launch = {kVertices, kInstances, 1};
    plan_.smallLaunch = {3, 1, 1};
  }

  void addColorTarget(uint32_t location, const std::vector<Slot>& slots) {
    Resource target = imageResource(ResourceKind::ColorTarget, vectorFormat(widened(slots[0].type)));
    target.location = location;
    target.layout.fields.clear();
    for (const Slot& slot : slots) {
      target.layout.fields.push_back({"pixel[][], " + slot.name + "[]",
                                      widened(slot.type),
                                      slot.component * 4,
                                      {{kImageHeight, kImageWidth * 16}, {kImageWidth, 16}, {slot.count, 4}}});
    }
    add(target, Source::Given, filled(target, kUnwritten));
  }

  void planFragments() {
    const SlotsByLocation inputs = addAttributes();
    std::vector<Slot> fed;
    for (const auto& [location, slots] : inputs) fed.insert(fed.end(), slots.begin(), slots.end());
    uint32_t position = 0;
    while (inputs.contains(position)) ++position;
    addAttribute(position, "position", kF32, Source::Positions);
    plan_.setup.feeder = buildFeeder(fed, position, kCellSide);
    plan_.setup.drawsPoints = first_.readsPointCoord || second_.readsPointCoord;
    plan_.launch = {plan_.setup.drawsPoints ? kCells : kVertices, 1, 1};
    plan_.smallLaunch = plan_.launch;

    // The depth buffer shows which fragments were discarded, so it is compared first.
    Resource depth = imageResource(ResourceKind::DepthTarget, depthFormat());
    depth.layout = Layout::packed(kF32, {kImageHeight, kImageWidth});
    depth.layout.fields[0].path = "pixel[][]";
    add(depth, Source::Given, filled(depth, 1));
    for (const auto& [location, slots] : unite(first_.outputs, second_.outputs)) {
      if (location < Slot::kBuiltIns) addColorTarget(location, slots);
    }
  }

  const Interface& first_;
  const Interface& second_;
  const CompareOptions& options_;
  Plan plan_;
};

}  // namespace

Plan makePlan(const Interface& first, const Interface& second, const CompareOptions& options) {
  return Planner(first, second, options).build();
}

}  // namespace spvrun
