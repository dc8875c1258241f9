#include "driver/validator/spirv_tools.hpp"

#include "driver/error.hpp"
#include "driver/validator/validator_limits.hpp"

namespace spvopt {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

Owned<spv_context_t> makeContext(spv_target_env environment) {
  return {spvContextCreate(environment), spvContextDestroy};
}

/// Receives the diagnostic of one call.
class Diagnostic {
 public:
  Diagnostic() = default;
  Diagnostic(const Diagnostic&) = delete;
  Diagnostic& operator=(const Diagnostic&) = delete;
  ~Diagnostic() { spvDiagnosticDestroy(diagnostic_); }

  spv_diagnostic* slot() { return &diagnostic_; }

  Fault fault() const {
    if (diagnostic_ == nullptr) return {0, "SPIRV-Tools rejects the module and gives no reason"};
    const size_t line = diagnostic_->isTextSource ? diagnostic_->position.line + 1 : diagnostic_->position.index;
    std::string text = diagnostic_->error;
    text.erase(text.find_last_not_of(" \n") + 1);
    return {line, text};
  }

 private:
  spv_diagnostic diagnostic_ = nullptr;
};

bool validate(std::span<const uint32_t> words, const ValidatorSettings& settings, bool nameIds,
              Diagnostic& diagnostic) {
  const ValidatorOptions options = makeValidatorOptions(settings);
  spvValidatorOptionsSetFriendlyNames(options.get(), nameIds);
  spv_const_binary_t binary{words.data(), words.size()};
  return spvValidateWithOptions(makeContext(settings.environment).get(), options.get(), &binary, diagnostic.slot()) ==
         SPV_SUCCESS;
}

}  // namespace

ValidatorOptions makeValidatorOptions(const ValidatorSettings& settings) {
  ValidatorOptions options(spvValidatorOptionsCreate(), spvValidatorOptionsDestroy);
  for (const ValidatorSettings::Relaxation relax : settings.relaxations) relax(options.get(), true);
  for (const auto& [limit, value] : settings.limits) spvValidatorOptionsSetUniversalLimit(options.get(), limit, value);
  return options;
}

spv_target_env parseEnvironment(std::string_view name) {
  const std::string text(name);
  spv_target_env environment{};
  // spvParseTargetEnv accepts any text after a known name. Every name ends in a version or in "embedded".
  const bool endsWell = name.ends_with("embedded") || (name.size() > 2 && name[name.size() - 2] == '.');
  if (!endsWell || !spvParseTargetEnv(text.c_str(), &environment)) {
    throw Error("unknown target environment '" + text + "'; names look like vulkan1.2, spv1.5, opengl4.5 or opencl2.2");
  }
  return environment;
}

bool isValid(std::span<const uint32_t> words, const ValidatorSettings& settings) {
  Diagnostic diagnostic;
  return !findExceededLimit(words, settings) && validate(words, settings, /*nameIds=*/false, diagnostic);
}

std::optional<std::string> findFault(std::span<const uint32_t> words, const ValidatorSettings& settings) {
  // Naming the ids takes a quarter of the validator's time, so only a module that fails pays for it.
  if (isValid(words, settings)) return std::nullopt;
  const std::optional<Fault> fault = diagnose(words, settings);
  return fault ? std::optional(fault->message()) : std::nullopt;
}

std::optional<Fault> diagnose(std::span<const uint32_t> words, const ValidatorSettings& settings) {
  if (std::optional<std::string> excess = findExceededLimit(words, settings)) return Fault{std::nullopt, *excess};
  Diagnostic diagnostic;
  // Names cost another walk of the module, and the instruction that the message quotes has them anyway.
  constexpr size_t kMaxNamedBytes = size_t{256} << 10;
  if (validate(words, settings, /*nameIds=*/words.size_bytes() <= kMaxNamedBytes, diagnostic)) return std::nullopt;
  return diagnostic.fault();
}

std::vector<uint32_t> assemble(std::string_view text, spv_target_env environment) {
  Diagnostic diagnostic;
  spv_binary binary = nullptr;
  if (spvTextToBinaryWithOptions(makeContext(environment).get(), text.data(), text.size(),
                                 SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS, &binary,
                                 diagnostic.slot()) != SPV_SUCCESS) {
    throw Error(diagnostic.fault().message());
  }
  const Owned<spv_binary_t> owner(binary, spvBinaryDestroy);
  return {binary->code, binary->code + binary->wordCount};
}

std::string disassemble(std::span<const uint32_t> words) {
  Diagnostic diagnostic;
  spv_text text = nullptr;
  // The name of a type holds the names of all that are nested in it.
  const uint32_t names = findExceededLimit(words, {}) ? 0 : SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
  if (spvBinaryToText(makeContext(SPV_ENV_UNIVERSAL_1_6).get(), words.data(), words.size(),
                      SPV_BINARY_TO_TEXT_OPTION_INDENT | names, &text, diagnostic.slot()) != SPV_SUCCESS) {
    throw Error(diagnostic.fault().message());
  }
  const Owned<spv_text_t> owner(text, spvTextDestroy);
  return {text->str, text->length};
}

}  // namespace spvopt
