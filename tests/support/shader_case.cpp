#include "support/shader_case.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "driver/files/files.hpp"
#include "support/paths.hpp"

namespace spvopt::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtensions[] = {".spvasm", ".comp", ".vert", ".frag", ".geom",  ".tesc",
                                            ".tese",   ".mesh", ".task", ".rgen", ".rchit", ".rmiss"};

std::string trimmed(const std::string& text) {
  const size_t start = std::min(text.find_first_not_of(' '), text.size());
  return text.substr(start, text.find_last_not_of(' ') + 1 - start);
}

/// A key is one lower-case word, which tells a directive from prose.
std::vector<Directive> parseDirectives(const std::string& source, std::string_view commentMark) {
  std::vector<Directive> directives;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(commentMark)) continue;
    line = trimmed(line.substr(commentMark.size()));
    const size_t colon = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz-_");
    if (colon == line.npos || line[colon] != ':') continue;
    directives.push_back({line.substr(0, colon), trimmed(line.substr(colon + 1))});
  }
  return directives;
}

/// Debug information embeds the source, where each check would find its own pattern.
std::string withoutCommentLines(const std::string& source) {
  std::istringstream lines(source);
  std::string text;
  for (std::string line; std::getline(lines, line);) text += line.starts_with("//") ? "\n" : line + "\n";
  return text;
}

std::vector<Directive> directivesOf(const fs::path& path) {
  return parseDirectives(readFile(path), path.extension() == ".spvasm" ? ";" : "//");
}

bool needsNewerTools(const fs::path& path) {
  const std::string installed = spvSoftwareVersionString();
  const double year = std::stod(installed.substr(installed.starts_with('v') ? 1 : 0));
  return std::ranges::any_of(directivesOf(path), [&](const Directive& directive) {
    return directive.key == "min-spirv-tools" && year < std::stod(directive.value);
  });
}

}  // namespace

std::string ShaderCase::valueOf(std::string_view key) const {
  for (const ShaderRun& run : runs) {
    const auto directive = std::ranges::find(run.directives, key, &Directive::key);
    if (directive != run.directives.end()) return directive->value;
  }
  return "";
}

std::vector<std::string> shaderNames() {
  const fs::path root = sourcePath("shaders");
  std::vector<std::string> names;
  for (const fs::path& path : fs::recursive_directory_iterator(root)) {
    const bool isShader = std::ranges::count(kExtensions, path.extension().native()) != 0;
    if (isShader && !needsNewerTools(path)) names.push_back(path.lexically_relative(root));
  }
  std::ranges::sort(names);
  return names;
}

ShaderCase loadShader(const std::string& name) {
  const std::string source = readFile(sourcePath("shaders/" + name));
  const std::string stage = name.substr(name.rfind('.') + 1);
  const bool isAssembly = stage == "spvasm";

  ShaderCase shader{.name = name, .runs = {ShaderRun()}};
  for (Directive& directive : directivesOf(sourcePath("shaders/" + name))) {
    if (directive.key == "flags" || directive.key == "golden") {
      shader.runs.push_back({.flags = directive.value, .isGolden = directive.key == "golden"});
    } else {
      shader.runs.back().directives.push_back(std::move(directive));
    }
  }
  if (const std::string environment = shader.valueOf("target-env"); !environment.empty()) {
    shader.environment = environment;
  }
  shader.commonFlags = shader.valueOf("common-flags");
  const auto compile = [&](const std::string& moreFlags) {
    return compileGlsl(withoutCommentLines(source), stage, shader.valueOf("glslang") + moreFlags, shader.environment);
  };
  shader.reference = shader.input = isAssembly ? assembleText(source, shader.environment) : compile("");
  if (const std::string reference = shader.valueOf("reference"); !reference.empty())
    shader.reference = reference.starts_with('-') ? compile(" " + reference) : loadShader(reference).input;
  return shader;
}

}  // namespace spvopt::test
