#include "support/paths.hpp"

namespace spvopt::test {

std::string sourcePath(std::string_view relative) { return std::string(SPVOPT_SOURCE_DIR "/").append(relative); }
std::string buildPath(std::string_view relative) { return std::string(SPVOPT_TOOLS_DIR "/").append(relative); }
std::string glslangPath() { return SPVOPT_GLSLANG; }
std::string realSpirvOptPath() { return SPVOPT_REAL_SPIRV_OPT; }

}  // namespace spvopt::test
