#pragma once

namespace spvopt {

class Module;
class PassManager;

/// --legalize-hlsl
void legalizeHlsl(PassManager& passes, Module& module);

/// --promote-storage
void promoteStorage(PassManager& passes, Module& module);

/// -O
void optimizeForSpeed(PassManager& passes, Module& module);

/// -Os
void optimizeForSize(PassManager& passes, Module& module);

}  // namespace spvopt
