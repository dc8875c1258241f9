// Runs a shader compiler without optimization and then optimizes what it wrote. This serves compilers that link
// SPIRV-Tools statically, which libspvopt-khronos cannot reach.
#include <new>

#include "compilers.hpp"
#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "find_compiler.hpp"
#include "output.hpp"
#include "platform/program.hpp"
#include "spvopt/spvopt.hpp"

namespace spvopt::launch {
namespace {

constexpr std::string_view kUsage = R"(Usage: spv-launch COMPILER [ARGUMENT...]

Runs glslc or glslang with its own arguments, but has spv-opt do the optimization that they ask for.
Called as glslc, glslang or glslangValidator, it finds that compiler by itself.

  SPV_OPT_GLSLC, SPV_OPT_GLSLANG  The compiler to run, in place of the one on PATH or in VULKAN_SDK
  SPV_OPT_FLAGS                   More flags for the optimizer
)";

struct Compiler {
  /// A part of the command's name.
  std::string_view name;
  const char* variable;
  int (*launch)(const Command&);
};

constexpr Compiler kCompilers[] = {{"glslc", "SPV_OPT_GLSLC", launchGlslc},
                                   {"glslang", "SPV_OPT_GLSLANG", launchGlslang}};

const Compiler* compilerCalled(const std::string& path) {
  for (const Compiler& compiler : kCompilers) {
    if (platform::commandName(path).find(compiler.name) != std::string::npos) return &compiler;
  }
  return nullptr;
}

/// The launcher may be behind a script that has a compiler's name, and would then start itself without end.
void refuseNestedLaunch(const Compiler& compiler) {
  constexpr const char* kMarker = "SPV_OPT_LAUNCHED";
  if (platform::environmentVariable(kMarker)) {
    throw Error("the compiler has started the launcher again; set " + std::string(compiler.variable) +
                " to the real one");
  }
  platform::setEnvironmentVariable(kMarker, "1");
}

int launch(Command command) {
  const bool standsIn = compilerCalled(command[0]) != nullptr;
  if (standsIn) {
    command[0] = platform::commandName(command[0]);
  } else if (command.size() == 1) {
    throw Error("no compiler is named\n\n" + std::string(kUsage));
  } else if (command[1] == "--help" || command[1] == "-h" || command[1] == "--version") {
    writeFile("-", command[1] == "--version" ? "spv-launch " + std::string(version()) + "\n" : std::string(kUsage));
    return 0;
  } else {
    command.erase(command.begin());
  }
  const Compiler* compiler = compilerCalled(command[0]);
  if (compiler == nullptr) throw Error("'" + command[0] + "' is neither glslc nor glslang, by its name");
  refuseNestedLaunch(*compiler);
  command[0] = findCompiler(command[0], compiler->variable);
  return compiler->launch(command);
}

}  // namespace
}  // namespace spvopt::launch

int main(int argc, char** argv) {
  try {
    return spvopt::launch::launch(spvopt::platform::startProgram(argc, argv));
  } catch (const std::bad_alloc&) {
    spvopt::launch::printMessage("error", "out of memory");
  } catch (const std::exception& error) {
    spvopt::launch::printMessage("error", error.what());
  }
  return 1;
}
