#include "support/execution.hpp"

#include <map>

#include "support/catch.hpp"

namespace spvopt::test {
namespace {

constexpr uint32_t kDefaultBindings = 4;
constexpr size_t kDefaultBytes = size_t{4} << 18;

/// Splits "key=value" at the first sign.
std::pair<std::string, std::string> splitWord(const std::string& word) {
  const size_t equals = word.find('=');
  return {word.substr(0, equals), equals == std::string::npos ? "" : word.substr(equals + 1)};
}

const std::vector<spvrun::Buffer>& defaultBuffers(const std::string& typeName) {
  static std::map<std::string, std::vector<spvrun::Buffer>> cache;
  const auto type = spvrun::parseScalarType(typeName);
  if (!type) throw spvrun::RunError("data=" + typeName + " names no type");
  std::vector<spvrun::Buffer>& buffers = cache[typeName];
  for (auto binding = static_cast<uint32_t>(buffers.size()); binding < kDefaultBindings; ++binding) {
    buffers.push_back(spvrun::randomBuffer({0, binding}, *type, kDefaultBytes / type->size()));
  }
  return buffers;
}

const spvrun::Buffer* findBuffer(const std::vector<spvrun::Buffer>& buffers, spvrun::Binding binding) {
  for (const spvrun::Buffer& buffer : buffers) {
    if (buffer.binding == binding) return &buffer;
  }
  return nullptr;
}

}  // namespace

spvrun::Device& testDevice() {
  // Never destroyed: by the time of static destructors the driver may be gone.
  static auto* device = new spvrun::Device;
  if (!device->usable()) device = new spvrun::Device;
  return *device;
}

RunLine::RunLine(std::string_view text) {
  std::string data = "u32";
  std::optional<double> relative;
  bool hasShortBindings = false;
  for (const std::string& word : splitFlags(text)) {
    const auto [key, value] = splitWord(word);
    if (key == "data") {
      data = value;
    } else if (key == "groups") {
      dispatch.groups = spvrun::parseGroups(value);
      hasGroups = true;
    } else if (key == "push") {
      dispatch.push = spvrun::parsePushConstants(value);
    } else if (key == "spec") {
      dispatch.specs.push_back(spvrun::parseSpecValue(value));
    } else if (key == "buffer") {
      const auto [binding, notation] = splitWord(value);
      dispatch.buffers.push_back(spvrun::parseBuffer(spvrun::parseBinding(binding), notation));
    } else if (key == "entry") {
      dispatch.entryPoint = value;
    } else if (key == "tolerance") {
      relative = std::stod(value);
    } else if (word == "seeded") {
      isSeeded = true;
    } else if (word == "short-bindings") {
      hasShortBindings = true;
    } else if (word == "writes-nothing") {
      mayWriteNothing = true;
    } else {
      throw spvrun::RunError("a run line has no word '" + word + "'");
    }
  }
  tolerance.relative = relative.value_or(isSeeded ? spvrun::kDefaultTolerance.relative : 0);
  for (spvrun::Buffer& buffer : dispatch.buffers) buffer.mayBeShort = hasShortBindings;
  if (isSeeded) return;
  for (const spvrun::Buffer& buffer : defaultBuffers(data)) {
    if (findBuffer(dispatch.buffers, buffer.binding) == nullptr) dispatch.buffers.push_back(buffer);
  }
}

spvrun::Comparison compareRuns(const Words& before, const Words& after, const RunLine& run) {
  const spvrun::Dispatch& given = run.dispatch;
  spvrun::CompareOptions options{
      .tolerance = run.tolerance, .entryPoint = given.entryPoint, .push = given.push, .specs = given.specs};
  if (run.hasGroups) options.groups = given.groups;
  if (run.isSeeded) options.buffers = given.buffers;
  spvrun::Comparison result = run.isSeeded ? spvrun::compareModules(testDevice(), before, after, options)
                                           : spvrun::compareCompute(testDevice(), before, after, given, run.tolerance);
  if (result.verdict == spvrun::Verdict::NothingWritten && run.mayWriteNothing) result.verdict = spvrun::Verdict::Same;
  return result;
}

void requireSameResults(const Words& before, const Words& after, std::string_view run) {
  const spvrun::Comparison result = compareRuns(before, after, RunLine(run));
  const bool isSame = result.verdict == spvrun::Verdict::Same;
  INFO("run: " << run << "\n" << result.detail);
  REQUIRE(isSame);
}

spvrun::Buffer resultOf(const Words& module, std::string_view run, uint32_t binding) {
  const std::vector<spvrun::Buffer> buffers = spvrun::runCompute(testDevice(), module, RunLine(run).dispatch);
  const spvrun::Buffer* buffer = findBuffer(buffers, {0, binding});
  REQUIRE(buffer != nullptr);
  return *buffer;
}

spvrun::Traffic trafficOf(const Words& module, std::string_view run) {
  return spvrun::measureTraffic(testDevice(), module, RunLine(run).dispatch);
}

}  // namespace spvopt::test
