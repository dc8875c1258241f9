// glslang writes a file for each stage that it links, and its dependency file is the only list of them. With -o there
// is one, which is sent to a temporary folder. Without, they cannot be sent elsewhere, and are taken from where they
// lie.
#include <algorithm>
#include <cctype>
#include <cstdio>
#include <filesystem>
#include <optional>

#include "compilers.hpp"
#include "driver/files/files.hpp"
#include "output.hpp"
#include "platform/path.hpp"
#include "platform/process.hpp"
#include "platform/temporary_folder.hpp"
#include "platform/termination.hpp"

namespace spvopt::launch {
namespace {

/// glslang ignores the case of long flags.
std::string normalizeFlag(std::string argument) {
  const auto lower = [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); };
  if (argument.starts_with("--")) std::ranges::transform(argument, argument.begin(), lower);
  return argument;
}

/// These are the flags whose value could be taken for a flag or for the name of an HLSL file.
bool takesText(std::string_view flag) {
  constexpr std::string_view kFlags[] = {"-o",
                                         "-S",
                                         "-e",
                                         "--depfile",
                                         "--vn",
                                         "--variable-name",
                                         "--d",
                                         "--u",
                                         "--p",
                                         "--define-macro",
                                         "--preamble-text",
                                         "--undef-macro"};
  return std::ranges::find(kFlags, flag) != std::end(kFlags);
}

class GlslangCommand {
 public:
  explicit GlslangCommand(const Command& command) : unoptimized_{command[0], "-Od"} {
    for (size_t i = 1; i < command.size(); ++i) {
      const std::string flag = normalizeFlag(command[i]);
      if (!takesText(flag)) {
        if (readFlag(flag)) unoptimized_.push_back(command[i]);
      } else if (++i == command.size()) {
        runsUnchanged_ = true;
      } else if (flag == "-o") {
        output = command[i];
      } else if (flag == "--depfile") {
        dependencyFile = command[i];
      } else {
        hasStage_ |= flag == "-S";
        unoptimized_.insert(unoptimized_.end(), {command[i - 1], command[i]});
      }
    }
  }

  /// glslang does not look at the names of files once -S has given the stage.
  bool isHlsl() const { return readsHlsl_ || (hasHlslFile_ && !hasStage_); }

  bool optimizes() const { return !runsUnchanged_ && (isHlsl() || forSpeed_ || forSize_); }

  std::vector<std::string> optimizerFlags() const {
    std::vector<std::string> flags{validates_ ? "--skip-block-layout" : "--skip-validation"};
    if (isHlsl()) flags.emplace_back("--legalize-hlsl");
    if (forSpeed_) flags.emplace_back("-O");
    if (forSize_) flags.emplace_back("-Os");
    return flags;
  }

  /// It lacks -o and --depfile. glslang still strips what -g0 asks it to.
  const Command& unoptimized() const { return unoptimized_; }

  std::optional<std::string> output;
  std::optional<std::string> dependencyFile;
  bool disassembles = false;

 private:
  /// Returns whether the compiler should still get the argument.
  bool readFlag(const std::string& flag) {
    forSpeed_ |= flag == "-O";
    forSize_ |= flag == "-Os";
    disassembles |= flag == "--spirv-dis";
    validates_ |= flag == "--spirv-val";
    readsHlsl_ |= flag == "-D";
    hasHlslFile_ |= !flag.starts_with('-') && flag.ends_with(".hlsl");
    // -H prints the module in a form that only glslang can make, and the last two write no module.
    runsUnchanged_ |= flag == "-Od" || flag == "-H" || flag == "-E" || flag == "-m";
    return flag != "-O" && flag != "-Os" && flag != "--spirv-dis";
  }

