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

/// Backs every resource of the setup with the dispatch's bytes.
Contents bindInputs(Setup& setup, const Dispatch& dispatch) {
  Contents inputs;
  for (Resource& resource : setup.resources) {
    for (const Field& field : resource.layout.fields) {
      if (field.type.kind != ScalarKind::Address) continue;
      throw RunError(resource.description() + " holds a physical pointer, which only a seeded comparison can provide");
    }
    if (resource.kind == ResourceKind::PushConstants) {
      inputs.push_back(backWith(resource, dispatch.push));
    } else if (!resource.isBuffer()) {
      throw RunError(resource.description() + " is not a buffer; only a seeded comparison can provide it");
    } else if (const Buffer* buffer = findBuffer(dispatch.buffers, resource)) {
      inputs.push_back(backWith(resource, buffer->bytes));
    } else {
      throw RunError("no buffer was given for " + resource.description());
    }
  }
  return inputs;
}

/// One module's setup and inputs.
struct Job {
  Job(Code module, const Dispatch& dispatch)
      : interface(reflectCompute(module, dispatch)),
        setup(commonSetup(interface, {})),
        inputs(bindInputs(setup, dispatch)) {}

  Interface interface;
  Setup setup;
  Contents inputs;
};

Comparison compareOrThrow(Device& device, Code first, Code second, const Dispatch& dispatch, Tolerance tolerance) {
  const Interface reference = reflectCompute(first, dispatch);
  Setup setup = commonSetup(reference, reflect(second, reference.entryPoint, dispatch.specs));
  const Contents inputs = bindInputs(setup, dispatch);
  Rig rig(device, setup);
  const Contents expected = rig.run(rig.compile(first), inputs, dispatch.groups);
  const Contents actual = rig.run(rig.compile(second), inputs, dispatch.groups);

  const OutputComparer comparer(setup.resources, tolerance);
  if (const auto difference = comparer.firstDifference(expected, actual)) return {Verdict::Different, *difference};
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (comparer.wasWritten(i, inputs, expected)) return {Verdict::Same};
  }
  return {Verdict::NothingWritten, "no output was written"};
}

}  // namespace

std::vector<Buffer> runCompute(Device& device, Code module, const Dispatch& dispatch) {
  const Job job(module, dispatch);
  Rig rig(device, job.setup);
  const Contents outputs = rig.run(rig.compile(module), job.inputs, dispatch.groups);
  std::vector<Buffer> buffers = dispatch.buffers;
  for (size_t i = 0; i < outputs.size(); ++i) {
    for (Buffer& buffer : buffers) {
      if (!outputs[i].empty() && buffer.binding == job.setup.resources[i].binding) buffer.bytes = outputs[i];
    }
  }
  return buffers;
}

double timeKernel(Device& device, Code module, const Dispatch& dispatch, unsigned repetitions) {
  const Job job(module, dispatch);
  Rig rig(device, job.setup);
  const Program program = rig.compile(module);
  rig.run(program, job.inputs, dispatch.groups);
  std::vector<double> seconds(std::max(repetitions, 1U));
  for (double& sample : seconds) sample = rig.time(program, job.inputs, dispatch.groups);
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() / 2];
}

Traffic measureTraffic(Device& device, Code module, const Dispatch& dispatch) {
  Job job(module, dispatch);
  const Resource counters = counterResource(job.setup.resources);
  job.setup.resources.push_back(counters);
  job.inputs.emplace_back(counters.size);
  const TrafficProbe probe(module, {job.interface.entryPoint, dispatch.specs}, counters.binding);
  Rig rig(device, job.setup);
  return probe.read(rig.run(rig.compile(probe.code), job.inputs, dispatch.groups).back());
}

Comparison compareCompute(Device& device, Code first, Code second, const Dispatch& dispatch, Tolerance tolerance) {
  try {
    return compareOrThrow(device, first, second, dispatch, tolerance);
  } catch (const RunError& error) {
    return {Verdict::CouldNotRun, error.what()};
  }
}

}  // namespace spvrun
