// Turns descriptor and push-constant variables into resources.

#include <algorithm>
#include <unordered_set>

#include "spv-run/error.hpp"
#include "spv-run/reflect/shader.hpp"

namespace spvrun {
namespace {

constexpr size_t kMaxParts = 1 << 16;
constexpr size_t kMaxBlockBytes = size_t{1} << 31;
constexpr size_t kBufferTexels = 1024;

// The operands of OpTypeImage.
enum ImageOperand : uint8_t { kSampledType, kDim, kDepth, kArrayed, kMultisampled, kSampled, kFormat };

bool comparesDepth(const Instruction* instruction) {
  return instruction->is(Op::ImageSampleDrefImplicitLod, Op::ImageSampleDrefExplicitLod, Op::ImageDrefGather,
                         Op::ImageSampleProjDrefImplicitLod, Op::ImageSampleProjDrefExplicitLod,
                         Op::ImageSparseSampleDrefImplicitLod, Op::ImageSparseSampleDrefExplicitLod,
                         Op::ImageSparseDrefGather);
}

/// The image and sampler variables that reach a depth comparison, and the values on the way there.
std::unordered_set<const Instruction*> findDepthCompared(const Shader& shader) {
  std::vector<const Instruction*> pending;
  std::unordered_multimap<const Instruction*, const Instruction*> arguments;
  forEachInstruction(shader, [&](const Instruction* instruction) {
    if (comparesDepth(instruction)) pending.push_back(instruction->operand(0));
    if (!instruction->is(Op::FunctionCall)) return;
    const auto& parameters = instruction->operand(0)->asFunction()->parameters();
    for (size_t i = 0; i < parameters.size(); ++i) arguments.emplace(parameters[i], instruction->operand(i + 1));
  });
  std::unordered_set<const Instruction*> reached;
  while (!pending.empty()) {
    const Instruction* value = pending.back();
    pending.pop_back();
    if (!reached.insert(value).second) continue;
    if (value->is(Op::Load, Op::CopyObject, Op::Image, Op::SampledImage) || value->isAccessChain()) {
      pending.push_back(value->operand(0));
    }
    if (value->is(Op::SampledImage)) pending.push_back(value->operand(1));
    for (auto [at, end] = arguments.equal_range(value); at != end; ++at) pending.push_back(at->second);
  }
  return reached;
}

ImageDim imageDim(Dim dim) {
  switch (dim) {
  case Dim::Dim1D: return ImageDim::Line;
  case Dim::Dim3D: return ImageDim::Volume;
  case Dim::Cube: return ImageDim::Cube;
  default: return ImageDim::Plane;
  }
}

void describeImage(Resource& resource, const Type* type) {
  const bool isCombined = type->is(Op::TypeSampledImage);
  if (isCombined) type = type->typeOperand(0);
  const Dim dim{type->literal(kDim)};
  const bool isStorage = type->literal(kSampled) == 2;
  Image& image = resource.image;
  image.dim = imageDim(dim);
  image.arrayed = type->literal(kArrayed) != 0;
  image.multisampled = type->literal(kMultisampled) != 0;
  image.mipmapped = !isStorage && !image.multisampled;
  image.format = image.depthCompared
                     ? depthFormat()
                     : texelFormat(type->literal(kFormat), scalarTypeOf(type->typeOperand(kSampledType)));
  resource.layout = image.layout();
  if (dim == Dim::Buffer) {
    resource.kind = isStorage ? ResourceKind::StorageTexelBuffer : ResourceKind::UniformTexelBuffer;
    resource.layout = Layout::packed(image.format.component, {kBufferTexels, image.format.components});
  } else if (dim == Dim::SubpassData) {
    if (image.multisampled) throw RunError("multisampled input attachments are not supported");
    resource.kind = ResourceKind::InputAttachment;
  } else if (isStorage) {
    resource.kind = ResourceKind::StorageImage;
  } else {
    resource.kind = isCombined ? ResourceKind::CombinedImageSampler : ResourceKind::SampledImage;
  }
  resource.size = resource.layout.size();
}

class ResourceReader {
 public:
  ResourceReader(const Shader& shader, Interface& interface)
      : shader_(shader), interface_(interface), depthCompared_(findDepthCompared(shader)) {}

  void read() {
    for (const Instruction* variable : shader_.variables()) {
      if (auto resource = describe(variable)) addResource(interface_.resources, *resource);
    }
    // Laying out one pointee may find further ones.
    for (size_t i = 0; i < pointees_.size(); ++i) {
      Resource pointee{.kind = ResourceKind::AddressedBuffer, .name = pointees_[i]->pointee()->name()};
      layOut(pointee, pointees_[i]->pointee(), pointees_[i]->decorationValue(Decoration::ArrayStride));
      interface_.pointees.push_back(std::move(pointee));
    }
  }

 private:
  /// A part of a block. The decorations of the nearest struct member say how a matrix within it is laid out.
  struct Part {
    Type* type;
    Field field;
    uint32_t matrixStride = 0;
    bool rowMajor = false;
  };

