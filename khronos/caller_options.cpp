// SPIRV-Tools offers setters for its options and no getters, and their layout changes between releases. So the place of
// each option is found once, by watching which byte of a scratch object its setter changes.
#include "khronos/caller_options.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <limits>
#include <spirv-tools/libspirv.hpp>

#include "driver/validator/spirv_tools.hpp"

namespace spvopt::khronos {
namespace {

using Relaxation = ValidatorSettings::Relaxation;

const unsigned char* bytesOf(spv_const_optimizer_options options) {
  return reinterpret_cast<const unsigned char*>(options);
}

/// The place of one option in a spv_optimizer_options_t.
template <typename T>
class Field {
 public:
  /// `set` takes the options and a value. The search ends at the field, so it never reads past the object.
  template <typename Setter>
  explicit Field(Setter set) {
    const spvtools::OptimizerOptions scratch;
    const auto byteAfterSetting = [&](T value) {
      set(scratch, value);
      return bytesOf(scratch)[offset_];
    };
    while (byteAfterSetting(T{}) == byteAfterSetting(std::numeric_limits<T>::max())) ++offset_;
  }

  T of(spv_const_optimizer_options options) const {
    T value{};
    std::memcpy(&value, bytesOf(options) + offset_, sizeof value);
    return value;
  }

 private:
  size_t offset_ = 0;
};

/// Finds an option of the validator, whose options are copied into the optimizer's.
template <typename T, typename Setter>
Field<T> validatorField(Setter set) {
  const ValidatorOptions validator = makeValidatorOptions({});
  return Field<T>([&](spv_optimizer_options options, T value) {
    set(validator.get(), value);
    spvOptimizerOptionsSetValidatorOptions(options, validator.get());
  });
}

/// SPIRV-Tools' setter also sets the relaxation of logical pointers, which would be found in its place.
void setOnlyBeforeHlslLegalization(spv_validator_options options, bool value) {
  spvValidatorOptionsSetBeforeHlslLegalization(options, value);
  spvValidatorOptionsSetRelaxLogicalPointer(options, false);
}

// Logical pointers follow HLSL, since setting that one unsets them.
constexpr Relaxation kRelaxations[] = {
    setOnlyBeforeHlslLegalization,
    spvValidatorOptionsSetRelaxLogicalPointer,
    spvValidatorOptionsSetRelaxStoreStruct,
    spvValidatorOptionsSetRelaxBlockLayout,
    spvValidatorOptionsSetUniformBufferStandardLayout,
    spvValidatorOptionsSetScalarBlockLayout,
    spvValidatorOptionsSetWorkgroupScalarBlockLayout,
    spvValidatorOptionsSetSkipBlockLayout,
    spvValidatorOptionsSetAllowLocalSizeId,
#ifdef SPVOPT_VALIDATOR_HAS_MAINTENANCE_OPTIONS
    spvValidatorOptionsSetAllowOffsetTextureOperand,
    spvValidatorOptionsSetAllowVulkan32BitBitwise,
#endif
};

struct Layout {
  Layout() {
    for (const Relaxation relax : kRelaxations) relaxations.emplace_back(relax, validatorField<bool>(relax));
    for (int number = 0; number <= spv_validator_limit_max_id_bound; ++number) {
      const auto limit = static_cast<spv_validator_limit>(number);
      const auto set = [&](spv_validator_options options, uint32_t value) {
        spvValidatorOptionsSetUniversalLimit(options, limit, value);
      };
      limits.emplace_back(limit, validatorField<uint32_t>(set));
    }
  }

  Field<bool> runsValidator{spvOptimizerOptionsSetRunValidator};
  Field<bool> preservesBindings{spvOptimizerOptionsSetPreserveBindings};
  Field<bool> preservesSpecConstants{spvOptimizerOptionsSetPreserveSpecConstants};
  Field<uint32_t> maxIdBound{spvOptimizerOptionsSetMaxIdBound};
  std::vector<std::pair<Relaxation, Field<bool>>> relaxations;
  std::vector<std::pair<spv_validator_limit, Field<uint32_t>>> limits;
};

}  // namespace

void applyCallerOptions(spv_const_optimizer_options options, Settings& settings) {
  // It is never destroyed, since other threads and the caller's own static objects may still optimize at exit.
  static const Layout& layout = *new Layout;
  settings.skipValidation = !layout.runsValidator.of(options);
  settings.passOptions.preserveBindings = layout.preservesBindings.of(options);
  settings.passOptions.preserveSpecConstants = layout.preservesSpecConstants.of(options);
  settings.maxIdBound = layout.maxIdBound.of(options);
  for (const auto& [relax, field] : layout.relaxations) {
    if (field.of(options)) settings.validator.relaxations.push_back(relax);
  }
  for (const auto& [limit, field] : layout.limits) {
    // SPIRV-Tools holds only its input to the validator's bound, so an output may reach the optimizer's.
    const uint32_t least = limit == spv_validator_limit_max_id_bound ? settings.maxIdBound : 0;
    settings.validator.limits.emplace_back(limit, std::max(field.of(options), least));
  }
}

}  // namespace spvopt::khronos
