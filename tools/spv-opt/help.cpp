#include "help.hpp"

#include "driver/flags/flags.hpp"
#include "driver/flags/spirv_opt_flags.hpp"
#include "driver/pass_manager/pass_table.hpp"
#include "spvopt/spvopt.hpp"
#include "tool_options.hpp"

namespace spvopt {
namespace {

std::string row(std::string_view flag, std::string_view valueName, std::string_view description) {
  constexpr size_t kDescriptionColumn = 38;
  std::string text = "  " + std::string(flag);
  if (!valueName.empty()) text.append("=").append(valueName);
  text.resize(std::max(kDescriptionColumn, text.size() + 2), ' ');
  return text.append(description).append("\n");
}

std::string ownPassRows() {
  std::string text = row("-O0", "", "Run no pass");
  for (const Pass& pass : allPasses()) {
    text +=
        row(pass.flag, std::holds_alternative<ModulePassWithArgument>(pass.function) ? "VALUE" : "", pass.description);
  }
  return text;
}

std::string spirvOptSection() {
  std::string text = "\nFlags of spirv-opt:\n";
  for (const SpirvOptFlag& flag : spirvOptFlags()) {
    text += row(flag.flag, flag.value == FlagValue::Required ? "VALUE" : "",
                flag.ours.empty() ? "forwarded to SPIRV-Tools" : "runs " + std::string(flag.ours));
  }
  return text;
}

std::string optionRows(std::span<const OptionFlag> options) {
  std::string text;
  for (const OptionFlag& option : options) text += row(option.flag, option.valueName, option.description);
  return text;
}

std::string toolRows() {
  std::string text;
  for (const ToolFlag& flag : toolFlags()) {
    const std::string names = flag.names.size() == 1 ? flag.names[0] : flag.names[0] + ", " + flag.names[1];
    text += row(names, flag.valueName, flag.description);
  }
  return text + row("-Oconfig", "FILE", "Read flags from FILE");
}

}  // namespace

std::string helpText() {
  return "Usage: spv-opt [FLAG...] [INPUT] -o OUTPUT\n"
         "       spv-opt [FLAG...] FILE|FOLDER|@LIST... --out-dir DIR\n"
         "\n"
         "Optimizes SPIR-V modules, given as binaries, assembly or hex listings, and validates the results.\n"
         "With no INPUT, or with -, it reads standard input. SPV_OPT_FLAGS adds flags after those given.\n"
         "\nGeneral:\n" +
         toolRows() + "\nPasses, which run in the order given:\n" + ownPassRows() + "\nPass options:\n" +
         optionRows(passOptionFlags()) + "\nEntry points and stages:\n" + optionRows(entryPointFlags()) +
         "\nValidation:\n" + optionRows(validationFlags()) + spirvOptSection();
}

std::string passList() { return "Passes:\n" + ownPassRows() + spirvOptSection(); }

std::string versionText() {
  return "spv-opt " + std::string(version()) + "\nSPIRV-Tools " + spvSoftwareVersionString() + "\n";
}

}  // namespace spvopt
