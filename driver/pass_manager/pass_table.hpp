#pragma once

#include <span>
#include <string_view>
#include <variant>

namespace spvopt {

class Function;
class Module;
class PassManager;
struct PassContext;

// Each returns whether it changed anything.
using FunctionPass = bool (*)(Function&, PassContext&);
using ModulePass = bool (*)(Module&, PassContext&);
using ModulePassWithArgument = bool (*)(Module&, PassContext&, std::string_view);
/// Runs other passes.
using Pipeline = void (*)(PassManager&, Module&);
using PassFunction = std::variant<FunctionPass, ModulePass, ModulePassWithArgument, Pipeline>;

/// What follows a pass when its flag asks for it, so that it leaves a clean module. Pipelines clean up for themselves.
enum class Then {
  Nothing,
  RemoveDeadCode,
  /// The pass may leave illegal forms for the other passes of legalization, so those run too.
  Legalize,
};

/// Whether a pass is sure to find nothing when it runs again on its own output.
enum class Idempotent : bool { No, Yes };

struct Pass {
  /// Also the name of the pass in reports and errors.
  std::string_view flag;
  std::string_view description;
  PassFunction function;
  Then then = Then::Nothing;
  Idempotent idempotent = Idempotent::No;
};

std::span<const Pass> allPasses();

/// Null if there is no such pass.
const Pass* findPass(std::string_view flag);

bool isIdempotent(const PassFunction& function);

std::string_view nameOf(const PassFunction& function);

}  // namespace spvopt
