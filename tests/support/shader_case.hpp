// The shaders under shaders/ and their header lines, which shaders/README.md describes.
#pragma once

#include <string>
#include <vector>

#include "support/modules.hpp"

namespace spvopt::test {

/// A comment line of the form "key: value".
struct Directive {
  std::string key;
  std::string value;
};

/// One optimization of a shader.
struct ShaderRun {
  /// Empty for the default pipeline.
  std::string flags;
  bool isGolden = false;
  /// The lines between the one that starts this run and the one that starts the next.
  std::vector<Directive> directives;
};

struct ShaderCase {
  /// The path under shaders/.
  std::string name;
  std::string environment{kDefaultEnvironment};
  /// Flags for every run, such as those of the validator.
  std::string commonFlags;
  /// The first is the default pipeline.
  std::vector<ShaderRun> runs;
  Words input;
  /// What the outputs must behave like: the input, unless a "reference:" line gives a module in its place.
  Words reference;

  /// The value of the first header line with this key, in whichever run; empty if there is none.
  std::string valueOf(std::string_view key) const;
};

/// The paths under shaders/ of all the shaders that the installed tools can take, sorted.
std::vector<std::string> shaderNames();

/// Parses and compiles a shader.
ShaderCase loadShader(const std::string& name);

/// Makes each shader a test case, named by its path and tagged [shader].
void registerShaderTests();

}  // namespace spvopt::test
