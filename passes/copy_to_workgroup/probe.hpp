#pragma once

// Would this invocation have made one of these accesses? A buffer that nobody would have touched may be unbound, and a
// physical pointer has no length, so a copy must know. No analysis of guards can tell in general, but running them can:
// a probe is a clone of the scope without its effects, which ends at the first access. Dead-code elimination leaves
// only its branches, and where the access has no guard, nothing.

#include "passes/copy_to_workgroup/tile_contents.hpp"

namespace spvopt::tiling {

enum class ProbeKind : std::uint8_t {
  /// The way to an access depends on something that the scope itself changes.
  Impossible,
  /// All who enter the scope together get the same answer.
  Uniform,
  Divergent,
};

struct ProbeTraits {
  ProbeKind kind;
  /// The loads from buffers that its branches depend on.
  std::vector<Instruction*> loads;
};

/// For a region of a physical pointer, this also covers the probe that finds each element.
ProbeTraits classifyProbe(const Kernel& kernel, const CopyScope& scope, const TileContents& contents);

/// A probe breaks from the block of an access. These loops have `block` in their continue constructs, which allow no
/// break and must first become part of the body.
std::vector<Block*> loopsInTheWay(const ControlFlow& flow, const Block* block);

/// The block at which code that starts in `first` has left `last` and all constructs between the two behind.
/// Null if there are no such constructs.
Block* mergeAfter(const ControlFlow& flow, const Block* first, const Block* last);

/// What a probe clones.
struct ProbedCode {
  /// An empty block, and the code that follows it.
  Block* copyPoint;
  Blocks blocks;
  /// The merge block of the last construct in `blocks`, if they end with one.
  const Block* merge;
};
/// From `copyPoint` up to `last`, and on to the end of the constructs between them.
ProbedCode codeUpTo(const ControlFlow& flow, Block* copyPoint, const Block* last);

// Both of these make `before`, an empty block that leads to the copy point, the start of a probe, and then set it to
// the empty block at the probe's end.

/// Returns a variable that holds kProbeHit afterwards if one of `accesses` would have been made. `known` is
/// null, or a variable that holds kProbeRunning for a probe to run, and kProbeHit to take that answer without running.
Instruction* insertProbe(Block*& before, const ProbedCode& code, std::span<Instruction* const> accesses,
                         Instruction* known);
constexpr std::uint32_t kProbeRunning = 0;
constexpr std::uint32_t kProbeHit = 1;

/// Runs to the end. Returns, for each of `values`, which stand in `blocks`, its clone.
std::vector<Instruction*> insertDryRun(Block*& before, const ProbedCode& code, std::span<Instruction* const> values);

}  // namespace spvopt::tiling
