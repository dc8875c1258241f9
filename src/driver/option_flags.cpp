#include "driver/error.hpp"
#include "driver/flags.hpp"
#include "spvopt/promotion.hpp"

namespace spvopt {
namespace {

template <bool PassOptions::*kOption, bool kValue = true>
void setOption(Settings& settings, std::string_view /*value*/) {
  settings.passOptions.*kOption = kValue;
}

void addPromotedBindings(Settings& settings, std::string_view list) {
  auto& chosen = settings.passOptions.promotion;
  promotion::Options options = chosen ? *chosen : promotion::Options();
  for (size_t start = 0; start <= list.size();) {
    const std::string_view item = list.substr(start, list.find(',', start) - start);
    const size_t colon = item.find(':');
    if (colon == std::string_view::npos) throw Error("'" + std::string(item) + "' is not of the form set:binding");
    options.bindings.push_back({parseUnsigned(item.substr(0, colon)), parseUnsigned(item.substr(colon + 1))});
    start += item.size() + 1;
  }
  chosen = std::make_shared<promotion::Options>(std::move(options));
}

constexpr OptionFlag kPassOptionFlags[] = {
    {"--preserve-bindings", "", "Keep unused resources", setOption<&PassOptions::preserveBindings>},
    {"--preserve-interface", "", "Keep unused inputs and outputs", setOption<&PassOptions::preserveInterface>},
    {"--preserve-spec-constants", "", "Keep unused specialization constants",
     setOption<&PassOptions::preserveSpecConstants>},
    {"--assume-aliasing", "", "Assume that buffers not marked Restrict may overlap",
     setOption<&PassOptions::assumeAliasing>},
    {"--no-assume-aliasing", "", "Undo --assume-aliasing", setOption<&PassOptions::assumeAliasing, false>},
    {"--promote-bindings", "SET:BINDING,...", "Copy only these buffers to locals or workgroup memory",
     addPromotedBindings},
    {"--remarks", "", "Say what the memory passes did, or why they did not", setOption<&PassOptions::wantRemarks>},
};

}  // namespace

std::span<const OptionFlag> passOptionFlags() { return kPassOptionFlags; }

}  // namespace spvopt
