#include "ir/effects.hpp"

#include "ir/constants.hpp"
#include "ir/descriptors.hpp"
#include "ir/grammar.hpp"

namespace spvopt {
namespace {

using namespace effect;

/// Whether `chain` selects a Volatile or Coherent member at any level.
bool passesVolatileMember(const Instruction& chain) {
  const Type* type = chain.operand(0)->type()->pointee();
  for (const Instruction* index : chain.values(1)) {
    if (!type->hasVolatileMember()) return false;
    const auto member = static_cast<std::uint32_t>(type->isStruct() ? constantIndex(index).value_or(0) : 0);
    if (type->findMemberDecoration(member, Decoration::Volatile) ||
        type->findMemberDecoration(member, Decoration::Coherent)) {
      return true;
    }
    type = type->member(member);
  }
  return false;
}

/// Whether a pointer or image of unknown origin, such as a parameter, may refer to a Volatile or Coherent resource.
bool mayBeVolatileResource(const Instruction& source) {
  if (source.isGlobal()) return false;
  if (!source.type()->isAnyPointer()) return true;
  const StorageClass storage = source.type()->storageClass();
  return storage == StorageClass::StorageBuffer || storage == StorageClass::Uniform ||
         storage == StorageClass::UniformConstant;
}

/// Follows a pointer or an image back to its variable. If the chain is too long or reaches a phi or a select, the
/// answer is yes for all memory that other invocations can write, except physical buffers. It leaves `source` where it
/// stopped.
bool traceVolatile(const Instruction*& source) {
  constexpr int kMaxChainDepth = 64;
  if (source->type()->isPointer() && source->type()->pointee()->hasVolatileMember()) return true;
  for (int step = 0; step < kMaxChainDepth; ++step) {
    if (source->isMarkedVolatile()) return true;
    if (source->isAccessChain()) {
      if (passesVolatileMember(*source)) return true;
    } else if (source->is(Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR)) {
      if (source->typeOperand(0)->hasVolatileMember()) return true;
      source = source->operand(1);
      continue;
    } else if (source->is(Op::Phi, Op::Select)) {
      break;
    } else if (!source->is(Op::CopyObject, Op::PtrAccessChain, Op::InBoundsPtrAccessChain) &&
               !(source->is(Op::Load) && source->type()->containsOpaque())) {
      return mayBeVolatileResource(*source);
    }
    source = source->operand(0);
  }
  if (!source->type()->isAnyPointer()) return true;
  const StorageClass storage = source->type()->storageClass();
  return storage != StorageClass::Function && storage != StorageClass::Private &&
         storage != StorageClass::PhysicalStorageBuffer;
}

bool mayBeVolatile(const Instruction* source) { return traceVolatile(source); }

/// In a shader, a conversion with a rounding mode may only be used by a store to a buffer or an output.
bool storesRoundedValue(const Instruction& access) {
  return access.is(Op::Store) && access.operand(1)->hasDecoration(Decoration::FPRoundingMode) &&
         access.operand(0)->type()->storageClass() != StorageClass::Function;
}

unsigned descriptorEffects(const Instruction* resource) {
  return needsUniformDescriptor(*resource) ? kConvergent : kNone;
}

unsigned loadEffects(const Instruction& load) {
  const Instruction* source = load.operand(0);
  // The decorations of an image variable speak of its texels, not of its handle.
  const bool isOrdered = hasOrderingOperands(load) || (!load.type()->containsOpaque() && traceVolatile(source));
  // Most pointers lead to a block, where there is no descriptor to pick.
  const bool isInBlock = source->is(Op::Variable) && source->type()->pointee()->isStruct();
  return kReads | (isOrdered ? kPinned : kNone) | (isInBlock ? kNone : descriptorEffects(load.operand(0)));
}

unsigned imageReadEffects(const Instruction& read) {
  const std::uint32_t operands = read.optionalMask(2);
  const bool ordered = hasBit(operands, ImageOperands::VolatileTexel) ||
                       hasBit(operands, ImageOperands::MakeTexelVisible) || mayBeVolatile(read.operand(0));
  return ordered ? kReads | kPinned : kReads;
}

unsigned imageEffects(const Instruction& instruction) {
  switch (instruction.op()) {
  case Op::ImageSampleImplicitLod:
  case Op::ImageSampleDrefImplicitLod:
  case Op::ImageSampleProjImplicitLod:
  case Op::ImageSampleProjDrefImplicitLod:
  case Op::ImageSparseSampleImplicitLod:
  case Op::ImageSparseSampleDrefImplicitLod:
  case Op::ImageQueryLod:
  // An extension lets a gather take a bias, and so use derivatives.
  case Op::ImageGather:
  case Op::ImageSparseGather: return kMayFault | kConvergent;
  // What a shader samples or fetches does not change while it runs.
  case Op::ImageSampleExplicitLod:
  case Op::ImageSampleDrefExplicitLod:
  case Op::ImageSampleProjExplicitLod:
  case Op::ImageSampleProjDrefExplicitLod:
  case Op::ImageSparseSampleExplicitLod:
  case Op::ImageSparseSampleDrefExplicitLod:
  case Op::ImageDrefGather:
  case Op::ImageSparseDrefGather:
  case Op::ImageFetch:
  case Op::ImageSparseFetch:
  case Op::ImageQuerySize:
  case Op::ImageQuerySizeLod:
  case Op::ImageQueryLevels:
  case Op::ImageQuerySamples: return kMayFault | descriptorEffects(instruction.operand(0));
  case Op::ImageSparseTexelsResident:
  case Op::SampledImage:
  case Op::Image: return kMayFault;
  case Op::ImageRead:
  case Op::ImageSparseRead: return imageReadEffects(instruction) | descriptorEffects(instruction.operand(0));
  case Op::ImageWrite: return kWrites | kPinned | descriptorEffects(instruction.operand(0));
  default: return kUnknown;
  }
}

unsigned extendedEffects(const Instruction& instruction) {
  if (instruction.isDebug()) return kIdentity;
  if (instruction.extSet() == ExtSet::OtherNonSemantic) return kReads | kPinned;
  switch (instruction.glslOp()) {
  case Glsl::None: return kUnknown;
  case Glsl::Modf:
  case Glsl::Frexp: return kWrites | kPinned;
  case Glsl::InterpolateAtCentroid:
  case Glsl::InterpolateAtSample:
  case Glsl::InterpolateAtOffset: return kMayFault | kConvergent;
  default: return kNone;
  }
}

unsigned divisionEffects(const Instruction& division) {
  const std::int64_t divisor = constantSigned(division.operand(1)).value_or(0);
  return divisor == 0 || divisor == -1 ? kMayFault : kNone;
}

bool isCooperative(const Type& type) { return type.is(Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV); }

unsigned arithmeticEffects(const Instruction& instruction) {
  if (instruction.is(Op::CooperativeMatrixReduceNV)) return kUnknown;
  if (isCooperative(*instruction.type())) return kMayFault | kConvergent;
  if (instruction.is(Op::UDiv, Op::SDiv, Op::UMod, Op::SRem, Op::SMod)) return divisionEffects(instruction);
  if (instruction.is(Op::VectorExtractDynamic, Op::VectorInsertDynamic, Op::ConvertFToS, Op::ConvertFToU))
    return kMayFault;
  if (instruction.type()->containsOpaque()) return kMayFault;
  // Wrapping is undefined behaviour under these two.
  const bool promisesNoWrap =
      instruction.hasDecoration(Decoration::NoSignedWrap) || instruction.hasDecoration(Decoration::NoUnsignedWrap);
  return promisesNoWrap ? kMayFault : kNone;
}

}  // namespace

unsigned effect::lookUp(const Instruction& instruction) {
  switch (instruction.op()) {
  case Op::Nop:
  case Op::Undef:
  case Op::Phi:
  case Op::Variable: return kIdentity;
  case Op::Branch:
  case Op::BranchConditional:
  case Op::Switch:
  case Op::Return:
  case Op::ReturnValue:
  case Op::Unreachable: return kPinned;
  case Op::Load: return loadEffects(instruction);
  case Op::Store: return kWrites | kPinned | descriptorEffects(instruction.operand(0));
  case Op::CopyMemory:
    return kReads | kWrites | kPinned | descriptorEffects(instruction.operand(0)) |
           descriptorEffects(instruction.operand(1));
  case Op::ArrayLength: return kMayFault | descriptorEffects(instruction.operand(0));
  case Op::UntypedArrayLengthKHR: return kMayFault | descriptorEffects(instruction.operand(1));
  case Op::PtrAccessChain:
  case Op::InBoundsPtrAccessChain:
  case Op::UntypedAccessChainKHR:
  case Op::UntypedInBoundsAccessChainKHR: return kMayFault;
  // Before HLSL is legalized, the image may be held in a variable that can change.
  case Op::ImageTexelPointer:
    return instruction.operand(0)->type()->storageClass() == StorageClass::UniformConstant ? kMayFault : kReads;
  case Op::PtrEqual:
  case Op::PtrNotEqual:
  case Op::CooperativeMatrixLengthKHR: return kNone;
  case Op::ExtInst: return extendedEffects(instruction);
  default: break;
  }
  switch (opClass(instruction.op())) {
  case OpClass::Conversion:
  case OpClass::Arithmetic:
  case OpClass::Logical:
  case OpClass::Bit:
  case OpClass::Composite: return instruction.hasType() ? arithmeticEffects(instruction) : kUnknown;
  case OpClass::Derivative:
  case OpClass::NonUniform: return kMayFault | kConvergent;
  case OpClass::Image: return imageEffects(instruction);
  case OpClass::Atomic: return kReads | kWrites | kPinned;
  default: return kUnknown;
  }
}

bool hasOrderingOperands(const Instruction& access) {
  constexpr std::uint32_t kHarmless = Literal(MemoryAccess::Aligned).word | Literal(MemoryAccess::Nontemporal).word |
                                      Literal(MemoryAccess::NonPrivatePointer).word;
  // A copy may have two masks. Of the harmless bits, only Aligned has a parameter.
  for (std::uint32_t i = access.is(Op::Load) ? 1 : 2; i < access.operandCount();) {
    const std::uint32_t mask = access.literal(i);
    if ((mask & ~kHarmless) != 0) return true;
    i += hasBit(mask, MemoryAccess::Aligned) ? 2 : 1;
  }
  return false;
}

bool isVolatileAccess(const Instruction& access) {
  if (hasOrderingOperands(access) || storesRoundedValue(access)) return true;
  // The decorations of an image variable speak of its texels, not of its handle.
  if (access.is(Op::Load) && access.type()->containsOpaque()) return false;
  return mayBeVolatile(access.operand(0)) || (access.is(Op::CopyMemory) && mayBeVolatile(access.operand(1)));
}

}  // namespace spvopt
