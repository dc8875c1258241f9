#pragma once

#include <map>
#include <string>

#include "ir/module.hpp"

namespace spvopt::test {

/// A small compute shader for the test of an analysis, whose instructions are found by their names in the assembly.
/// The text may use %void, %fn, %bool, %uint, %int, the constants %u0 to %u3, and a condition %unknown.
class AssembledModule {
 public:
  struct Text {
    std::string decorations;
    /// Types, constants, variables and other functions.
    std::string globals;
    /// The code of %main, between its label %entry and its OpReturn.
    std::string body;
  };

  /// Throws unless the module is valid.
  explicit AssembledModule(const Text& text);

  Module& module() const { return *module_; }
  Function& main() const { return *(*this)["main"]->asFunction(); }
  Block* block(const std::string& name) const { return (*this)[name]->asBlock(); }
  /// Takes a name without its percent sign. An instruction that has no result is found with next().
  Instruction* operator[](const std::string& name) const;

 private:
  std::unique_ptr<Module> module_;
  std::map<std::string, Instruction*> named_;
};

}  // namespace spvopt::test
