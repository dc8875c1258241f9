#pragma once

namespace spvopt {

class Function;
class Module;
class PassManager;

/// Each round is linear, and real shaders settle in three or four. The limit keeps the rest linear too.
constexpr int kMaxCleanUpRounds = 12;

/// Repeats the general passes on `function` until they find nothing more.
void cleanUp(PassManager& passes, Function& function);
void cleanUpAll(PassManager& passes, Module& module);

/// Runs only the passes that make a function much smaller. The others will see its code in the callers.
void cleanUpCallee(PassManager& passes, Function& function);

}  // namespace spvopt
