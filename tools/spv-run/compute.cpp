// Compute modules on inputs that the caller describes.

#include <algorithm>

#include "spv-run/compare/difference.hpp"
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
    // Following a pointer adds a resource.
    for (size_t i = 0; i < setup_.resources.size(); ++i) {
      inputs_.push_back(back(setup_.resources[i]));
      followPointers(i, first.pointees);
    }
  }

  const std::vector<Resource>& resources() const { return setup_.resources; }
  const Contents& inputs() const { return inputs_; }

  void addZeroed(const Resource& resource) {
    setup_.resources.push_back(resource);
    inputs_.emplace_back(resource.size);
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

  Bytes back(Resource& resource) const {
    if (resource.kind == ResourceKind::PushConstants) return backWith(resource, dispatch_.push);
    if (!resource.isBuffer() && resource.kind != ResourceKind::AddressedBuffer) {
      throw RunError(resource.description() + " is not a buffer; only a seeded comparison can provide it");
    }
    const Buffer* buffer = findBuffer(dispatch_.buffers, resource);
    if (buffer == nullptr) throw RunError("no buffer was given for " + resource.description());
    return backWith(resource, buffer->bytes);
  }

  /// The caller cannot know an address, so it writes the binding number of a buffer in its place.
  void followPointers(size_t holder, const std::vector<Resource>& pointees) {
    const Layout layout = setup_.resources[holder].layout;
    for (const Field& field : layout.fields) {
      for (size_t i = 0; field.type == kAddress && field.pointee < pointees.size() && i < field.count(); ++i) {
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
    Resource& added = resources.emplace_back(pointee);
    added.binding = binding;
    added.name = binding.text();
    return resources.size() - 1;
  }

  Setup setup_;
  const Dispatch& dispatch_;
  Contents inputs_;
  std::vector<Pointer> pointers_;
  std::optional<Rig> rig_;
};

Comparison compareOrThrow(Device& device, Code first, Code second, const Dispatch& dispatch, Tolerance tolerance) {
  const Interface reference = reflectCompute(first, dispatch);
  Job job(reference, reflect(second, reference.entryPoint, dispatch.specs), dispatch);
  job.install(device);
  const Contents expected = job.run(first);
  const Contents actual = job.run(second);

  const OutputComparer comparer(job.resources(), tolerance);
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
      if (!outputs[i].empty() && buffer.binding == job.resources()[i].binding) buffer.bytes = outputs[i];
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
  const Resource counters = counterResource(job.resources());
  job.addZeroed(counters);
  job.install(device);
  const TrafficProbe probe(module, {interface.entryPoint, dispatch.specs}, counters.binding);
  return probe.read(job.run(probe.code).back());
}

Comparison compareCompute(Device& device, Code first, Code second, const Dispatch& dispatch, Tolerance tolerance) {
  try {
    return compareOrThrow(device, first, second, dispatch, tolerance);
  } catch (const RunError& error) {
    return {Verdict::CouldNotRun, error.what()};
  }
}

}  // namespace spvrun
