#pragma once

namespace spvopt {

class Module;
class PassManager;

/// Repeats the usual passes on each function until they find nothing.
void cleanUpAll(PassManager& passes, Module& module);

/// --legalize-hlsl
void legalizeHlsl(PassManager& passes, Module& module);

/// --promote-storage
void promoteStorage(PassManager& passes, Module& module);

/// -O
void optimizeForSpeed(PassManager& passes, Module& module);

/// -Os
void optimizeForSize(PassManager& passes, Module& module);

}  // namespace spvopt
