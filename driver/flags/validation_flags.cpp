#include "driver/flags/flags.hpp"

namespace spvopt {
namespace {

template <bool Settings::*kSetting>
void enable(Settings& settings, std::string_view /*value*/) {
  settings.*kSetting = true;
}

template <ValidatorSettings::Relaxation kRelaxation>
void relax(Settings& settings, std::string_view /*value*/) {
  settings.validator.relaxations.push_back(kRelaxation);
}

template <spv_validator_limit kLimit>
void setLimit(Settings& settings, std::string_view value) {
  settings.validator.limits.emplace_back(kLimit, parseUnsigned(value));
}

void setEnvironment(Settings& settings, std::string_view value) {
  settings.validator.environment = parseEnvironment(value);
  settings.hasTargetEnvironment = true;
}

void setMaxIdBound(Settings& settings, std::string_view value) {
  settings.maxIdBound = parseUnsigned(value);
  setLimit<spv_validator_limit_max_id_bound>(settings, value);
}

constexpr OptionFlag kValidationFlags[] = {
    {"--target-env", "ENV",
     "Validate for vulkan1.2, opengl4.5, ...; by default, for Vulkan where the input is valid for it", setEnvironment},
    {"--validate-input", "", "Validate the input too, before any pass", enable<&Settings::validateInput>},
    {"--validate-after-all", "", "Validate after each pass, and name the one that breaks the module",
     enable<&Settings::validateAfterAll>},
    {"--verify-each", "", "Check the optimizer's own invariants after each pass", enable<&Settings::verifyEach>},
    {"--skip-validation", "", "Validate neither the input nor the output", enable<&Settings::skipValidation>},
    {"--pass-through-newer", "", "Write a module that is newer than our SPIRV-Tools unchanged, with a warning",
     enable<&Settings::passesNewerThrough>},
    {"--max-id-bound", "N", "The largest id bound that the output may have", setMaxIdBound},

    {"--before-hlsl-legalization", "", "Allow what HLSL legalization would mend",
     relax<spvValidatorOptionsSetBeforeHlslLegalization>},
    {"--relax-logical-pointer", "", "Allow variables and return values of pointer type",
     relax<spvValidatorOptionsSetRelaxLogicalPointer>},
    {"--relax-struct-store", "", "Allow stores between structs of the same layout",
     relax<spvValidatorOptionsSetRelaxStoreStruct>},
    {"--relax-block-layout", "", "Allow VK_KHR_relaxed_block_layout", relax<spvValidatorOptionsSetRelaxBlockLayout>},
    {"--uniform-buffer-standard-layout", "", "Allow VK_KHR_uniform_buffer_standard_layout",
     relax<spvValidatorOptionsSetUniformBufferStandardLayout>},
    {"--scalar-block-layout", "", "Allow VK_EXT_scalar_block_layout", relax<spvValidatorOptionsSetScalarBlockLayout>},
    {"--workgroup-scalar-block-layout", "", "Allow scalar layout in Workgroup blocks",
     relax<spvValidatorOptionsSetWorkgroupScalarBlockLayout>},
    {"--skip-block-layout", "", "Do not check the layout of blocks", relax<spvValidatorOptionsSetSkipBlockLayout>},
    {"--allow-localsizeid", "", "Allow LocalSizeId in any environment", relax<spvValidatorOptionsSetAllowLocalSizeId>},
#ifdef SPVOPT_VALIDATOR_HAS_MAINTENANCE_OPTIONS
    {"--allow-offset-texture-operand", "", "Allow the Offset image operand in any environment",
     relax<spvValidatorOptionsSetAllowOffsetTextureOperand>},
    {"--allow-vulkan-32-bit-bitwise", "", "Allow bit operations on integers of any width",
     relax<spvValidatorOptionsSetAllowVulkan32BitBitwise>},
#endif

    {"--max-struct-members", "N", "Limit the members of a struct", setLimit<spv_validator_limit_max_struct_members>},
    {"--max-struct-depth", "N", "Limit the nesting of structs", setLimit<spv_validator_limit_max_struct_depth>},
    {"--max-local-variables", "N", "Limit the variables of a function",
     setLimit<spv_validator_limit_max_local_variables>},
    {"--max-global-variables", "N", "Limit the global variables", setLimit<spv_validator_limit_max_global_variables>},
    {"--max-switch-branches", "N", "Limit the cases of a switch", setLimit<spv_validator_limit_max_switch_branches>},
    {"--max-function-args", "N", "Limit the parameters of a function", setLimit<spv_validator_limit_max_function_args>},
    {"--max-control-flow-nesting-depth", "N", "Limit the nesting of control flow",
     setLimit<spv_validator_limit_max_control_flow_nesting_depth>},
    {"--max-access-chain-indexes", "N", "Limit the indices of an access chain",
     setLimit<spv_validator_limit_max_access_chain_indexes>},
};

}  // namespace

std::span<const OptionFlag> validationFlags() { return kValidationFlags; }

}  // namespace spvopt
