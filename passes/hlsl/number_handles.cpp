// Replaces the handles in variables, aggregates, phis, parameters and results with numbers, and at each use makes the
// handle again from its number.
//
// This takes the resources that mem2reg cannot: those that a branch, a loop or an index picks. A number may be stored
// and chosen like any other value, so the usual passes then resolve what is constant, and branchOnChoices() takes the
// selects that are left.
//
//   Texture2D t = a;                    uint t = 0;
//   if (c) t = b;               =>      if (c) t = 1;
//   t.Load(p);                          (t < 1 ? a : b).Load(p);
//
// The number is a struct: a tag that names the origin, and then the origin's indices that are not constant. Each
// index is held plus the tag. Two origins in one array then stay two accesses, each with its own uniform index, where
// value numbering would otherwise make them one whose index varies.

#include <algorithm>

#include "analysis/aliasing.hpp"
#include "analysis/control_flow.hpp"
#include "analysis/handles.hpp"
#include "edit/interface.hpp"
#include "edit/logical_copy.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"
#include "passes/hlsl/descriptor_loads.hpp"
#include "passes/hlsl/handle_flow.hpp"
#include "passes/hlsl/select_tree.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

using hlsl::HandleFlow;
using hlsl::Origin;

/// The longest array of descriptors in which each element gets a branch of its own.
constexpr std::uint32_t kMaxBranchedElements = 256;

std::size_t countVaryingIndices(const Origin& origin) {
  return origin.path.indices().size() - std::ranges::count_if(origin.path.indices(), &Instruction::isGlobal);
}

/// Whether invocations may meet at a use with descriptor indices that were uniform where they were computed. They can
/// if the origin runs more than once.
bool mayLoseUniformity(const Origin& origin) {
  const PointerPath& path = origin.path;
  if (origin.isNonUniform || countVaryingIndices(origin) == 0) return false;
  const bool picksBuffer = isDescriptorArray(*path.root()) && !path.indices()[0]->isGlobal();
  if (path.storageClass() != StorageClass::UniformConstant && !picksBuffer) return false;
  const Function& function = *origin.value->block()->function();
  return function.entryPoints().empty() || controlFlowOf(function)->loopOf(origin.value->block());
}

bool canBranchOnElements(const Instruction& array) {
  const std::uint32_t length = array.type()->pointee()->memberCount();
  return length != 0 && length <= kMaxBranchedElements && !isNestedDescriptor(array);
}

void warnOfLostUniformity(const HandleFlow& flow, PassContext& context) {
  for (const Origin& origin : flow.origins()) {
    if (!mayLoseUniformity(origin) || canBranchOnElements(*origin.path.root())) continue;
    context.warnings.push_back(describePlace(*origin.value->block()->function(), *origin.value) + ": the index into " +
                               describeValue(*origin.path.root()) +
                               " must be uniform where the resource is used, or be marked NonUniformResourceIndex");
  }
}

class HandleNumbering {
 public:
  HandleNumbering(Module& module, const HandleFlow& flow) : module_(module), flow_(flow), lowered_(module) {
    std::size_t indexCount = 0;
    for (const Origin& origin : flow.origins()) indexCount = std::max(indexCount, countVaryingIndices(origin));
    numberType_ =
        module.intern(Op::TypeStruct, nullptr, std::vector<Operand>(1 + indexCount, u32Type(module)))->asType();
  }

  void run() {
    std::vector<Type*> usedTypes;
    for (const auto& [user, operand] : flow_.uses()) usedTypes.push_back(user->operand(operand)->type());
    for (Instruction* carrier : flow_.carriers()) carrier->setType(lowerCarrierType(carrier->type()));
    for (Function* function : module_.functions()) updateFunction(*function);
    for (const HandleFlow::Edge& inflow : flow_.inflows()) inflow.user->setOperand(inflow.operand, encode(inflow));
    for (std::size_t i = 0; i < usedTypes.size(); ++i) decode(flow_.uses()[i], usedTypes[i]);
  }

 private:
  Type* lowerCarrierType(Type* type) {
    if (!pointsToHandles(module_, *type)) return lower(type);
    return pointerType(module_, type->storageClass(), lower(type->pointee()));
  }

  Type* lower(Type* type) {
    if (Type* known = lowered_.get(type)) return known;
    for (Type* part : partsInsideOut(module_, type)) {
      Type* twin = isHandle(module_, *part) ? numberType_ : part;
      if (part->isAggregate() && containsHandle(module_, *part)) {
        std::vector<Operand> operands;
        for (Instruction* operand : part->values()) operands.emplace_back(lowerOperand(operand));
        twin = module_.intern(part->op(), nullptr, operands)->asType();
      }
      lowered_[part] = twin;
    }
    return lowered_[type];
  }

