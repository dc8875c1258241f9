// Failures throw Error.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "passes/stages/next_stage.hpp"

namespace spvopt {

/// Finds what each entry point of a module, of either byte order, declares and reads of its inputs.
std::shared_ptr<const NextStage> analyzeNextStage(std::span<const uint32_t> words);

/// The same for a file in any of the input formats.
std::shared_ptr<const NextStage> readNextStage(const std::string& path);

/// Returns `next` with just the entry points that `names` stand for.
std::shared_ptr<const NextStage> narrowNextStage(const NextStage& next, std::span<const std::string> names);

}  // namespace spvopt
