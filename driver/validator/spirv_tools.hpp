// The validator, assembler and disassembler of SPIRV-Tools.
#pragma once

#include <spirv-tools/libspirv.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace spvopt {

/// The rules that a module is held to.
struct ValidatorSettings {
  using Relaxation = void (*)(spv_validator_options, bool);

  spv_target_env environment = SPV_ENV_UNIVERSAL_1_6;
  std::vector<Relaxation> relaxations;
  std::vector<std::pair<spv_validator_limit, uint32_t>> limits;
};

using ValidatorOptions = std::unique_ptr<spv_validator_options_t, void (*)(spv_validator_options)>;
ValidatorOptions makeValidatorOptions(const ValidatorSettings& settings);

/// The environment called `name`, such as "vulkan1.2". Throws Error if there is none.
spv_target_env parseEnvironment(std::string_view name);

/// The first fault of the module, as "line N: text", or nothing if it is valid.
std::optional<std::string> findFault(std::span<const uint32_t> words, const ValidatorSettings& settings);

struct Fault {
  /// In a binary, this is the number of the instruction. A limit of ours has no line.
  std::optional<size_t> line;
  std::string text;

  /// The form is spirv-opt's, which its callers parse.
  std::string message() const { return line ? "line " + std::to_string(*line) + ": " + text : text; }
};

/// Like findFault, in one run of the validator. That is slower if the module is valid, and faster if it is not.
std::optional<Fault> diagnose(std::span<const uint32_t> words, const ValidatorSettings& settings);

/// Like findFault, without the cost of a message.
bool isValid(std::span<const uint32_t> words, const ValidatorSettings& settings);

/// Assembles a module of the newest SPIR-V version that `environment` has. Numeric ids keep their values. Throws Error.
std::vector<uint32_t> assemble(std::string_view text, spv_target_env environment);

/// The module as indented text, with ids named after their debug names and types. Throws Error.
std::string disassemble(std::span<const uint32_t> words);

}  // namespace spvopt
