#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace spvopt::fuzz {

/// A module with a few seeded changes that keep its instruction boundaries, and mostly get past the reader. It also
/// gets a new generator word, from which the pipeline target takes its flags.
std::vector<uint32_t> mutate(std::span<const uint32_t> module, uint64_t seed);

}  // namespace spvopt::fuzz
