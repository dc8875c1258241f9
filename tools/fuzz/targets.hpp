// What the fuzzers run. A target returns if the input was handled or refused. Any other end is a finding: a crash, a
// hang, a sanitizer's report or an exception.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spvopt::fuzz {

/// How far a module got.
enum class Fate { Refused, OptimizedThoughInvalid, Optimized };

/// The flags that runPipeline() takes from the generator word of a module.
std::vector<std::string> flagsFor(std::span<const uint32_t> module);

/// A valid module must come out valid.
Fate runPipeline(std::span<const uint32_t> module);
void runReader(std::span<const uint32_t> module);
/// Assembly and hex listings, in any encoding.
void runTextInput(std::string_view text);
/// spv-run's buffers and push constants. A buffer must print as text that reads back as the same bytes.
void runNotation(std::string_view text);

}  // namespace spvopt::fuzz
