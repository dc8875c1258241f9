// glslang in process. It parses its built-in functions once, which takes longer than many programs do.
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "spv-fuzz/glsl_compiler.hpp"

namespace spvopt::fuzz {

std::vector<uint32_t> compileGlsl(const std::string& path, const CompileOptions& options) {
  using namespace glslang;
  [[maybe_unused]] static const bool initialized = InitializeProcess();
  constexpr EShTargetClientVersion kVulkan[] = {EShTargetVulkan_1_0, EShTargetVulkan_1_1, EShTargetVulkan_1_2,
                                                EShTargetVulkan_1_3};
  constexpr EShTargetLanguageVersion kSpirv[] = {EShTargetSpv_1_0, EShTargetSpv_1_3, EShTargetSpv_1_5,
                                                 EShTargetSpv_1_6};
  constexpr int kDialectVersion = 100;
  const bool nonSemantic = options.debugInfo == DebugInfo::NonSemantic;
  SpvOptions spvOptions;
  spvOptions.generateDebugInfo = options.debugInfo != DebugInfo::None;
  spvOptions.emitNonSemanticShaderDebugInfo = spvOptions.emitNonSemanticShaderDebugSource = nonSemantic;
  const auto messages = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules |
                                                 (spvOptions.generateDebugInfo ? EShMsgDebugInfo : EShMsgDefault));

  const std::string source = readFile(path);
  const char* text = source.c_str();
  const char* name = "program.comp";
  TShader shader(EShLangCompute);
  shader.setStringsWithLengthsAndNames(&text, nullptr, &name, 1);
  shader.setEnvInput(EShSourceGlsl, EShLangCompute, EShClientVulkan, kDialectVersion);
  shader.setEnvClient(EShClientVulkan, kVulkan[options.vulkanMinor]);
  shader.setEnvTarget(EShTargetSpv, kSpirv[options.vulkanMinor]);
  shader.setDebugInfo(nonSemantic);
  if (!shader.parse(GetDefaultResources(), kDialectVersion, false, messages)) throw Error(shader.getInfoLog());

  TProgram program;
  program.addShader(&shader);
  if (!program.link(messages)) throw Error(program.getInfoLog());
  std::vector<uint32_t> words;
  GlslangToSpv(*program.getIntermediate(EShLangCompute), words, &spvOptions);
  return words;
}

}  // namespace spvopt::fuzz
