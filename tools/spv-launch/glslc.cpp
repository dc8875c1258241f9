// glslc compiles each input to its standard output, so the launcher needs no temporary file. That takes the name of the
// output away from glslc, and so the target and the name of a dependency file are given to it by -MT and -MF.
#include <algorithm>
#include <optional>
#include <span>

#include "compilers.hpp"
#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "output.hpp"
#include "platform/process.hpp"

namespace spvopt::launch {
namespace {

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

bool isStageName(std::string_view text) {
  return isOneOf(
      text, {"vertex",  "vert", "fragment", "frag",  "tesscontrol", "tesc",  "tesseval", "tese",  "geometry", "geom",
             "compute", "comp", "rgen",     "rahit", "rchit",       "rmiss", "rint",     "rcall", "task",     "mesh"});
}

/// Returns how many of the arguments after the first are its values. They may be missing.
size_t countValues(std::span<const std::string> arguments) {
  const std::string& flag = arguments[0];
  if (isOneOf(flag, {"-o", "-x", "-I", "-MF", "-MT", "-flimit-file"})) return 1;
  const size_t stageCount = arguments.size() > 1 && isStageName(arguments[1]) ? 1 : 0;
  if (flag.starts_with("-f") && flag.ends_with("-binding-base")) return stageCount + 1;
  if (flag != "-fresource-set-binding") return 0;

  // A register, a set and a binding follow any number of times.
  const auto values = arguments.subspan(1 + stageCount);
  const auto isFlag = [](const std::string& argument) { return argument.starts_with('-'); };
  return stageCount + std::max<size_t>((std::ranges::find_if(values, isFlag) - values.begin()) / 3, 1) * 3;
}

class GlslcCommand {
 public:
  struct Input {
    size_t position;
    /// glslc only assembles such a file, whatever -O says.
    bool isAssembly;
  };

  explicit GlslcCommand(const Command& command) : original_(command), unoptimized_(command) {
    for (size_t i = 1; i < command.size(); ++i) {
      const size_t valueCount = countValues(std::span(command).subspan(i));
      if (i + valueCount >= command.size()) {
        runsUnchanged_ = true;
        return;
      }
      read(i, valueCount);
      i += valueCount;
    }
  }

  /// Returns false too where glslc refuses the flags together, but would take them for one input on standard output.
  bool optimizes() const {
    const bool namesFiles = !output_.empty() || dependencyFile_ || dependencyTarget_;
    const bool isRefused = (inputs_.size() > 1 && (namesFiles || !compilesApart_)) || (disassembles_ && hasFormat_);
    return !runsUnchanged_ && !isRefused && !inputs_.empty() && level_ != "-O0" && dependencyFile_ != "-";
  }

  const std::vector<Input>& inputs() const { return inputs_; }
  const std::string& nameOf(const Input& input) const { return original_[input.position]; }
  bool disassembles() const { return disassembles_; }

  std::vector<std::string> optimizerFlags() const {
    std::vector<std::string> flags = options_;
    if (!keepsDebugInfo_) flags.emplace_back("--strip-debug");
    flags.push_back(level_);
    return flags;
  }

  std::string outputOf(const Input& input) const {
    return output_.empty() && !compilesApart_ ? "a.spv" : targetOf(input);
  }

  Command unchangedFor(const Input& input) const { return withoutOtherInputs(original_, input); }

  Command unoptimizedFor(const Input& input) const {
    Command command = withoutOtherInputs(unoptimized_, input);
    command.insert(command.end(), {"-o", "-"});
    if (writesDependencies_) {
      command.insert(command.end(), {"-MT", dependencyTarget_.value_or(targetOf(input)), "-MF",
                                     dependencyFile_.value_or(targetOf(input) + ".d")});
    }
    return command;
  }

 private:
  void read(size_t position, size_t valueCount) {
    const std::string& argument = original_[position];
    const auto valueAfter = [&](std::string_view flag) {
      return valueCount != 0 ? original_[position + 1] : argument.substr(flag.size());
    };
    if (argument == "-" || !argument.starts_with('-')) {
      inputs_.push_back({position, !hasStage_ && argument.ends_with(".spvasm")});
    } else if (isOneOf(argument, {"-O", "-Os", "-O0"})) {
      level_ = argument;
      unoptimized_[position] = "-O0";
    } else if (argument == "-c" || argument == "-S") {
      compilesApart_ = true;
      disassembles_ |= argument == "-S";
      unoptimized_[position] = "-c";
    } else if (argument.starts_with("-o")) {
      output_ = valueAfter("-o");
    } else if (argument == "-MF") {
      dependencyFile_ = valueAfter("-MF");
    } else if (argument == "-MT") {
      dependencyTarget_ = valueAfter("-MT");
    } else {
      readSimpleFlag(argument);
    }
  }

