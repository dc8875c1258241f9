#include "support/assembled_module.hpp"

#include <sstream>
#include <stdexcept>

#include "binary/reader.hpp"
#include "support/modules.hpp"

namespace spvopt::test {
namespace {

/// Before SPIR-V 1.4, an entry point need not list the buffers that it uses.
constexpr std::string_view kEnvironment = "spv1.3";

constexpr const char* kHeader = R"(
  OpCapability Shader
  OpCapability Linkage
  OpCapability VariablePointers
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main"
  OpExecutionMode %main LocalSize 1 1 1
)";

constexpr const char* kCommonGlobals = R"(
  %void = OpTypeVoid
  %fn = OpTypeFunction %void
  %bool = OpTypeBool
  %uint = OpTypeInt 32 0
  %int = OpTypeInt 32 1
  %u0 = OpConstant %uint 0
  %u1 = OpConstant %uint 1
  %u2 = OpConstant %uint 2
  %u3 = OpConstant %uint 3
  %unknown = OpSpecConstantTrue %bool
)";

/// Returns an OpName for each result that `code` defines.
std::string namesFor(const std::string& code) {
  std::istringstream words(code);
  std::string names;
  for (std::string word, previous; words >> word; previous = word) {
    if (word == "=") names += "OpName " + previous + " \"" + previous.substr(1) + "\"\n";
  }
  return names;
}

}  // namespace

AssembledModule::AssembledModule(const Text& text) {
  const std::string code = kCommonGlobals + text.globals + "\n%main = OpFunction %void None %fn\n%entry = OpLabel\n" +
                           text.body + "\nOpReturn\nOpFunctionEnd\n";
  const Words words = assembleText(kHeader + namesFor(code) + text.decorations + code, kEnvironment);
  if (const std::string fault = faultOf(words, kEnvironment); !fault.empty()) throw std::invalid_argument(fault);
  module_ = readModule(words);

  const auto note = [&](Instruction* instruction) { named_[instruction->name()] = instruction; };
  for (Instruction* global : module_->globals()) note(global);
  for (Function* function : module_->functions()) {
    note(function);
    for (Instruction* parameter : function->parameters()) note(parameter);
    for (Block* block : function->blocks()) {
      note(block);
      for (Instruction* instruction : block->instructions()) note(instruction);
    }
  }
}

Instruction* AssembledModule::operator[](const std::string& name) const {
  const auto found = named_.find(name);
  if (found == named_.end()) throw std::invalid_argument("the module has no %" + name);
  return found->second;
}

}  // namespace spvopt::test
