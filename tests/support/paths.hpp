#pragma once

#include <string>
#include <string_view>

namespace spvopt::test {

/// The full path of a file of the project, such as "shaders/mem2reg".
std::string sourcePath(std::string_view relative);

/// The full path of a file in the build folder, such as "spv-opt".
std::string buildPath(std::string_view relative);

std::string glslangPath();

/// That of SPIRV-Tools, not our alias.
std::string realSpirvOptPath();

}  // namespace spvopt::test