  void readSimpleFlag(const std::string& flag) {
    const std::string value = flag.substr(flag.find('=') + 1);
    keepsDebugInfo_ |= flag == "-g";
    writesDependencies_ |= flag == "-MD";
    hasStage_ |= flag.starts_with("-fshader-stage=");
    hasFormat_ |= flag.starts_with("-mfmt=");
    runsUnchanged_ |= isOneOf(flag, {"-E", "-M", "-MM", "-h", "--help", "--version", "--show-limits", "-mfmt=wgsl"});
    if (flag.starts_with("-fpreserve-bindings")) options_.emplace_back("--preserve-bindings");
    if (flag.starts_with("-fmax-id-bound=")) options_.push_back("--max-id-bound=" + value);
    if (flag.starts_with("--target-env=")) {
      const bool isOpenGl = value.starts_with("opengl");
      options_.push_back("--target-env=" + (isOpenGl ? "opengl4.5" : value == "vulkan" ? "vulkan1.0" : value));
    }
  }

  /// Returns the name by which a dependency file knows the output, which is not a.spv even where the output is.
  std::string targetOf(const Input& input) const {
    if (!output_.empty()) return output_;
    std::string name = nameOf(input).substr(nameOf(input).find_last_of("/\\") + 1);
    const std::string extension = name.substr(std::min(name.rfind('.'), name.size()));
    if (!isOneOf(extension, {".vert", ".frag", ".tesc", ".tese", ".geom", ".comp"})) {
      name.resize(name.size() - extension.size());
    }
    return name + (disassembles_ ? ".spvasm" : ".spv");
  }

  /// The input stays in its place, since the flags before it give its stage, its language and its entry point.
  Command withoutOtherInputs(const Command& command, const Input& kept) const {
    Command result;
    auto next = inputs_.begin();
    for (size_t i = 0; i < command.size(); ++i) {
      const bool isInput = next != inputs_.end() && next->position == i;
      if (isInput) ++next;
      if (!isInput || i == kept.position) result.push_back(command[i]);
    }
    return result;
  }

  const Command& original_;
  Command unoptimized_;
  std::vector<Input> inputs_;
  std::string level_ = "-O0";
  std::string output_;
  std::optional<std::string> dependencyFile_;
  std::optional<std::string> dependencyTarget_;
  /// The first are the rules that glslc validates by.
  std::vector<std::string> options_{"--target-env=vulkan1.0", "--skip-block-layout", "--before-hlsl-legalization"};
  bool runsUnchanged_ = false;
  bool compilesApart_ = false;
  bool disassembles_ = false;
  bool keepsDebugInfo_ = false;
  bool writesDependencies_ = false;
  bool hasStage_ = false;
  bool hasFormat_ = false;
};

int compile(const GlslcCommand& glslc, const GlslcCommand::Input& input) {
  if (input.isAssembly) return platform::runProcess(glslc.unchangedFor(input)).status;
  const platform::ProcessResult compiled = platform::runProcess(glslc.unoptimizedFor(input), {.output = true});
  if (compiled.status != 0) return compiled.status;
  try {
    const Settings settings = settingsFor(glslc.optimizerFlags());
    const std::vector<uint32_t> words = optimizeOutput(compiled.output, glslc.nameOf(input), settings);
    writeFile(glslc.outputOf(input), glslc.disassembles() ? disassemble(words) : encodeLike(compiled.output, words));
    return 0;
  } catch (const Error& error) {
    printMessage("error", error.what());
    return 1;
  }
}

}  // namespace

int launchGlslc(const Command& command) {
  const GlslcCommand glslc(command);
  if (!glslc.optimizes()) return platform::runProcess(command).status;
  // glslc too goes on after an input that fails.
  int status = 0;
  for (const GlslcCommand::Input& input : glslc.inputs()) {
    if (const int result = compile(glslc, input); result != 0) status = result;
  }
  return status;
}

}  // namespace spvopt::launch
