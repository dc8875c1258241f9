#include <algorithm>
#include <cinttypes>
#include <cstdio>

#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "driver/files/input_formats.hpp"
#include "driver/validator/spirv_tools.hpp"
#include "spv-run/cli/commands.hpp"
#include "spv-run/worker.hpp"

namespace spvrun::cli {
namespace {

const Buffer* bufferAt(const std::vector<Buffer>& buffers, Binding binding) {
  const auto found =
      std::find_if(buffers.begin(), buffers.end(), [&](const Buffer& buffer) { return buffer.binding == binding; });
  return found == buffers.end() ? nullptr : &*found;
}

void deliver(const std::vector<Buffer>& buffers, const std::vector<SavedBuffer>& saves) {
  for (const Buffer& buffer : buffers) {
    bool isSaved = false;
    for (const SavedBuffer& save : saves) {
      if (save.binding != buffer.binding) continue;
      spvopt::writeFile(save.path, {reinterpret_cast<const char*>(buffer.bytes.data()), buffer.bytes.size()});
      isSaved = true;
    }
    if (buffer.isResult && !isSaved)
      std::printf("%s=%s\n", buffer.binding.text().c_str(), formatBuffer(buffer).c_str());
  }
}

void print(const Traffic& traffic) {
  std::printf("%-22s %14s %14s\n", "storage class", "loads", "stores");
  for (const auto& [name, counts] : traffic.byClass) {
    std::printf("%-22s %14" PRIu64 " %14" PRIu64 "\n", name.c_str(), counts.loads, counts.stores);
  }
  std::printf("out of bounds: %" PRIu64, traffic.outOfBounds);
  std::printf(traffic.outOfBounds > 0 ? " (%s)\n" : "\n", traffic.outOfBoundsSample.c_str());
}

/// Returns whether all accesses were within bounds, as far as that was asked.
bool execute(Code module, const Request& request) {
  Device device(request.device);
  const Dispatch& dispatch = request.dispatch;
  // The probe makes bad indices harmless, which the plain module does not; so it goes first.
  const Traffic traffic = request.traffic ? measureTraffic(device, module, dispatch) : Traffic{};
  if (traffic.outOfBounds > 0) {
    print(traffic);
    return false;
  }
  const bool hasResults = std::any_of(dispatch.buffers.begin(), dispatch.buffers.end(),
                                      [](const Buffer& buffer) { return buffer.isResult; });
  if (hasResults || !request.saves.empty() || !(request.traffic || request.time)) {
    deliver(runCompute(device, module, dispatch), request.saves);
  }
  if (request.traffic) print(traffic);
  if (request.time)
    std::printf("time: %.3f ms on %s\n", timeKernel(device, module, dispatch) * 1e3, device.name().c_str());
  return true;
}

}  // namespace

std::vector<uint32_t> loadModule(const std::string& contents, const Request& request) {
  try {
    const spvopt::ValidatorSettings settings{.relaxations = {spvValidatorOptionsSetScalarBlockLayout}};
    std::vector<uint32_t> words = spvopt::decodeModule(contents, settings.environment);
    if (!request.validate || spvopt::isValid(words, settings)) return words;
    const std::string fault = spvopt::findFault(words, settings).value_or("");
    throw spvopt::Error("not valid: " + fault.substr(0, fault.find('\n')));
  } catch (const spvopt::Error& error) {
    throw RunError(error.what());
  }
}

ExitCode runModule(const Request& request) {
  if (request.paths.size() != 1) throw RunError("give one module to run, or two with --compare");
  for (const SavedBuffer& save : request.saves) {
    if (bufferAt(request.dispatch.buffers, save.binding) == nullptr) {
      throw RunError("--save: no buffer was given for binding " + save.binding.text());
    }
  }
  const std::string contents = spvopt::readFile(request.paths[0]);
  Worker worker(
      [&](const std::string&) {
        const bool withinBounds = execute(loadModule(contents, request), request);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw RunError("cannot write to standard output");
        return std::string(withinBounds ? "" : "out of bounds");
      },
      request.device.timeoutSeconds);
  try {
    return worker.ask("").empty() ? kSuccess : kFound;
  } catch (const RunError& error) {
    throw RunError(request.paths[0] + ": " + error.what());
  }
}

}  // namespace spvrun::cli
