#pragma once

#include <string>
#include <vector>

#include "ir/module.hpp"

namespace spvopt {

/// What tells an entry point from the others of its module. One name may serve several stages.
struct EntryPointId {
  std::string name;
  ExecutionModel stage;

  /// Returns NAME@STAGE, such as "main@frag".
  std::string text() const;
  auto operator<=>(const EntryPointId&) const = default;  // NOLINT(modernize-use-nullptr)
};

EntryPointId idOfEntryPoint(const Instruction& entryPoint);
std::vector<EntryPointId> entryPointIds(const Module& module);
/// Returns their texts between commas, or "none".
std::string describeEntryPoints(std::span<const EntryPointId> entryPoints);

/// Returns the file extension that glslang has for the stage, such as "frag".
std::string stageName(ExecutionModel stage);
/// Whether a graphics pipeline can hand the outputs of `producer` straight to `consumer`.
bool canFollow(ExecutionModel consumer, ExecutionModel producer);

}  // namespace spvopt
