#pragma once

#include "analysis/control_flow.hpp"

namespace spvopt {

/// Whether absorbContinueConstruct() can be applied. It cannot where a continue stands inside a switch.
bool canAbsorbContinueConstruct(const ControlFlow& flow, const Block* loop);

/// Makes a loop's continue construct the end of its body. Continues become breaks from a scope around the old body.
/// Afterwards the header holds only phis and a plain branch, and the continue target only the back edge.
/// Edits only the header and the back edge, so `flow` serves for the loops inside and around it too.
void absorbContinueConstruct(const ControlFlow& flow, Block* loop);

}  // namespace spvopt