  Command unoptimized_;
  bool runsUnchanged_ = false;
  bool forSpeed_ = false;
  bool forSize_ = false;
  bool validates_ = false;
  bool readsHlsl_ = false;
  bool hasHlslFile_ = false;
  bool hasStage_ = false;
};

/// Spells a path as glslang does in a dependency file.
std::string escapeForMake(std::string_view path) {
  std::string text;
  for (const char letter : path) {
    if (std::string_view(" :#[]\\").find(letter) != std::string_view::npos) text += '\\';
    if (letter == '$') text += '$';
    text += letter;
  }
  return text;
}

std::string replaceAll(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// With -Od, glslang warns that HLSL is left illegal, which is untrue of what the launcher writes.
std::string withoutLegalizationWarning(std::string messages) {
  const std::string warning = "WARNING: AST will form illegal SPIR-V; need to transform to legalize";
  for (const std::string& text : {warning + "\r\n", warning + "\n", warning})
    messages = replaceAll(std::move(messages), text, "");
  return messages;
}

/// The stream of the messages depends on the version of glslang.
int compileHlsl(const Command& command) {
  const platform::ProcessResult result = platform::runProcess(command, {.output = true, .errors = true});
  std::fputs(withoutLegalizationWarning(result.errors).c_str(), stderr);
  writeFile("-", withoutLegalizationWarning(result.output));
  return result.status;
}

/// The names that glslang chooses, such as vert.spv, need no escapes.
std::vector<std::string> targetsOf(const std::string& rules) {
  std::vector<std::string> targets;
  for (size_t start = 0; start < rules.size(); start = std::min(rules.find('\n', start), rules.size()) + 1) {
    targets.push_back(rules.substr(start, rules.find(':', start) - start));
  }
  return targets;
}

/// To glslang, "-" is a file like any other.
std::string asFileName(const std::string& path) { return path == "-" ? "./-" : path; }

struct CompiledModule {
  std::string destination;
  std::string contents;
};

struct Compilation {
  int status = 0;
  std::vector<CompiledModule> modules;
  /// The text of the dependency file, unless the compiler wrote none.
  std::optional<std::string> rules;
};

/// It leaves no file behind, so after a failure or a signal no build can take an unoptimized one for finished.
Compilation compileUnoptimized(const GlslangCommand& glslang) {
  const platform::TerminationGuard guard;
  const platform::TemporaryFolder folder;
  const std::string modulePath = folder.path() + "/module";
  const std::string rulesPath = folder.path() + "/rules";
  Command unoptimized = glslang.unoptimized();
  unoptimized.insert(unoptimized.begin() + 1, {"--depfile", rulesPath});
  if (glslang.output) unoptimized.insert(unoptimized.begin() + 1, {"-o", modulePath});
  Compilation result{glslang.isHlsl() ? compileHlsl(unoptimized) : platform::runProcess(unoptimized).status};
  if (result.status != 0 || !platform::pathExists(rulesPath)) return result;

  std::string& rules = result.rules.emplace(readFile(rulesPath));
  if (!glslang.output) {
    for (const std::string& file : targetsOf(rules)) result.modules.push_back({file, readFile(file)});
    for (const CompiledModule& module : result.modules) std::filesystem::remove(platform::toPath(module.destination));
  } else if (!rules.empty()) {
    result.modules.push_back({*glslang.output, readFile(modulePath)});
    rules = replaceAll(std::move(rules), escapeForMake(modulePath), escapeForMake(*glslang.output));
  }
  return result;
}

}  // namespace

int launchGlslang(const Command& command) {
  const GlslangCommand glslang(command);
  if (!glslang.optimizes()) return platform::runProcess(command).status;
  const Settings settings = settingsFor(glslang.optimizerFlags());
  const Compilation compilation = compileUnoptimized(glslang);
  for (const auto& [destination, contents] : compilation.modules) {
    const std::vector<uint32_t> words = optimizeOutput(contents, destination, settings);
    if (glslang.disassembles) writeFile("-", disassemble(words));
    writeFile(asFileName(destination), encodeLike(contents, words));
  }
  if (glslang.dependencyFile && compilation.rules) writeFile(asFileName(*glslang.dependencyFile), *compilation.rules);
  return compilation.status;
}

}  // namespace spvopt::launch
