#include "driver/flags.hpp"

namespace spvopt {
namespace {

template <bool PassOptions::*kOption, bool kValue = true>
void setOption(Settings& settings, std::string_view /*value*/) {
  settings.passOptions.*kOption = kValue;
}

constexpr OptionFlag kPassOptionFlags[] = {
    {"--preserve-bindings", "", "Keep unused resources", setOption<&PassOptions::preserveBindings>},
    {"--preserve-interface", "", "Keep unused inputs and outputs", setOption<&PassOptions::preserveInterface>},
    {"--preserve-spec-constants", "", "Keep unused specialization constants",
     setOption<&PassOptions::preserveSpecConstants>},
    {"--assume-aliasing", "", "Assume that buffers not marked Restrict may overlap",
     setOption<&PassOptions::assumeAliasing>},
    {"--no-assume-aliasing", "", "Undo --assume-aliasing", setOption<&PassOptions::assumeAliasing, false>},
    {"--remarks", "", "Say what the memory passes did, or why they did not", setOption<&PassOptions::wantRemarks>},
};

}  // namespace

std::span<const OptionFlag> passOptionFlags() { return kPassOptionFlags; }

}  // namespace spvopt
