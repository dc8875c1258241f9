#pragma once

#include <map>
#include <set>

#include "analysis/entry_points.hpp"
#include "analysis/varyings.hpp"

namespace spvopt {

/// The inputs of one entry point. They refer to no module, so threads may share them.
struct StageInputs {
  struct Scalar : VaryingScalar {
    bool isRead = false;
    /// The name of its variable, which may be empty.
    std::string name;
  };

  EntryPointId entryPoint;
  std::vector<Scalar> scalars;
  /// Any location from this one on may be read as well.
  std::optional<std::uint32_t> unknownFrom;
};

/// The entry points that may receive the outputs of the module that is optimized.
struct NextStage {
  /// The simpler the code of `module` is, the fewer of its inputs count as read.
  explicit NextStage(const Module& module);

  std::vector<StageInputs> consumers;
};

/// Returns the stages of `entryPoints` that feed the next stage. A stage that could also feed another of them, which
/// the next stage lacks, is left out: it may belong to a longer pipeline. Throws PassError if none is left.
std::set<ExecutionModel> stagesFeeding(const NextStage& next, std::span<const EntryPointId> entryPoints);

/// Throws PassError unless the outputs of an OpEntryPoint match the inputs of some entry point that can follow it.
void requireMatch(const NextStage& next, const Instruction& entryPoint);

/// What all the entry points that can follow one stage ask of its outputs.
class OutputDemand {
 public:
  OutputDemand(const NextStage& next, ExecutionModel producer);

  /// An input must have a matching output even if it is never read.
  bool isDeclared(const VaryingScalar& output) const { return isUnknown(output) || isRead_.contains(output.slot); }
  /// Whether the next stage or transform feedback reads the output.
  bool isRead(const VaryingScalar& output) const;

 private:
  bool isUnknown(const VaryingScalar& output) const { return unknownFrom_ && output.slot.location >= *unknownFrom_; }

  std::map<VaryingSlot, bool> isRead_;
  std::optional<std::uint32_t> unknownFrom_;
};

}  // namespace spvopt
