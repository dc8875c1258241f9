#include "benchmark/radeon/isa/reflection.hpp"

#include <set>
#include <spirv/unified1/spirv.hpp>
#include <stdexcept>

namespace isa {
namespace {

constexpr size_t kHeaderWords = 5;
/// A descriptor array gets this many elements where the module does not give its length.
constexpr uint32_t kUnknownLength = 1024;

spv::Op opcodeOf(Words instruction) { return static_cast<spv::Op>(instruction[0] & spv::OpCodeMask); }

class Reflector {
 public:
  void visit(Words instruction) {
    switch (opcodeOf(instruction)) {
    case spv::OpEntryPoint: addEntryPoint(instruction); break;
    case spv::OpDecorate: addDecoration(instruction); break;
    case spv::OpTypeImage:
    case spv::OpTypeSampler:
    case spv::OpTypeSampledImage:
    case spv::OpTypeArray:
    case spv::OpTypeRuntimeArray:
    case spv::OpTypeStruct:
    case spv::OpTypePointer:
    case spv::OpTypeAccelerationStructureKHR: types_[instruction[1]] = instruction; break;
    case spv::OpConstant:
    case spv::OpSpecConstant: constants_[instruction[2]] = instruction[3]; break;
    case spv::OpVariable: addVariable(instruction); break;
    default: break;
    }
  }

  const Reflection& result() const { return result_; }

 private:
  void addEntryPoint(Words instruction) {
    const char* name = reinterpret_cast<const char*>(&instruction[3]);
    switch (instruction[1]) {
    case spv::ExecutionModelVertex: result_.entryPoints.push_back({VK_SHADER_STAGE_VERTEX_BIT, name}); break;
    case spv::ExecutionModelFragment: result_.entryPoints.push_back({VK_SHADER_STAGE_FRAGMENT_BIT, name}); break;
    case spv::ExecutionModelGLCompute: result_.entryPoints.push_back({VK_SHADER_STAGE_COMPUTE_BIT, name}); break;
    default: break;
    }
  }

  void addDecoration(Words instruction) {
    switch (instruction[2]) {
    case spv::DecorationDescriptorSet: setOf_[instruction[1]] = instruction[3]; break;
    case spv::DecorationBinding: bindingOf_[instruction[1]] = instruction[3]; break;
    case spv::DecorationBufferBlock: bufferBlocks_.insert(instruction[1]); break;
    default: break;
    }
  }

  void addVariable(Words variable) {
    const auto binding = bindingOf_.find(variable[2]);
    if (binding == bindingOf_.end()) return;
    Words type = types_.at(types_.at(variable[1])[3]);
    uint32_t count = 1;
    for (; opcodeOf(type) == spv::OpTypeArray || opcodeOf(type) == spv::OpTypeRuntimeArray; type = types_.at(type[2]))
      count *=
          opcodeOf(type) == spv::OpTypeArray && constants_.contains(type[3]) ? constants_[type[3]] : kUnknownLength;

    const VkDescriptorType kind = descriptorType(type, variable[3]);
    const auto [slot, isNew] = result_.sets[setOf_[variable[2]]].insert(
        {binding->second, {binding->second, kind, count, VK_SHADER_STAGE_ALL}});
    // HLSL declares an image and its sampler as two variables with one binding.
    if (!isNew && slot->second.descriptorType != kind && kind <= VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE)
      slot->second.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }

  VkDescriptorType descriptorType(Words type, uint32_t storageClass) const {
    switch (opcodeOf(type)) {
    case spv::OpTypeSampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
    case spv::OpTypeImage: return imageDescriptorType(type);
    case spv::OpTypeSampledImage:
      return types_.at(type[2])[3] == spv::DimBuffer ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
                                                     : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case spv::OpTypeStruct:
      return storageClass == spv::StorageClassStorageBuffer || bufferBlocks_.contains(type[1])
                 ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                 : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    default: return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    }
  }

  static VkDescriptorType imageDescriptorType(Words image) {
    const uint32_t dimension = image[3];
    const bool isStorage = image[7] == 2;
    if (dimension == spv::DimSubpassData) return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    if (dimension == spv::DimBuffer)
      return isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    return isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  }

  Reflection result_;
  std::map<uint32_t, Words> types_;
  std::map<uint32_t, uint32_t> constants_, setOf_, bindingOf_;
  std::set<uint32_t> bufferBlocks_;
};

}  // namespace

Reflection reflect(Words module) {
  if (module.size() < kHeaderWords || module[0] != spv::MagicNumber) throw std::runtime_error("it is not SPIR-V");
  Reflector reflector;
  for (Words rest = module.subspan(kHeaderWords); !rest.empty();) {
    const size_t length = rest[0] >> spv::WordCountShift;
    if (length == 0 || length > rest.size()) throw std::runtime_error("an instruction has a wrong length");
    reflector.visit(rest.first(length));
    rest = rest.subspan(length);
  }
  return reflector.result();
}

}  // namespace isa
