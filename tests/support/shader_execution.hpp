#pragma once

#include "support/shader_case.hpp"

namespace spvopt::test {

/// Executes the shader and `output`, which `run` made of it, for each of the shader's "run:" lines, and checks the
/// "want:" and "result:" lines of `run`.
void checkExecution(const ShaderCase& shader, const ShaderRun& run, const Words& output);

}  // namespace spvopt::test
