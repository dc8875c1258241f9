#include "spv-fuzz/trial.hpp"

#include <algorithm>
#include <cstdio>
#include <iterator>

#include "binary/reader.hpp"
#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "driver/optimizer.hpp"
#include "driver/words.hpp"
#include "spv-fuzz/fragile_forms.hpp"
#include "spv-run/run.hpp"

namespace spvopt::fuzz {
namespace {

spvrun::Dispatch dispatchOf(const Program& program) {
  spvrun::Dispatch dispatch;
  dispatch.groups = program.workgroups;
  dispatch.push = spvrun::bytesOf(program.pushConstants);
  for (const auto& [binding, words] : program.buffers)
    dispatch.buffers.push_back(
        {.binding = {0, binding}, .bytes = spvrun::bytesOf(words), .mayBeShort = program.mustStayPortable});
  for (const auto& [binding, elements] : program.descriptorArrays) {
    for (uint32_t i = 0; i < elements.size(); ++i)
      dispatch.buffers.push_back({.binding = {0, binding}, .bytes = spvrun::bytesOf(elements[i]), .element = i});
  }
  for (const auto& [id, value] : program.specConstants) dispatch.specs.push_back({id, std::to_string(value)});
  return dispatch;
}

std::optional<std::string> findWrongResult(const std::vector<spvrun::Buffer>& before,
                                           const std::vector<spvrun::Buffer>& after) {
  for (size_t i = 0; i < before.size(); ++i) {
    const auto wanted = before[i].values<uint32_t>();
    const auto found = after.at(i).values<uint32_t>();
    const auto [want, got] = std::ranges::mismatch(wanted, found);
    if (want == wanted.end()) continue;
    return "wrong result: word " + std::to_string(want - wanted.begin()) + " of buffer " + before[i].binding.text() +
           " is " + std::to_string(*got) + ", and was " + std::to_string(*want);
  }
  return std::nullopt;
}

bool hasWorkgroupVariable(std::span<const uint32_t> words) {
  const std::unique_ptr<Module> module = readModule(words);
  for (const Instruction* global : module->globals()) {
    if (global->is(Op::Variable) && global->type()->storageClass() == StorageClass::Workgroup) return true;
  }
  return false;
}

/// A program may have faults of several kinds, and each gets a line.
void requireNone(const std::vector<std::string>& faults) {
  std::string text;
  for (const std::string& fault : faults) text += (text.empty() ? "" : "\n  and ") + fault;
  if (!faults.empty()) throw Error(text);
}

}  // namespace

std::string_view describe(Stage stage) {
  constexpr std::string_view kTexts[] = {"opening the device", "compiling", "running the original", "optimizing",
                                         "running the optimized module"};
  return kTexts[static_cast<size_t>(stage)];
}

CompileOptions compileOptionsFor(const Program& program, uint64_t seed) {
  constexpr unsigned kVulkanMinors[] = {2, 2, 2, 2, 1, 3, 0};
  constexpr DebugInfo kDebugInfos[] = {DebugInfo::None, DebugInfo::None, DebugInfo::None,  DebugInfo::None,
                                       DebugInfo::None, DebugInfo::None, DebugInfo::Lines, DebugInfo::NonSemantic};
  // The lengths have no common factor, so every pair comes up.
  return {std::max(kVulkanMinors[seed % std::size(kVulkanMinors)], program.leastVulkanMinor),
          kDebugInfos[seed % std::size(kDebugInfos)]};
}

std::vector<std::string> Trials::run(uint64_t seed, Stage& stage) {
  const std::string stem = settings_.stem(seed);

  stage = Stage::Compile;
  const Program program = generate(*settings_.family, seed);
  const CompileOptions options = compileOptionsFor(program, seed);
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

  std::vector<std::string> traits;
  for (const PassTime& time : outcome.times) {
    if (time.changes > 0) traits.push_back("changed by " + std::string(time.pass));
  }
  const bool isTiled = hasWorkgroupVariable(outcome.words) && !hasWorkgroupVariable(original);
  if (isTiled) traits.emplace_back("with a Workgroup tile");

  stage = Stage::RunOptimized;
  std::vector<std::string> faults;
  if (const auto wrong = findWrongResult(before, spvrun::runCompute(device_, outcome.words, dispatch)))
    faults.push_back(*wrong);
  if (program.staysInBounds) {
    const spvrun::Traffic traffic = spvrun::measureTraffic(device_, outcome.words, dispatch);
    if (traffic.outOfBounds > 0) faults.push_back("access out of bounds: " + traffic.outOfBoundsSample);
    if (isTiled) {
      traits.emplace_back(traffic.byClass.contains("Workgroup") ? "with a Workgroup tile that a counted run used"
                                                                : "with a Workgroup tile that a counted run skipped");
    }
  }
  if (program.mustStayPortable) {
    std::ranges::move(spvrun::findExcessAccesses(device_, original, outcome.words, dispatch),
                      std::back_inserter(faults));
    std::ranges::move(findNewFragileForms(original, outcome.words), std::back_inserter(faults));
  }
  requireNone(faults);

  if (!settings_.keepFiles) std::ranges::for_each(paths, [](const std::string& path) { std::remove(path.c_str()); });
  return traits;
}

}  // namespace spvopt::fuzz
