#include <sstream>

#include "driver/error.hpp"
#include "driver/flags/disabled_passes.hpp"
#include "driver/flags/flags.hpp"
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

template <bool WorkgroupCopyOptions::*kOption, bool kValue = true>
void setCopyOption(Settings& settings, std::string_view /*value*/) {
  settings.passOptions.workgroupCopy.*kOption = kValue;
}

template <std::optional<uint32_t> WorkgroupCopyOptions::*kOption, uint32_t kLeast = 0>
void setCopyNumber(Settings& settings, std::string_view value) {
  if (parseUnsigned(value) < kLeast) throw Error("it must be at least " + std::to_string(kLeast));
  settings.passOptions.workgroupCopy.*kOption = parseUnsigned(value);
}

void setMinReuse(Settings& settings, std::string_view value) {
  settings.passOptions.workgroupCopy.minReuse = parseUnsigned(value);
  settings.passOptions.workgroupCopy.reuseAloneDecides = true;
}

void setWorkgroupCapacity(Settings& settings, std::string_view kibibytes) {
  constexpr uint32_t kMax = 1 << 16;
  if (parseUnsigned(kibibytes) > kMax) throw Error("it is in KiB, and at most " + std::to_string(kMax));
  settings.passOptions.workgroupCopy.capacityBytes = uint64_t{parseUnsigned(kibibytes)} * 1024;
}

void setWorkgroupPadding(Settings& settings, std::string_view value) {
  std::istringstream text{std::string(value)};
  text.imbue(std::locale::classic());
  if (!(text >> settings.passOptions.workgroupCopy.padding.emplace()) || !text.eof()) {
    throw Error("'" + std::string(value) + "' is not a number");
  }
}

void disablePass(Settings& settings, std::string_view name) {
  settings.disabledPasses.push_back(&findPassToDisable(name));
}

constexpr OptionFlag kPassOptionFlags[] = {
    {"--disable-pass", "NAME", "Leave a pass, such as unroll, out of -O and -Os; may be repeated", disablePass},
    {"--preserve-bindings", "", "Keep unused resources", setOption<&PassOptions::preserveBindings>},
    {"--preserve-interface", "", "Keep unused inputs and outputs", setOption<&PassOptions::preserveInterface>},
    {"--preserve-spec-constants", "", "Keep unused specialization constants",
     setOption<&PassOptions::preserveSpecConstants>},
    {"--assume-aliasing", "", "Assume that buffers not marked Restrict may overlap",
     setOption<&PassOptions::assumeAliasing>},
    {"--no-assume-aliasing", "", "Undo --assume-aliasing", setOption<&PassOptions::assumeAliasing, false>},
    {"--fast-math", "", "Fold float arithmetic inexactly, as far as Vulkan and the module allow",
     setOption<&PassOptions::fastMath>},
    {"--promote-bindings", "SET:BINDING,...", "Copy only these buffers to locals or workgroup memory",
     addPromotedBindings},
    {"--no-copy-to-workgroup", "", "Leave --copy-to-workgroup out of -O",
     setCopyOption<&WorkgroupCopyOptions::isInPipeline, false>},
    {"--workgroup-capacity", "KiB", "The workgroup memory that a kernel may use in all (default 16)",
     setWorkgroupCapacity},
    {"--require-workgroup-copy", "", "Fail if a copy to workgroup memory would pay but does not fit",
     setCopyOption<&WorkgroupCopyOptions::isRequired>},
    {"--workgroup-min-reuse", "N", "Copy wherever buffer loads fall N times, not only where a GPU gains", setMinReuse},
    {"--workgroup-pad", "NUMBER", "Fill the part of a tile outside its buffer with this (default 0)",
     setWorkgroupPadding},
    {"--workgroup-row-align", "N", "Round a tile's rows up to a multiple of N elements",
     setCopyNumber<&WorkgroupCopyOptions::rowAlignment, 1>},
    {"--workgroup-row-skew", "N", "Add N elements to a tile's rows, against bank conflicts",
     setCopyNumber<&WorkgroupCopyOptions::rowSkew>},
    {"--remarks", "", "Say what the memory and loop passes did, or why they did not",
     setOption<&PassOptions::wantRemarks>},
};

}  // namespace

std::span<const OptionFlag> passOptionFlags() { return kPassOptionFlags; }

}  // namespace spvopt
