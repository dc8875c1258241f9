#include "analysis/varyings.hpp"

#include <algorithm>

namespace spvopt {
namespace {

/// Devices offer 128 components or a few more. The limit bounds the work for each access.
constexpr std::uint32_t kMaxVaryingScalars = 1024;
constexpr std::uint32_t kComponentsPerLocation = 4;

/// Front ends put some decorations on the variable, and others on the members of its block.
bool hasOnVariableOrBlock(const Instruction& variable, Decoration decoration) {
  if (variable.hasDecoration(decoration)) return true;
  if (!variable.type()->isPointer()) return false;
  const Type* type = variable.type()->pointee();
  while (type->isArray() || type->isRuntimeArray()) type = type->member();
  return type->isStruct() && type->countMembersWith(decoration) != 0;
}

bool isArrayedIn(ExecutionModel stage, const Instruction& variable) {
  const bool isInput = variable.type()->storageClass() == StorageClass::Input;
  switch (stage) {
  case ExecutionModel::TessellationControl: return !hasOnVariableOrBlock(variable, Decoration::Patch);
  case ExecutionModel::TessellationEvaluation: return isInput && !hasOnVariableOrBlock(variable, Decoration::Patch);
  case ExecutionModel::Geometry: return isInput;
  case ExecutionModel::Fragment: return isInput && hasOnVariableOrBlock(variable, Decoration::PerVertexKHR);
  case ExecutionModel::MeshEXT:
  case ExecutionModel::MeshNV: return !isInput;
  default: return false;
  }
}

bool hasTransformFeedback(const Instruction& entryPoint) {
  return std::ranges::any_of(entryPoint.operand(1)->asFunction()->executionModes(), [](const Instruction* mode) {
    return ExecutionMode{mode->literal(1)} == ExecutionMode::Xfb;
  });
}

/// A part of a varying that is yet to be laid out.
struct PendingPart {
  Type* type;
  /// A part without a location takes the one after the part before it.
  std::optional<std::uint32_t> location;
  /// What the part's scalars inherit. Only the location, the width and the kind are still open.
  VaryingScalar model;
  bool isInArray = false;
};

/// `find` returns a decoration of the part itself, or null.
template <class Find>
void applyDecorations(PendingPart& part, bool mayBeCaptured, Find find) {
  if (const Annotation* location = find(Decoration::Location)) part.location = location->arguments()[0].word();
  if (const Annotation* first = find(Decoration::Component)) part.model.slot.component = first->arguments()[0].word();
  part.model.slot.isPatch |= find(Decoration::Patch) != nullptr;
  part.model.isPerPrimitive |= find(Decoration::PerPrimitiveEXT) != nullptr;
  part.model.isCaptured |= mayBeCaptured && find(Decoration::Offset) != nullptr;
}

/// Returns the location after the scalar or vector.
std::uint32_t appendLanes(const PendingPart& part, std::uint32_t location, std::vector<VaryingScalar>& scalars) {
  VaryingScalar scalar = part.model;
  scalar.width = part.type->scalarType()->width();
  scalar.isFloat = !part.type->scalarType()->isInt();
  for (std::uint32_t lane = 0; lane < part.type->laneCount(); ++lane) {
    const std::uint32_t word = part.model.slot.component + lane * (scalar.width == 64 ? 2 : 1);
    scalar.slot.location = location + word / kComponentsPerLocation;
    scalar.slot.component = word % kComponentsPerLocation;
    scalars.push_back(scalar);
  }
  return scalar.slot.location + 1;
}

/// Returns nullopt if the layout is unknown.
std::optional<std::vector<VaryingScalar>> layOut(const Instruction& variable, bool isArrayed, bool mayBeCaptured) {
  if (!variable.type()->isPointer() || hasOnVariableOrBlock(variable, Decoration::PerViewNV)) return std::nullopt;
  // Such an input may be declared with or without the array of vertices.
  if (passesThrough(variable)) return std::nullopt;
  Type* whole = variable.type()->pointee();
  if (isArrayed && !whole->isArray() && !whole->isRuntimeArray()) return std::nullopt;
  std::vector<PendingPart> pending{{isArrayed ? whole->member() : whole}};
  if (pending[0].type->scalarCount() > kMaxVaryingScalars) return std::nullopt;
  applyDecorations(pending[0], mayBeCaptured, [&](Decoration wanted) { return variable.findDecoration(wanted); });

  std::vector<VaryingScalar> scalars;
  for (std::optional<std::uint32_t> location; !pending.empty();) {
    const PendingPart part = pending.back();
    pending.pop_back();
    if (part.location) location = part.location;
    if (part.type->scalarType()->is(Op::TypeInt, Op::TypeFloat)) {
      if (!location) return std::nullopt;
      location = appendLanes(part, *location, scalars);
      continue;
    }
    const std::uint32_t count = part.type->memberCount();
    if (count == 0 || count > kMaxVaryingScalars) return std::nullopt;
    for (std::uint32_t i = count; i-- > 0;) {
      PendingPart member{part.type->member(i), std::nullopt, part.model, part.isInArray || part.type->isArray()};
      if (part.type->isStruct()) {
        applyDecorations(member, mayBeCaptured,
                         [&](Decoration wanted) { return part.type->findMemberDecoration(i, wanted); });
      }
      // The elements of an array cannot all have the location that their member names.
      if (member.location && member.isInArray) return std::nullopt;
      pending.push_back(member);
    }
  }
  return scalars;
}

}  // namespace

bool passesThrough(const Instruction& input) { return hasOnVariableOrBlock(input, Decoration::PassthroughNV); }

std::vector<Varying> varyingsOf(const Instruction& entryPoint, StorageClass storage) {
  const ExecutionModel stage{entryPoint.literal(0)};
  const bool capturesOutputs = hasTransformFeedback(entryPoint);
  std::vector<Varying> varyings;
  for (Instruction* variable : entryPoint.values(2)) {
    if (variable->type()->storageClass() != storage || hasOnVariableOrBlock(*variable, Decoration::BuiltIn)) continue;
    Varying& varying = varyings.emplace_back(Varying{variable, isArrayedIn(stage, *variable)});
    // Some front ends give an Offset to the members of every struct.
    const bool mayBeCaptured = capturesOutputs || hasOnVariableOrBlock(*variable, Decoration::XfbBuffer);
    if (auto scalars = layOut(*variable, varying.isArrayed, mayBeCaptured)) {
      varying.scalars = std::move(*scalars);
    } else {
      varying.unknownFrom = variable->decorationValue(Decoration::Location).value_or(0);
    }
  }
  return varyings;
}

VaryingPart::VaryingPart(const Varying& varying)
    : type_(varying.variable->type()->pointee()), isArrayed_(varying.isArrayed) {}

VaryingPart VaryingPart::member(std::optional<std::uint64_t> index) const {
  const std::uint32_t count = type_->memberCount();
  const bool isKnown = index && *index < count;
  if (type_->isStruct() && !isKnown) type_->fail("lacks the member that an index names");
  const std::uint32_t first = isKnown ? static_cast<std::uint32_t>(*index) : 0;
  VaryingPart part = *this;
  part.type_ = type_->member(first);
  part.isArrayed_ = false;
  if (isArrayed_) return part;

  std::uint32_t offset = 0;
  for (std::uint32_t i = 0; i < first; ++i) offset += type_->member(i)->scalarCount();
  part.starts_.clear();
  for (const std::uint32_t start : starts_) {
    for (std::uint32_t i = 0; i < (isKnown ? 1 : count); ++i) {
      part.starts_.push_back(start + offset + i * part.type_->scalarCount());
    }
  }
  return part;
}

std::vector<std::uint32_t> VaryingPart::scalars() const {
  const std::uint32_t count = (isArrayed_ ? type_->member() : type_)->scalarCount();
  std::vector<std::uint32_t> positions;
  for (const std::uint32_t start : starts_) {
    for (std::uint32_t i = 0; i < count; ++i) positions.push_back(start + i);
  }
  return positions;
}

}  // namespace spvopt
