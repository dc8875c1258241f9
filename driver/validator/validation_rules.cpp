#include "driver/validator/validation_rules.hpp"

#include <algorithm>

#include "driver/words.hpp"
#include "ir/module.hpp"

namespace spvopt {
namespace {

struct VulkanVersion {
  const char* name;
  uint32_t newestSpirv;
};

// These go by name, since an older SPIRV-Tools lacks the last.
constexpr VulkanVersion kVulkanVersions[] = {
    {"vulkan1.0", spirvVersion(1, 0)}, {"vulkan1.1", spirvVersion(1, 3)}, {"vulkan1.1spv1.4", spirvVersion(1, 4)},
    {"vulkan1.2", spirvVersion(1, 5)}, {"vulkan1.3", spirvVersion(1, 6)}, {"vulkan1.4", spirvVersion(1, 6)},
};

/// Older headers lack this name.
constexpr Capability kDescriptorHeap{5128};

bool canBeCheckedForVulkan(std::span<const uint32_t> module) {
  std::vector<Capability> declared;
  forEachEncodedInstruction(module, [&](Op op, std::span<const uint32_t> operands) {
    if (op == Op::Capability && !operands.empty()) declared.push_back(Capability{operands[0]});
  });
  const auto hasAny = [&](std::initializer_list<Capability> wanted) {
    return std::ranges::find_first_of(declared, wanted) != declared.end();
  };
  if (hasAny({Capability::Kernel, Capability::Linkage})) return false;
  // With descriptor heaps, the Vulkan checks of SPIRV-Tools 2026.2 never return from a load through a loaded pointer.
  const bool mayLoadPointers = hasAny({Capability::PhysicalStorageBufferAddresses, Capability::VariablePointers,
                                       Capability::VariablePointersStorageBuffer});
  return !(mayLoadPointers && hasAny({kDescriptorHeap}));
}

/// Every other layout is a special case of the scalar one.
void allowAnyBlockLayout(ValidatorSettings& rules) {
  rules.relaxations.push_back(spvValidatorOptionsSetScalarBlockLayout);
  rules.relaxations.push_back(spvValidatorOptionsSetWorkgroupScalarBlockLayout);
}

bool hasForwardedStep(const Settings& settings) {
  return settings.steps && std::ranges::any_of(*settings.steps, [](const Step& step) { return step.pass == nullptr; });
}

}  // namespace

ValidatorSettings requiredRules(const Settings& settings) {
  ValidatorSettings rules = settings.validator;
  if (!settings.hasTargetEnvironment && settings.allowsAnyBlockLayout) allowAnyBlockLayout(rules);
  return rules;
}

ValidatorSettings inputRules(const Settings& settings) {
  ValidatorSettings rules = requiredRules(settings);
  if (settings.legalizesHlsl) rules.relaxations.push_back(spvValidatorOptionsSetBeforeHlslLegalization);
  return rules;
}

std::vector<ValidatorSettings> vulkanRules(const Settings& settings, std::span<const uint32_t> module) {
  if (settings.hasTargetEnvironment || !canBeCheckedForVulkan(module)) return {};
  std::vector<ValidatorSettings> ladder;
  ValidatorSettings rules = requiredRules(settings);
  for (const auto& [name, newestSpirv] : kVulkanVersions) {
    if (versionOf(module) <= newestSpirv && spvParseTargetEnv(name, &rules.environment)) ladder.push_back(rules);
  }
  if (ladder.empty()) return {};
  // A forwarded pass such as --convert-relaxed-to-half adds a capability, which may call for a newer Vulkan.
  if (hasForwardedStep(settings)) ladder = {rules};

  // The last rules are those of a device with every optional feature.
  allowAnyBlockLayout(rules);
#ifdef SPVOPT_VALIDATOR_HAS_MAINTENANCE_OPTIONS
  rules.relaxations.push_back(spvValidatorOptionsSetAllowOffsetTextureOperand);
  rules.relaxations.push_back(spvValidatorOptionsSetAllowVulkan32BitBitwise);
#endif
  ladder.push_back(rules);
  return ladder;
}

}  // namespace spvopt
