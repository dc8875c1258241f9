#include "driver/validator/spirv_tools.hpp"
#include "spv-run/instrument/instrument.hpp"

namespace spvrun {
namespace {

/// The sections of a module in assembly, with the definitions that every feeder has.
struct Listing {
  std::string capabilities = "OpCapability Shader\n";
  std::string interface = "%position %pointSize";
  std::string decorations = "OpDecorate %position BuiltIn Position\nOpDecorate %pointSize BuiltIn PointSize\n";
  std::string globals =
      "%void = OpTypeVoid\n%signature = OpTypeFunction %void\n"
      "%f32 = OpTypeFloat 32\n%f32x4 = OpTypeVector %f32 4\n"
      "%positionPointer = OpTypePointer Output %f32x4\n%position = OpVariable %positionPointer Output\n"
      "%sizePointer = OpTypePointer Output %f32\n%pointSize = OpVariable %sizePointer Output\n";
  std::string body;

  void defineOnce(const std::string& id, const std::string& definition) {
    if (globals.find("\n" + id + " = ") == std::string::npos) globals += id + " = " + definition + "\n";
  }

  std::string typeOf(const Slot& slot) {
    const std::string bits = std::to_string(slot.type.bits);
    std::string scalar = "%" + scalarTypeName(slot.type);
    if (slot.type.bits == 16) capabilities += "OpCapability StorageInputOutput16\n";
    defineOnce(scalar, slot.type.isFloat()
                           ? "OpTypeFloat " + bits
                           : "OpTypeInt " + bits + (slot.type.kind == ScalarKind::Signed ? " 1" : " 0"));
    if (slot.count == 1) return scalar;
    std::string vector = scalar + "x" + std::to_string(slot.count);
    defineOnce(vector, "OpTypeVector " + scalar + " " + std::to_string(slot.count));
    return vector;
  }

  std::string addVariable(const Slot& slot, const std::string& storage) {
    const std::string location = std::to_string(slot.location);
    const std::string component = std::to_string(slot.component);
    const std::string type = typeOf(slot);
    std::string id = "%" + storage + location + "_" + component;
    defineOnce(type + storage, "OpTypePointer " + storage + " " + type);
    defineOnce(id, "OpVariable " + type + storage + " " + storage);
    interface += " " + id;
    decorations +=
        "OpDecorate " + id + " Location " + location + "\nOpDecorate " + id + " Component " + component + "\n";
    return id;
  }

  void copyAttribute(const Slot& slot, const std::string& output) {
    const std::string input = addVariable(slot, "Input");
    body += input + "Value = OpLoad " + typeOf(slot) + " " + input + "\nOpStore " + output + " " + input + "Value\n";
  }
};

}  // namespace

std::vector<uint32_t> buildFeeder(const std::vector<Slot>& slots, uint32_t positionLocation, float pointSize) {
  Listing listing;
  listing.defineOnce("%size", "OpConstant %f32 " + std::to_string(pointSize));
  listing.copyAttribute({.type = kF32, .location = positionLocation, .count = 4}, "%position");
  for (const Slot& slot : slots) listing.copyAttribute(slot, listing.addVariable(slot, "Output"));
  return spvopt::assemble(listing.capabilities + "OpMemoryModel Logical GLSL450\nOpEntryPoint Vertex %main \"main\" " +
                              listing.interface + "\n" + listing.decorations + listing.globals +
                              "%main = OpFunction %void None %signature\n%entry = OpLabel\n" + listing.body +
                              "OpStore %pointSize %size\nOpReturn\nOpFunctionEnd\n",
                          SPV_ENV_VULKAN_1_1);
}

}  // namespace spvrun
