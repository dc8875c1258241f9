#include "analysis/legalization.hpp"

#include "analysis/all_instructions.hpp"
#include "analysis/control_flow.hpp"
#include "analysis/handles.hpp"
#include "analysis/pointer_path.hpp"
#include "ir/grammar.hpp"
#include "ir/image_operands.hpp"

namespace spvopt {
namespace {

bool isWrittenIn(const Module& module, SourceLanguage language) {
  for (const Instruction* source : module.section(Section::Sources)) {
    if (source->is(Op::Source)) return SourceLanguage{source->literal(0)} == language;
  }
  return false;
}

/// Returns the position of an operand that must be constant, if the instruction has one.
std::optional<std::size_t> findConstantOperand(const Module& module, const Instruction& instruction) {
  if (instruction.is(Op::GroupNonUniformBroadcast, Op::GroupNonUniformQuadBroadcast)) {
    return module.header.version < spirvVersion(1, 5) ? std::optional<std::size_t>(2) : std::nullopt;
  }
  if (opClass(instruction.op()) != OpClass::Image) return std::nullopt;
  if (const std::optional<ImageOffset> offsets = findGatherOffsets(instruction)) return offsets->position;
  const std::optional<ImageOffset> offset = findImageOffset(instruction);
  if (!offset) return std::nullopt;
  if (!hasBit(instruction.literal(offset->maskPosition), ImageOperands::Offset)) return offset->position;
  const bool isGather =
      instruction.is(Op::ImageGather, Op::ImageDrefGather, Op::ImageSparseGather, Op::ImageSparseDrefGather);
  // GLSL has varying offsets only under an extension, for the devices that take them.
  return isGather || isWrittenIn(module, SourceLanguage::GLSL) ? std::nullopt : std::optional(offset->position);
}

bool hasMistypedArgument(const Instruction& call) {
  const std::vector<Instruction*>& parameters = call.operand(0)->asFunction()->parameters();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Type* passed = call.operand(i + 1)->type();
    if (passed != parameters[i]->type() && passed->isPointer() && parameters[i]->type()->isPointer()) return true;
  }
  return false;
}

bool changesStorageClass(const Instruction& derived) {
  const Type& type = *derived.type();
  const Type& base = *derived.operand(0)->type();
  return type.isPointer() && base.isPointer() && type.storageClass() != base.storageClass();
}

class FunctionScan {
 public:
  explicit FunctionScan(const Function& function) : function_(function), module_(function.module()) {}

  std::optional<Illegality> classify(const Instruction& instruction) {
    const auto when = [](bool holds, Illegality kind) { return holds ? std::optional(kind) : std::nullopt; };
    switch (instruction.op()) {
    case Op::AccessChain:
    case Op::InBoundsAccessChain:
    case Op::CopyObject: return when(changesStorageClass(instruction), Illegality::MistypedPointer);
    case Op::Load: return when(isHandleLike(instruction) && holdsHandles(instruction), Illegality::HeldHandle);
    case Op::Store:
      return when(isHandleLike(*instruction.operand(1)) && holdsHandles(instruction), Illegality::HeldHandle);
    case Op::CopyMemory:
    case Op::ImageTexelPointer: return when(holdsHandles(instruction), Illegality::HeldHandle);
    case Op::Phi:
    case Op::CompositeConstruct:
    case Op::CompositeInsert: return when(containsHandle(module_, *instruction.type()), Illegality::HeldHandle);
    case Op::ReturnValue: return when(containsHandle(module_, *function_.type()), Illegality::HeldHandle);
    case Op::Select:
      if (!containsHandle(module_, *instruction.type())) return std::nullopt;
      return instruction.type()->isAggregate() ? Illegality::HeldHandle : Illegality::SelectedHandle;
    case Op::FunctionCall:
      if (hasMistypedArgument(instruction)) return Illegality::MistypedPointer;
      return when(isIllegalCall(module_, instruction), Illegality::Call);
    case Op::ExtInst: return isInterpolation(instruction) ? classifyInterpolation(instruction) : std::nullopt;
    case Op::BeginInvocationInterlockEXT: return when(!beginsOnce(instruction), Illegality::Interlock);
    default: return when(findVaryingOperand(module_, instruction).has_value(), Illegality::VaryingOperand);
    }
  }

 private:
  static bool isHandleLike(const Instruction& value) { return !value.type()->allowsPhi(); }
  bool holdsHandles(const Instruction& access) const { return pointsToHandles(module_, *access.operand(0)->type()); }

