// OpTraceNV names the payload by its location, so no instruction has the variable as an operand.
// target-env: vulkan1.1
// check: OpVariable .* IncomingRayPayload
#version 460
#extension GL_NV_ray_tracing : require
layout(binding = 0) uniform accelerationStructureNV as;
layout(location = 1) rayPayloadInNV vec4 prd;
void main() {  // a portal: hands its own payload on
  traceNV(as, 0, 0xff, 0, 0, 0, gl_WorldRayOriginNV + gl_HitTNV * gl_WorldRayDirectionNV, 0.01, gl_WorldRayDirectionNV, 100.0, 1);
}
