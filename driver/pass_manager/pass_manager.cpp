#include "driver/pass_manager/pass_manager.hpp"

#include <algorithm>
#include <stdexcept>

#include "driver/pass_manager/legalization.hpp"
#include "driver/pass_manager/verifier.hpp"
#include "edit/pass_hooks.hpp"
#include "ir/module.hpp"
#include "passes/inline/inliner.hpp"
#include "passes/passes.hpp"

namespace spvopt {

template <typename Body>
bool PassManager::manage(const PassFunction& pass, const Module& module, Function* function, Body body) {
  if (std::ranges::count(leftOut_, pass, &Pass::function) != 0) return false;
  running_ = pass;
  std::optional<PassVerifier> verifier;
  if (verifies_) verifier.emplace(module, function);
  double seconds = 0;
  const auto timed = [&](auto work) {
    const std::optional<Stopwatch> stopwatch = times_ ? std::optional(Stopwatch()) : std::nullopt;
    work();
    if (stopwatch) seconds += stopwatch->seconds();
  };
  bool changed = false;
  timed([&] { changed = body(); });
  if (verifier) verifier->checkReport(changed);
  if (function) timed([&] { finishPass(*function); });
  if (verifier) {
    verifier->checkControlFlow();
    if (changed && isIdempotent(pass) && body()) throw std::logic_error("it is not idempotent, as its row says");
  }
  if (times_) addTime(*times_, {nameOf(pass), seconds, 1, changed});
  if (observer_) observer_->afterPass(nameOf(pass), function);
  running_.reset();
  return changed;
}

bool PassManager::run(FunctionPass pass, Function& function) {
  return manage(pass, function.module(), &function, [&] { return pass(function, context_); });
}

bool PassManager::run(ModulePass pass, Module& module) {
  return manage(pass, module, nullptr, [&] { return pass(module, context_); });
}

bool PassManager::run(Inliner& inliner, Function& caller) {
  return manage(inlineFunctions, caller.module(), &caller, [&] { return inliner.inlineInto(caller); });
}

bool PassManager::runOnEachFunction(FunctionPass pass, Module& module) {
  bool changed = false;
  for (Function* function : module.functions()) {
    if (function->hasBody()) changed |= run(pass, *function);
  }
  return changed;
}

void PassManager::run(const Pass& pass, std::string_view argument, Module& module) {
  if (const auto* onFunction = std::get_if<FunctionPass>(&pass.function)) {
    runOnEachFunction(*onFunction, module);
  } else if (const auto* onModule = std::get_if<ModulePass>(&pass.function)) {
    run(*onModule, module);
  } else if (const auto* withArgument = std::get_if<ModulePassWithArgument>(&pass.function)) {
    manage(pass.function, module, nullptr, [&] { return (*withArgument)(module, context_, argument); });
  } else {
    std::get<Pipeline>(pass.function)(*this, module);
  }

  if (pass.then == Then::Legalize) finishLegalization(*this, module);
  if (pass.then != Then::Nothing) {
    if (pass.function != PassFunction(eliminateDeadCode)) runOnEachFunction(eliminateDeadCode, module);
    run(removeDeadGlobals, module);
  }
}

std::optional<std::string_view> PassManager::runningPass() const {
  if (!running_) return std::nullopt;
  return nameOf(*running_);
}

}  // namespace spvopt
