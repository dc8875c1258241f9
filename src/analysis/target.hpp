#pragma once

// The GPU that the passes optimize for. Every decision whether a rewrite pays rests on these figures. They describe no
// one device, but what current desktop GPUs have in common. Limits that only bound a search stand beside that search.

#include "ir/instruction.hpp"

namespace spvopt::target {

/// The 32-bit registers that one rewrite may take from an invocation. On RDNA 2, a SIMD has 1,024 for each lane, so a
/// shader with more than these runs fewer than the 16 waves that hide the latency of memory.
constexpr std::uint32_t kRegisterBudget = 64;
/// The scalars of the largest array that a driver keeps in registers: half of the budget. A larger one is taken to lie
/// in scratch memory, which is as slow as a buffer.
constexpr std::uint32_t kMaxRegisterArray = kRegisterBudget / 2;

/// A tile of up to this size leaves room for 16 workgroups in the 64 KiB that a compute unit commonly has.
constexpr std::uint64_t kSmallTileBytes = 4096;
/// The 32-bit scalars in the shortest cache line of those GPUs. A shorter run of addresses wastes part of its fetch.
constexpr std::uint32_t kCacheLineScalars = 16;
/// Two barriers cost about as much as this many accesses to Workgroup memory save.
constexpr std::uint32_t kAccessesPerBarrierPair = 16;

/// What a two-armed branch costs in simple operations: it saves, flips and restores the mask of active lanes, and a
/// wave whose lanes disagree runs both arms anyway.
constexpr int kBranchCost = 10;

/// The cost of an operation without effects, in simple operations.
int costOf(const Instruction& instruction);

}  // namespace spvopt::target
