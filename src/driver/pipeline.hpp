#pragma once

namespace spvopt {

class Module;
class PassManager;

/// -O
void optimizeForSpeed(PassManager& passes, Module& module);

/// -Os
void optimizeForSize(PassManager& passes, Module& module);

}  // namespace spvopt
