// Compute modules on inputs that the caller describes.

#include <algorithm>
#include <utility>

#include "spv-run/compare/blame.hpp"
#include "spv-run/compare/difference.hpp"
#include "spv-run/compare/excess.hpp"
#include "spv-run/compare/setup.hpp"
#include "spv-run/instrument/instrument.hpp"
#include "spv-run/run.hpp"

namespace spvrun {
namespace {

Interface reflectCompute(Code module, const Dispatch& dispatch) {
  std::vector<EntryPoint> entryPoints = runnableEntryPoints(module, dispatch.entryPoint);
  std::erase_if(entryPoints, [](const EntryPoint& entryPoint) { return entryPoint.stage != Stage::Compute; });
  if (entryPoints.empty()) throw RunError("the module has no compute entry point; other stages can only be compared");
  if (entryPoints.size() > 1) throw RunError("the module has several compute entry points; name one");
  return reflect(module, entryPoints.front(), dispatch.specs);
}

/// The resources and inputs of a dispatch, for the modules with these interfaces.
class Job {
 public:
  Job(const Interface& first, const Interface& second, const Dispatch& dispatch)
      : setup_(commonSetup(first, second)), dispatch_(dispatch) {
    for (const Resource& resource : std::exchange(setup_.resources, {})) addGiven(resource);
    // Following a pointer adds a resource.
    for (size_t i = 0; i < setup_.resources.size(); ++i) followPointers(i, first.pointees);
  }

  const std::vector<Resource>& resources() const { return setup_.resources; }
  const Contents& inputs() const { return inputs_; }

  /// Adds the buffer to which a probe reports, as the last resource, and returns its binding.
  Binding addCounters() {
    const Resource counters = counterResource(resources());
    add(counters, Bytes(counters.size));
    return counters.binding;
  }

  /// Moves the job to a device.
  Rig& install(Device& device) {
    Rig& rig = rig_.emplace(device, setup_);
    for (const auto& [holder, offset, target] : pointers_)
      storeBits(&inputs_[holder][offset], kAddress, rig.addressOf(target));
    return rig;
  }

  Contents run(Code module) { return rig_->run(rig_->compile(module), inputs_, dispatch_.groups); }

 private:
  struct Pointer {
    size_t holder;
    size_t offset;
    size_t target;
  };

  void add(const Resource& resource, Bytes bytes) {
    setup_.resources.push_back(resource);
    inputs_.push_back(std::move(bytes));
  }

  template <class Given>
  void addBacked(Resource resource, const Given& given) {
    Bytes bytes = backWith(resource, given);
    add(resource, std::move(bytes));
  }

  void addGiven(const Resource& resource) {
    if (resource.kind == ResourceKind::PushConstants) return addBacked(resource, dispatch_.push);
    if (!resource.isBuffer() && resource.kind != ResourceKind::AddressedBuffer) {
      throw RunError(resource.description() + " is not a buffer; only a seeded comparison can provide it");
    }
    const std::vector<const Buffer*> buffers = findBuffers(dispatch_.buffers, resource);
    if (buffers.empty()) throw RunError("no buffer was given for " + resource.description());
    for (const Buffer* buffer : buffers) addBacked(resource, *buffer);
  }

  /// The caller cannot know an address, so it writes the binding number of a buffer in its place.
  void followPointers(size_t holder, const std::vector<Resource>& pointees) {
    const Layout layout = setup_.resources[holder].layout;
    for (const Field& field : layout.fields) {
      for (size_t i = 0; field.type == kAddress && field.pointee < pointees.size() && i < field.count(); ++i) {
        if (field.offsetOf(i) + kAddress.size() > inputs_[holder].size()) continue;  // The binding is short.
        const auto number = static_cast<uint32_t>(loadBits(&inputs_[holder][field.offsetOf(i)], kAddress));
        pointers_.push_back({holder, field.offsetOf(i), addressedBuffer({0, number}, pointees[field.pointee])});
      }
    }
  }

  size_t addressedBuffer(Binding binding, const Resource& pointee) {
    std::vector<Resource>& resources = setup_.resources;
    for (size_t i = 0; i < resources.size(); ++i) {
      if (resources[i].kind == ResourceKind::PushConstants || resources[i].binding != binding) continue;
      if (resources[i].kind == ResourceKind::AddressedBuffer) return i;
      throw RunError("a pointer names " + resources[i].description() + ", but needs a buffer of its own");
    }
    Resource added = pointee;
    added.binding = binding;
    added.name = binding.text();
    addGiven(added);
    return resources.size() - 1;
  }

