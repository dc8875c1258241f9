#pragma once

#include "driver/words.hpp"
#include "support/catch.hpp"
#include "support/modules.hpp"
#include "support/sandbox.hpp"

namespace spvopt::test {

/// Valid, with one local variable that the default pipeline removes.
inline const std::string kSample = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %in %out
OpExecutionMode %main OriginUpperLeft
OpName %main "main"
OpDecorate %in Location 0
OpDecorate %out Location 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%p_local = OpTypePointer Function %float
%p_in = OpTypePointer Input %float
%p_out = OpTypePointer Output %float
%in = OpVariable %p_in Input
%out = OpVariable %p_out Output
%main = OpFunction %void None %fn
%entry = OpLabel
%local = OpVariable %p_local Function
%x = OpLoad %float %in
OpStore %local %x
%y = OpLoad %float %local
%square = OpFMul %float %y %y
OpStore %out %square
OpReturn
OpFunctionEnd
)";

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

/// It can be read and optimized, but the validator rejects it before and after.
inline const std::string kInvalidSample = replaced(kSample, "OpFMul", "OpIMul");

inline std::string binaryOf(const std::string& assembly) { return std::string(asBytes(assembleText(assembly))); }
inline std::string optimizedSample() { return std::string(asBytes(optimized(assembleText(kSample)))); }

/// Holds the samples as in.spv and invalid.spv.
struct SampleSandbox : Sandbox {
  SampleSandbox() {
    write("in.spv", binaryOf(kSample));
    write("invalid.spv", binaryOf(kInvalidSample));
  }

  /// Runs a command that must succeed.
  CommandResult succeed(const std::string& command) const {
    CommandResult result = run(command);
    INFO(command + "\n" + result.err);
    REQUIRE(result.status == 0);
    return result;
  }

  /// Runs a command that must exit with 1 and an error that holds `message`.
  void fail(const std::string& command, const std::string& message) const {
    const CommandResult result = run(command);
    INFO(command);
    CHECK(result.status == 1);
    CHECK(result.err.starts_with("error: "));
    CHECK_THAT(result.err, hasText(message));
  }
};

}  // namespace spvopt::test
