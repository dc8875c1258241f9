#include "spv-fuzz/trial.hpp"

#include <algorithm>
#include <cstdio>

#include "driver/error.hpp"
#include "driver/files.hpp"
#include "driver/optimizer.hpp"
#include "driver/words.hpp"
#include "spv-run/run.hpp"

namespace spvopt::fuzz {
namespace {

spvrun::Dispatch dispatchOf(const Program& program) {
  spvrun::Dispatch dispatch;
  dispatch.groups = program.workgroups;
  dispatch.push = spvrun::bytesOf(program.pushConstants);
  for (const auto& [binding, words] : program.buffers)
    dispatch.buffers.push_back({{0, binding}, spvrun::bytesOf(words)});
  for (const auto& [id, value] : program.specConstants) dispatch.specs.push_back({id, std::to_string(value)});
  return dispatch;
}

void requireSame(const std::vector<spvrun::Buffer>& before, const std::vector<spvrun::Buffer>& after) {
  for (size_t i = 0; i < before.size(); ++i) {
    const auto wanted = before[i].values<uint32_t>();
    const auto found = after.at(i).values<uint32_t>();
    const auto [want, got] = std::ranges::mismatch(wanted, found);
    if (want == wanted.end()) continue;
    throw Error("wrong result: word " + std::to_string(want - wanted.begin()) + " of buffer " +
                before[i].binding.text() + " is " + std::to_string(*got) + ", and was " + std::to_string(*want));
  }
}

}  // namespace

std::string_view describe(Stage stage) {
  constexpr std::string_view kTexts[] = {"opening the device", "compiling", "running the original", "optimizing",
                                         "running the optimized module"};
  return kTexts[static_cast<size_t>(stage)];
}

CompileOptions compileOptionsFor(uint64_t seed) {
  constexpr unsigned kVulkanMinors[] = {2, 2, 2, 2, 1, 3, 0};
  constexpr DebugInfo kDebugInfos[] = {DebugInfo::None, DebugInfo::None, DebugInfo::None,  DebugInfo::None,
                                       DebugInfo::None, DebugInfo::None, DebugInfo::Lines, DebugInfo::NonSemantic};
  // The lengths have no common factor, so every pair comes up.
  return {kVulkanMinors[seed % std::size(kVulkanMinors)], kDebugInfos[seed % std::size(kDebugInfos)]};
}

std::vector<std::string_view> Trials::run(uint64_t seed, Stage& stage) {
  const std::string stem = settings_.stem(seed);
  const CompileOptions options = compileOptionsFor(seed);

  stage = Stage::Compile;
  const Program program = generate(*settings_.family, seed);
  const bool isGlsl = program.assembleFor.empty();
  const spv_target_env environment = parseEnvironment(isGlsl ? options.environment() : program.assembleFor);
  const std::string paths[] = {stem + (isGlsl ? ".comp" : ".spvasm"), stem + ".spv", stem + ".opt.spv"};
  writeFile(paths[0], program.source);
  const std::vector<uint32_t> original =
      isGlsl ? compileGlsl(paths[0], options) : assemble(program.source, environment);
  writeFile(paths[1], asBytes(original));

  stage = Stage::RunOriginal;
  const spvrun::Dispatch dispatch = dispatchOf(program);
  const std::vector<spvrun::Buffer> before = spvrun::runCompute(device_, original, dispatch);

  stage = Stage::Optimize;
  Settings settings = settings_.optimizer;
  settings.validator.environment = environment;
  settings.hasTargetEnvironment = true;
  settings.timePasses = true;
  const Outcome outcome = optimizeModule(original, settings);
  writeFile(paths[2], asBytes(outcome.words));

  stage = Stage::RunOptimized;
  requireSame(before, spvrun::runCompute(device_, outcome.words, dispatch));
  if (program.staysInBounds) {
    const spvrun::Traffic traffic = spvrun::measureTraffic(device_, outcome.words, dispatch);
    if (traffic.outOfBounds > 0) throw Error("access out of bounds: " + traffic.outOfBoundsSample);
  }

  if (!settings_.keepFiles) std::ranges::for_each(paths, [](const std::string& path) { std::remove(path.c_str()); });
  std::vector<std::string_view> changers;
  for (const PassTime& time : outcome.times) {
    if (time.changes > 0) changers.push_back(time.pass);
  }
  return changers;
}

}  // namespace spvopt::fuzz
