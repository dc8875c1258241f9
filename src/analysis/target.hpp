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

/// A compute unit commonly has 64 KiB of Workgroup memory, and needs about 1,024 invocations to hide latency. A kernel
/// that takes more than its share runs fewer of them.
constexpr std::uint64_t kWorkgroupBytesPerInvocation = 64;
/// A tile of up to this size leaves room for 16 workgroups there.
constexpr std::uint64_t kSmallTileBytes = 4096;
/// Workgroup memory has this many banks of 32 bits, and serves this many lanes at once if no two meet in a bank.
constexpr std::uint32_t kBanks = 32;
/// The 32-bit scalars in a cache line. A shorter run of addresses wastes part of its fetch.
constexpr std::uint32_t kCacheLineScalars = 32;
/// The 32-bit scalars that one load can fetch for a lane.
constexpr std::uint32_t kScalarsPerLoad = 4;
/// A copy and its barriers cost an invocation about as much as it saves on this many reads, which mostly hit a cache.
constexpr std::uint32_t kAccessesToRepayCopy = 32;
/// The test that versions a loop costs about as much as the checks of this many trips.
constexpr std::uint32_t kTripsToRepayTest = 8;

/// What a two-armed branch costs in simple operations: it saves, flips and restores the mask of active lanes, and a
/// wave whose lanes disagree runs both arms anyway.
constexpr int kBranchCost = 10;

/// The cost of an operation without effects, in simple operations.
int costOf(const Instruction& instruction);

}  // namespace spvopt::target