  Setup setup_;
  const Dispatch& dispatch_;
  Contents inputs_;
  std::vector<Pointer> pointers_;
  std::optional<Rig> rig_;
};

/// A job for two modules that is on the device, with counters.
struct PairJob : Job {
  PairJob(Device& device, const Interface& first, Code second, const Dispatch& dispatch)
      : Job(first, reflect(second, first.entryPoint, dispatch.specs), dispatch),
        target{first.entryPoint, dispatch.specs} {
    addCounters();
    install(device);
  }

  Footprint measureFootprint(Side side, Code module) {
    return onBehalfOf(side, [&] {
      const FootprintProbe probe(module, target, resources().back().binding);
      return probe.read(run(probe.code()).back());
    });
  }

  Target target;
};

std::vector<std::string> findExcessIn(PairJob& job, Code first, Code second) {
  const Footprint candidate = job.measureFootprint(Side::Second, second);
  // Most modules ask for nothing that the reference would have to allow, which saves compiling its probe.
  if (findExcess(job.resources(), {}, candidate).empty()) return {};
  return findExcess(job.resources(), job.measureFootprint(Side::First, first), candidate);
}

Comparison compareOrThrow(Device& device, Code first, Code second, const Dispatch& dispatch, Tolerance tolerance) {
  PairJob job(device, reflectCompute(first, dispatch), second, dispatch);
  const Contents expected = onBehalfOf(Side::First, [&] { return job.run(first); });
  const Contents actual = onBehalfOf(Side::Second, [&] { return job.run(second); });

  const OutputComparer comparer(job.resources(), tolerance);
  if (const auto excess = findExcessIn(job, first, second); !excess.empty())
    return {Verdict::Different, excess.front()};
  if (const auto difference = comparer.firstDifference(expected, actual)) return {Verdict::Different, *difference};
  for (size_t i = 0; i < expected.size(); ++i) {
    if (comparer.wasWritten(i, job.inputs(), expected)) return {Verdict::Same};
  }
  return {Verdict::NothingWritten, "no output was written"};
}

}  // namespace

std::vector<Buffer> runCompute(Device& device, Code module, const Dispatch& dispatch) {
  Job job(reflectCompute(module, dispatch), {}, dispatch);
  job.install(device);
  const Contents outputs = job.run(module);
  std::vector<Buffer> buffers = dispatch.buffers;
  for (size_t i = 0; i < outputs.size(); ++i) {
    for (Buffer& buffer : buffers) {
      const Resource& resource = job.resources()[i];
      if (!outputs[i].empty() && buffer.binding == resource.binding && buffer.element == resource.location)
        buffer.bytes = outputs[i];
    }
  }
  return buffers;
}

double timeKernel(Device& device, Code module, const Dispatch& dispatch, unsigned repetitions) {
  Job job(reflectCompute(module, dispatch), {}, dispatch);
  Rig& rig = job.install(device);
  const Program program = rig.compile(module);
  rig.run(program, job.inputs(), dispatch.groups);
  std::vector<double> seconds(std::max(repetitions, 1U));
  for (double& sample : seconds) sample = rig.time(program, job.inputs(), dispatch.groups);
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() / 2];
}

Traffic measureTraffic(Device& device, Code module, const Dispatch& dispatch) {
  const Interface interface = reflectCompute(module, dispatch);
  Job job(interface, {}, dispatch);
  const Binding counters = job.addCounters();
  job.install(device);
  const TrafficProbe probe(module, {interface.entryPoint, dispatch.specs}, counters);
  return probe.read(job.run(probe.code).back());
}

std::vector<std::string> findExcessAccesses(Device& device, Code first, Code second, const Dispatch& dispatch) {
  PairJob job(device, reflectCompute(first, dispatch), second, dispatch);
  return findExcessIn(job, first, second);
}

Comparison compareCompute(Device& device, Code first, Code second, const Dispatch& dispatch, Tolerance tolerance) {
  return compareOrBlame([&](Side other) {
    return compareOrThrow(device, first, other == Side::First ? first : second, dispatch, tolerance);
  });
}

}  // namespace spvrun