  static std::optional<Illegality> classifyInterpolation(const Instruction& interpolation) {
    const Type& type = *interpolation.operand(kInterpolantPosition)->type();
    if (!type.isAnyPointer()) return Illegality::Interpolant;
    return type.storageClass() == StorageClass::Input ? std::nullopt : std::optional(Illegality::MistypedPointer);
  }

  bool beginsOnce(const Instruction& begin) {
    return !std::exchange(hasBegun_, true) && !function_.entryPoints().empty() && !begin.block()->isLoopHeader() &&
           !controlFlowOf(function_)->enclosingHeader(begin.block());
  }

  const Function& function_;
  const Module& module_;
  bool hasBegun_ = false;
};

}  // namespace

std::vector<IllegalForm> findIllegalForms(const Module& module) {
  std::vector<IllegalForm> forms;
  if (!module.isStructured() || module.hasCapability(Capability::BindlessTextureNV)) return forms;
  for (const Function* function : module.functions()) {
    FunctionScan scan(*function);
    forEachInstruction(*function, [&](Instruction* instruction) {
      if (const std::optional<Illegality> kind = scan.classify(*instruction)) forms.push_back({*kind, instruction});
    });
  }
  // GLSL may be meant for OpenGL, which binds arrays of arrays.
  if (isWrittenIn(module, SourceLanguage::GLSL) || isWrittenIn(module, SourceLanguage::ESSL)) return forms;
  for (Instruction* global : module.globals()) {
    if (isNestedDescriptor(*global)) forms.push_back({Illegality::NestedDescriptor, global});
  }
  return forms;
}

bool isIllegalCall(const Module& module, const Instruction& call) {
  const bool hasVariablePointers = module.hasCapability(Capability::VariablePointers);
  if (call.type()->containsLogicalPointer() && !hasVariablePointers) return true;
  for (const Instruction* argument : call.values(1)) {
    const Type& type = *argument->type();
    if (pointsToHandles(module, type) || (argument->is(Op::Select) && isHandle(module, type))) return true;
    if (!type.containsLogicalPointer() || hasVariablePointers) continue;
    if (!type.isPointer() || type.pointee()->containsLogicalPointer()) return true;
    const StorageClass storage = type.storageClass();
    if (storage == StorageClass::UniformConstant || allowsVariablePointer(module, storage)) continue;
    const bool isPassable =
        storage == StorageClass::Function || storage == StorageClass::Private || storage == StorageClass::Workgroup;
    if (!isPassable || !argument->is(Op::Variable, Op::FunctionParameter)) return true;
  }
  return false;
}

std::optional<std::size_t> findVaryingOperand(const Module& module, const Instruction& instruction) {
  const std::optional<std::size_t> position = findConstantOperand(module, instruction);
  return position && !instruction.operand(*position)->isGlobal() ? position : std::nullopt;
}

// This is a backward slice. It follows data through local memory, and of control only the exits of the loops that it
// finds, since the bound of an inner loop may be the counter of an outer one.
std::vector<Block*> loopsBehindVaryingOperands(const Function& function) {
  const Module& module = function.module();
  InstructionSet seen(module);
  std::vector<Instruction*> pending;
  const auto reach = [&](Instruction* value) {
    if (value->block() && seen.insert(value)) pending.push_back(value);
  };
  InstructionMap<std::vector<Instruction*>> stores(module);
  forEachInstruction(function, [&](Instruction* instruction) {
    if (instruction->is(Op::Store)) stores[rootOf(instruction->operand(0))].push_back(instruction);
    if (const auto position = findVaryingOperand(module, *instruction)) reach(instruction->operand(*position));
    if (isInterpolation(*instruction) && !instruction->operand(kInterpolantPosition)->type()->isAnyPointer())
      reach(instruction->operand(kInterpolantPosition));
  });

  const auto flow = controlFlowOf(function);
  std::vector<Block*> loops;
  while (!pending.empty()) {
    Instruction* value = pending.back();
    pending.pop_back();
    for (Instruction* operand : value->values()) reach(operand);
    for (Instruction* store : stores.get(value)) reach(store);
    Block* header = value->block();
    if (!value->is(Op::Phi) || !header->isLoopHeader() || !seen.insert(header)) continue;
    loops.push_back(header);
    for (const Block* exit : flow->predecessors(header->merge())) reach(exit->terminator());
  }
  return loops;
}

}  // namespace spvopt
