#include "driver/flags/disabled_passes.hpp"

#include <algorithm>

#include "driver/error.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// These change what the host sees of a module, so they run only when their flags ask for them.
constexpr PassFunction kOnlyOnRequest[] = {stripDebug, stripNonSemantic, setSpecConstantDefaults, freezeSpecConstants,
                                           removeUnusedInterfaceVariables};

std::string_view withoutDashes(std::string_view flag) { return flag.starts_with("--") ? flag.substr(2) : flag; }

}  // namespace

std::vector<const Pass*> passesOfOptimization() {
  std::vector<const Pass*> passes;
  for (const Pass& pass : allPasses()) {
    if (std::holds_alternative<Pipeline>(pass.function)) continue;
    if (std::ranges::count(kOnlyOnRequest, pass.function) == 0) passes.push_back(&pass);
  }
  return passes;
}

const Pass& findPassToDisable(std::string_view name) {
  std::string names;
  for (const Pass* pass : passesOfOptimization()) {
    if (withoutDashes(pass->flag) == withoutDashes(name)) return *pass;
    names.append(names.empty() ? "" : ", ").append(withoutDashes(pass->flag));
  }
  throw Error("'" + std::string(name) + "' is no pass of -O or -Os; their passes are " + names);
}

}  // namespace spvopt