  std::optional<Resource> describe(const Instruction* variable) {
    const StorageClass storage = variable->type()->storageClass();
    const auto binding = bindingOf(variable);
    if (variable->is(Op::UntypedVariableKHR) && storage != StorageClass::Workgroup) {
      throw RunError("untyped variables and descriptor heaps are not supported");
    }
    if (!binding && storage != StorageClass::PushConstant) return std::nullopt;

    Resource resource{.name = variable->name(),
                      .binding = binding.value_or(Binding{}),
                      .location = variable->decorationValue(Decoration::InputAttachmentIndex).value_or(0),
                      .image = {.depthCompared = depthCompared_.contains(variable)}};
    Type* type = variable->type()->pointee();
    for (; type->isArray() || type->isRuntimeArray(); type = type->member()) {
      resource.descriptors *= type->isArray() ? shader_.lengthOf(type) : kRuntimeDescriptors;
    }
    if (type->is(Op::TypeSampler)) {
      resource.kind = ResourceKind::Sampler;
    } else if (type->is(Op::TypeImage, Op::TypeSampledImage)) {
      describeImage(resource, type);
    } else if (type->isStruct()) {
      resource.kind = bufferKind(storage, type);
      if (resource.name.empty()) resource.name = type->name();
      layOut(resource, type, std::nullopt);
    } else {
      throw RunError("acceleration structures and other such handles are not supported");
    }
    return resource;
  }

  static ResourceKind bufferKind(StorageClass storage, const Type* block) {
    if (storage == StorageClass::PushConstant) return ResourceKind::PushConstants;
    const bool isUniform = storage == StorageClass::Uniform && !block->hasDecoration(Decoration::BufferBlock);
    return isUniform ? ResourceKind::UniformBuffer : ResourceKind::StorageBuffer;
  }

  /// With a stride, the resource holds any number of values of the type.
  void layOut(Resource& resource, Type* type, std::optional<uint32_t> stride) {
    std::vector<Part> parts{{type}};
    if (stride && !type->hasUnknownSize()) repeat(parts[0].field, Dimension::kRuntime, *stride);
    for (size_t next = 0; next < parts.size(); ++next) {
      if (parts.size() > kMaxParts) throw RunError(resource.description() + " has too many members");
      Part part = std::move(parts[next]);
      unwrapArrays(part);
      if (part.type->isStruct()) {
        for (uint32_t i = 0; i < part.type->memberCount(); ++i) parts.push_back(memberPart(part, i));
      } else {
        resource.layout.fields.push_back(leafField(part));
      }
    }
    resource.size = resource.layout.size();
    if (resource.size > kMaxBlockBytes) throw RunError(resource.description() + " is larger than 2 GiB");
  }

  static void repeat(Field& field, size_t count, size_t stride) {
    field.path += "[]";
    field.dimensions.push_back({count, stride});
  }

  void unwrapArrays(Part& part) const {
    for (; part.type->isArray() || part.type->isRuntimeArray(); part.type = part.type->member()) {
      repeat(part.field, shader_.lengthOf(part.type), part.type->decorationValue(Decoration::ArrayStride).value_or(0));
    }
  }

  static Part memberPart(const Part& whole, uint32_t i) {
    Part part{whole.type->member(i), whole.field, memberDecoration(whole.type, i, Decoration::MatrixStride).value_or(0),
              whole.type->findMemberDecoration(i, Decoration::RowMajor) != nullptr};
    part.field.path += (part.field.path.empty() ? "" : ".") + memberName(whole.type, i);
    part.field.offset += memberDecoration(whole.type, i, Decoration::Offset).value_or(0);
    return part;
  }

  Field leafField(const Part& part) {
    Field field = part.field;
    if (part.type->isAnyPointer()) {
      field.type = kAddress;
      field.pointee = std::find(pointees_.begin(), pointees_.end(), part.type) - pointees_.begin();
      if (field.pointee == pointees_.size()) pointees_.push_back(part.type);
      return field;
    }
    Type* column = part.type->isMatrix() ? part.type->member() : part.type;
    field.type = scalarTypeOf(column->scalarType());
    const bool byRows = part.type->isMatrix() && part.rowMajor;
    if (part.type->isMatrix()) repeat(field, part.type->memberCount(), byRows ? field.type.size() : part.matrixStride);
    if (column->isVector()) repeat(field, column->laneCount(), byRows ? part.matrixStride : field.type.size());
    return field;
  }

  const Shader& shader_;
  Interface& interface_;
  std::unordered_set<const Instruction*> depthCompared_;
  std::vector<const Type*> pointees_;  ///< Pointer types, by `Field::pointee`.
};

bool isForSampling(ResourceKind kind) {
  return kind >= ResourceKind::Sampler && kind <= ResourceKind::CombinedImageSampler;
}

}  // namespace

void reflectResources(const Shader& shader, Interface& interface) { ResourceReader(shader, interface).read(); }

void addResource(std::vector<Resource>& resources, const Resource& resource) {
  const auto known = std::find_if(resources.begin(), resources.end(), [&](const Resource& other) {
    return other.hasDescriptor() == resource.hasDescriptor() &&
           (!other.hasDescriptor() || other.binding == resource.binding);
  });
  if (known == resources.end()) {
    resources.push_back(resource);
    return;
  }
  const uint32_t descriptors = std::max(known->descriptors, resource.descriptors);
  if (known->kind != resource.kind) {
    // HLSL and Rust give an image and its sampler one binding.
    if (!isForSampling(known->kind) || !isForSampling(resource.kind)) {
      throw RunError(known->description() + " and " + resource.description() + " share a binding");
    }
    if (known->kind == ResourceKind::Sampler) *known = resource;
    known->kind = ResourceKind::CombinedImageSampler;
  }
  known->descriptors = descriptors;
  if (known->isImage()) return;
  known->size = std::max(known->size, resource.size);
  if (known->layout.runtimeStride() == 0 && resource.layout.runtimeStride() != 0) known->layout = resource.layout;
}

}  // namespace spvrun
