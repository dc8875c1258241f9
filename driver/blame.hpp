// Whose fault a failure is: the input's, that of the user's specialization values, or ours.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>

#include "driver/pass_manager/pass_sequence.hpp"

namespace spvopt {

/// Like findFault, but cheaper for a module that is expected to have one. The fault need not be the first.
std::optional<std::string> findExpectedFault(std::span<const uint32_t> module, const ValidatorSettings& rules);

/// Throws the Error for a `fault` of the input. `note` is our own account of it, if we have one.
[[noreturn]] void refuseInput(std::span<const uint32_t> input, const std::string& fault, const std::string& note = {});

/// Throws an Error if the steps that set and freeze specialization constants are enough to make `input` break `rules`.
void checkSpecialization(std::span<const uint32_t> input, Settings settings, const ValidatorSettings& rules);

/// Throws the Error for a `failure` that came out of `sequence`.
[[noreturn]] void blameFailure(const std::exception& failure, const PassSequence& sequence,
                               std::span<const uint32_t> input, const Settings& settings);

/// Throws the Error for an `output` that breaks `rules`, which its input keeps.
[[noreturn]] void blameInvalidOutput(std::span<const uint32_t> output, const ValidatorSettings& rules,
                                     std::span<const uint32_t> input, const Settings& settings);

}  // namespace spvopt
