#version 450
// glslang: -gVS
// flags: --strip-debug
// check-not: OpName|OpMemberName|OpSource|OpLine|OpModuleProcessed|DebugInfo
// check-count: 1 OpString
// check: OpString "value %f"
// check: SPV_KHR_non_semantic_info
// check: Binding 3
// flags: --strip-nonsemantic
// check-not: OpExtInst |OpExtInstImport "NonSemantic|OpExtension "SPV_KHR_non_semantic_info
// check: OpName %main
// flags: --strip-nonsemantic --strip-debug
// check-not: OpString|OpName
#extension GL_EXT_debug_printf : require
layout(binding = 3) uniform sampler2D unused;
layout(location = 0) in float value;
layout(location = 0) out float color;

void main() {
  float twice = value + value;
  debugPrintfEXT("value %f", twice);
  color = twice;
}