  Instruction* lowerOperand(Instruction* operand) const {
    Type* twin = lowered_.get(operand);
    return twin ? twin : operand;
  }

  /// Gives a function the type of its new signature, and drops what would show a debugger a number for a resource.
  void updateFunction(Function& function) {
    std::vector<Operand> signature{function.type()};
    for (const Instruction* parameter : function.parameters()) signature.emplace_back(parameter->type());
    if (!std::ranges::equal(signature, function.operand(1)->operands()))
      function.setOperand(1, module_.intern(Op::TypeFunction, nullptr, signature));
    for (const Block* block : function.blocks()) {
      for (Instruction* debug : block->allInstructions()) {
        const bool describesValue = debug->isDebug(DebugOp::Declare) || debug->isDebug(DebugOp::Value);
        if (describesValue && flow_.isCarrier(debug->operand(3))) debug->erase();
      }
    }
  }

  Instruction* encode(const HandleFlow::Edge& inflow) {
    Instruction* handle = inflow.user->operand(inflow.operand);
    if (handle->is(Op::Undef)) return undefValue(module_, lower(handle->type()));
    const std::uint32_t tag = flow_.originOf(handle);
    const Origin& origin = flow_.origins()[tag];
    std::vector<Operand> members(numberType_->memberCount(), u32Constant(module_, 0));
    members[0] = u32Constant(module_, tag);
    if (countVaryingIndices(origin) == 0) return compositeConstant(module_, numberType_, members);

    Builder builder(handle);
    std::size_t next = 1;
    for (Instruction* index : origin.path.indices()) {
      if (!index->isGlobal())
        members[next++] = builder.binary(Op::IAdd, hlsl::toU32(builder, index), members[0].value());
    }
    return builder.emit(Op::CompositeConstruct, numberType_, members);
  }

  void decode(const HandleFlow::Edge& use, Type* type) {
    const std::span<const std::uint64_t> tags = flow_.originsAt(use);
    Instruction* number = use.user->operand(use.operand);
    if (tags.empty()) return use.user->setOperand(use.operand, undefValue(module_, type));
    Builder builder(use.user);
    const bool isMarked = number->hasDecoration(Decoration::NonUniform);
    // A texel pointer is made from the address of an image, not from the image.
    const bool wantsAddress = number->type()->isPointer();
    if (wantsAddress) number = builder.load(number);
    use.user->setOperand(use.operand, hlsl::selectByKey(builder, builder.extract(number, 0), tags, [&](std::size_t i) {
                           Origin origin = flow_.origins()[tags[i]];
                           origin.isLoaded &= !wantsAddress;
                           origin.isNonUniform |= isMarked;
                           return rebuild(builder, origin, number,
                                          u32Constant(module_, static_cast<std::uint32_t>(tags[i])));
                         }));
  }

  Instruction* rebuild(Builder& builder, const Origin& origin, Instruction* number, Instruction* tag) {
    Instruction* root = origin.path.root();
    if (root->isGlobal()) listInInterfaces(*builder.block()->function(), root);
    std::vector<Operand> indices;
    std::uint32_t next = 1;
    for (Instruction* index : origin.path.indices())
      indices.emplace_back(index->isGlobal() ? index : builder.binary(Op::ISub, builder.extract(number, next++), tag));

    const auto emit = [&] {
      Instruction* pointer = builder.accessChain(root, indices);
      Instruction* handle = origin.isLoaded ? builder.load(pointer) : pointer;
      if (origin.isNonUniform && next > 1) {
        for (Instruction* value : {pointer, handle}) module_.decorateOnce(value, Decoration::NonUniform);
      }
      return handle;
    };
    // NonUniform would need a feature that the shader has not asked for, so each element gets a constant index.
    if (!mayLoseUniformity(origin) || !canBranchOnElements(*root)) return emit();
    const std::uint32_t length = root->type()->pointee()->memberCount();
    return hlsl::selectByIndex(builder, indices[0].value(), length, [&](std::size_t element) {
      indices[0] = u32Constant(module_, static_cast<std::uint32_t>(element));
      return emit();
    });
  }

  Module& module_;
  const HandleFlow& flow_;
  Type* numberType_;
  InstructionMap<Type*> lowered_;
};

}  // namespace

bool numberHandles(Module& module, PassContext& context) {
  const bool splitLoads = hlsl::splitDescriptorLoads(module);
  const HandleFlow flow(module);
  if (!flow.isComplete() || flow.carriers().empty()) return splitLoads;
  warnOfLostUniformity(flow, context);
  HandleNumbering(module, flow).run();
  return true;
}

}  // namespace spvopt
