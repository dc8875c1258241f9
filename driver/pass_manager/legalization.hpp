#pragma once

// The schedule that makes the output of HLSL front ends legal. It has two halves, which stand around the first
// inlining and clean-up of a pipeline, because those repair most of it.

namespace spvopt {

class Module;
class PassManager;

/// Repairs the pointers whose types would mislead the other passes. Returns whether the module has any illegal form,
/// and so needs finishLegalization().
bool beginLegalization(PassManager& passes, Module& module);

/// Repairs what the clean-up has left, whatever that costs in size. What it cannot repair it describes in
/// PassContext::illegalForms. Returns whether there was anything left.
bool finishLegalization(PassManager& passes, Module& module);

}  // namespace spvopt
