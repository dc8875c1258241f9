#include "passes/stages/next_stage.hpp"

#include <algorithm>

#include "edit/pass_error.hpp"
#include "passes/stages/varying_accesses.hpp"

namespace spvopt {
namespace {

void lowerTo(std::optional<std::uint32_t>& least, std::optional<std::uint32_t> location) {
  if (location) least = std::min(least.value_or(*location), *location);
}

/// Vulkan's rules go by type and width. Its validation layers take integers of either signedness as one type.
std::string describeScalar(const VaryingScalar& scalar) {
  const char* rate = scalar.slot.isPatch ? "per-patch " : scalar.isPerPrimitive ? "per-primitive " : "";
  return "a " + (rate + std::to_string(scalar.width)) + (scalar.isFloat ? "-bit float" : "-bit integer");
}

class OutputTable {
 public:
  explicit OutputTable(const Instruction& entryPoint) {
    for (const Varying& output : varyingsOf(entryPoint, StorageClass::Output)) add(output);
    for (const Varying& input : varyingsOf(entryPoint, StorageClass::Input)) {
      if (passesThrough(*input.variable)) add(input);
    }
  }

  /// Describes the first input that has no matching output.
  std::optional<std::string> findMismatch(const StageInputs& consumer) const {
    for (const StageInputs::Scalar& input : consumer.scalars) {
      const auto [location, component, isPatch] = input.slot;
      auto output = scalars_.find(input.slot);
      if (output == scalars_.end() && unknownFrom_ && location >= *unknownFrom_) continue;
      if (output == scalars_.end()) output = scalars_.find({location, component, !isPatch});
      const bool exists = output != scalars_.end();
      if (exists && describeScalar(output->second) == describeScalar(input)) continue;
      return "at location " + std::to_string(location) + ", component " + std::to_string(component) + ", the input " +
             (input.name.empty() ? "" : "'" + input.name + "' ") + "of " + consumer.entryPoint.text() + " has " +
             describeScalar(input) + ", but " +
             (exists ? "the output has " + describeScalar(output->second) : "no output starts there");
    }
    return std::nullopt;
  }

 private:
  void add(const Varying& output) {
    for (const VaryingScalar& scalar : output.scalars) scalars_.emplace(scalar.slot, scalar);
    lowerTo(unknownFrom_, output.unknownFrom);
  }

  std::map<VaryingSlot, VaryingScalar> scalars_;
  std::optional<std::uint32_t> unknownFrom_;
};

}  // namespace

NextStage::NextStage(const Module& module) {
  const VaryingAccesses accesses(module, StorageClass::Input);
  for (const Instruction* entryPoint : module.entryPoints()) {
    StageInputs& consumer = consumers.emplace_back(StageInputs{idOfEntryPoint(*entryPoint)});
    for (const Varying& input : varyingsOf(*entryPoint, StorageClass::Input)) {
      for (std::size_t i = 0; i < input.scalars.size(); ++i) {
        consumer.scalars.push_back({input.scalars[i], accesses.isRead(input, i), input.variable->name()});
      }
      lowerTo(consumer.unknownFrom, input.unknownFrom);
    }
  }
}

std::set<ExecutionModel> stagesFeeding(const NextStage& next, std::span<const EntryPointId> entryPoints) {
  std::set<ExecutionModel> own;
  std::set<ExecutionModel> following;
  std::vector<EntryPointId> consumers;
  for (const EntryPointId& entryPoint : entryPoints) own.insert(entryPoint.stage);
  for (const StageInputs& consumer : next.consumers) {
    following.insert(consumer.entryPoint.stage);
    consumers.push_back(consumer.entryPoint);
  }
  // The two tessellation stages come only together, so a vertex shader may be meant for a module's evaluation shader.
  std::set<ExecutionModel> pipeline = own;
  if (own.contains(ExecutionModel::TessellationEvaluation)) pipeline.insert(ExecutionModel::TessellationControl);
  std::set<ExecutionModel> feeding;
  for (const ExecutionModel producer : own) {
    const auto follows = [&](ExecutionModel stage) { return canFollow(stage, producer); };
    const auto intervenes = [&](ExecutionModel stage) {
      return follows(stage) && stage != ExecutionModel::Fragment && !following.contains(stage);
    };
    if (std::ranges::any_of(following, follows) && std::ranges::none_of(pipeline, intervenes)) feeding.insert(producer);
  }
  if (!feeding.empty()) return feeding;
  throw PassError("the next stage (" + describeEntryPoints(consumers) + ") cannot follow this module (" +
                  describeEntryPoints(entryPoints) + ") in a pipeline");
}

void requireMatch(const NextStage& next, const Instruction& entryPoint) {
  const EntryPointId producer = idOfEntryPoint(entryPoint);
  const OutputTable table(entryPoint);
  std::string mismatches;
  for (const StageInputs& consumer : next.consumers) {
    if (!canFollow(consumer.entryPoint.stage, producer.stage)) continue;
    const std::optional<std::string> mismatch = table.findMismatch(consumer);
    if (!mismatch) return;
    mismatches.append(mismatches.empty() ? "" : "\nnote: and ").append(*mismatch);
  }
  throw PassError(producer.text() + " does not match the next stage: " + mismatches);
}

OutputDemand::OutputDemand(const NextStage& next, ExecutionModel producer) {
  for (const StageInputs& consumer : next.consumers) {
    if (!canFollow(consumer.entryPoint.stage, producer)) continue;
    for (const StageInputs::Scalar& input : consumer.scalars) isRead_[input.slot] |= input.isRead;
    lowerTo(unknownFrom_, consumer.unknownFrom);
  }
}

bool OutputDemand::isRead(const VaryingScalar& output) const {
  const auto input = isRead_.find(output.slot);
  return output.isCaptured || isUnknown(output) || (input != isRead_.end() && input->second);
}

}  // namespace spvopt
