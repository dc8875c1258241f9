#pragma once

namespace spvopt {

class Module;
class PassManager;

/// --promote-storage
void promoteStorage(PassManager& passes, Module& module);

/// -O
void optimizeForSpeed(PassManager& passes, Module& module);

/// -Os
void optimizeForSize(PassManager& passes, Module& module);

}  // namespace spvopt
