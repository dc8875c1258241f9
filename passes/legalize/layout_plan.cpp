// Each value whose type has a layout is a node of a hypergraph, and ends up laid out or plain. A value and the users
// that need it to match them form a net, since one copy serves them all. The cheapest cut between the buffers and the
// variables that must be plain then says where the copies go.

#include "passes/legalize/layout_plan.hpp"

#include "analysis/aliasing.hpp"
#include "analysis/all_instructions.hpp"
#include "analysis/bipartition.hpp"
#include "ir/constants.hpp"

namespace spvopt::legalize {
namespace {

using Node = Bipartition::Node;
constexpr auto kPlain = Bipartition::Side::Preferred;
constexpr auto kLaidOut = Bipartition::Side::Overriding;

/// A constant has no node, as its twin costs nothing.
bool isConstantLike(const Instruction* value) {
  return isConstant(value) || isSpecConstant(value) || value->is(Op::Undef);
}

std::uint64_t costOfCopy(const Type& type) { return std::uint64_t{type.scalarCount()} + 1; }

class Planner {
 public:
  Planner(const Module& module, PlainTwins& twins, const CopyForms& forms)
      : module_(module), twins_(twins), forms_(forms), nodes_(module), nets_(module), describesInterface_(module) {
    graph_.fix(buffers_, kLaidOut);
  }

  LayoutPlan run() {
    forEachInstruction(module_, [&](Instruction* instruction) { visit(instruction); });
    // Only now is it known which pointers lead into Workgroup blocks.
    for (const Access& access : accesses_) connect(access);
    graph_.solve();

    LayoutPlan plan;
    for (const auto& [value, node] : nodes_.values()) {
      if (isPlain(node)) plan.plainValues.push_back(value);
    }
    for (const auto& [user, operand, node] : uses_) {
      Instruction* value = user->operand(operand);
      if (isPlain(nodeOf(value)) != isPlain(node)) plan.uses.push_back({user, operand, value->type(), isPlain(node)});
    }
    for (const auto& [access, type, first, second] : accesses_) {
      if (isPlain(first) != isPlain(second)) plan.accesses.push_back({access, type});
    }
    return plan;
  }

 private:
  struct ValueNode {
    Instruction* value;
    Node node;
  };
  struct Use {
    Instruction* user;
    std::uint32_t operand;
    Node node;
  };
  /// An access that can convert what it moves between its two sides.
  struct Access {
    Instruction* instruction;
    Type* type;
    Node first;
    Node second;
  };

  bool isPlain(Node node) { return graph_.sideOf(node) == kPlain; }
  bool hasLayout(const Instruction* value) { return twins_.hasLayout(value->type()); }

  /// What keeps its type in any case, such as a pointer into a buffer, shares one node.
  Node nodeOf(Instruction* value) {
    if (isConstantLike(value) || !hasLayout(value)) return buffers_;
    if (!nodes_.contains(value)) nodes_[value] = {value, graph_.addNode()};
    return nodes_[value].node;
  }

  /// Instructions that are not named here take and give either type.
  void visit(Instruction* instruction) {
    if (instruction->is(Op::TypeArray, Op::TypeStruct)) return visitAggregateType(instruction->asType());
    if (!instruction->block() && !instruction->is(Op::Variable, Op::Function, Op::FunctionParameter)) return;
    switch (instruction->op()) {
    case Op::Store: return visitStore(instruction);
    case Op::CopyMemory: return visitCopy(instruction);
    case Op::FunctionCall: return visitCall(instruction);
    case Op::ReturnValue: return require(instruction, 0, nodeOf(instruction->block()->function()));
    case Op::PtrEqual:
    case Op::PtrNotEqual:
    case Op::PtrDiff:
      return requireOfAll(instruction, nodeOf(instruction->operand(isConstantLike(instruction->operand(0)) ? 1 : 0)));
    default:
      if (hasLayout(instruction)) visitDefinition(instruction, nodeOf(instruction));
    }
  }

  void visitDefinition(Instruction* value, Node node) {
    switch (value->op()) {
    case Op::Variable:
      if (forbidsLayout(module_, *value)) graph_.fix(node, kPlain);
      if (needsLayout(*value)) graph_.fix(node, kLaidOut);
      return requireOfAll(value, node);
    case Op::Load:
      if (forms_[value->type()] != CopyForm::InLoops) return graph_.merge(node, nodeOf(value->operand(0)));
      return accesses_.push_back({value, value->type(), nodeOf(value->operand(0)), node});
    case Op::AccessChain:
    case Op::InBoundsAccessChain:
    case Op::PtrAccessChain:
    case Op::InBoundsPtrAccessChain:
    case Op::CompositeConstruct:
    case Op::CompositeConstructReplicateEXT:
    case Op::CompositeExtract:
    case Op::CompositeInsert:
    case Op::CopyObject:
    case Op::Phi:
    case Op::Select: return requireOfAll(value, node);
    default: return;
    }
  }

  void visitStore(Instruction* store) {
    Instruction* value = store->operand(1);
    if (!hasLayout(value)) return;
    const Node pointer = nodeOf(store->operand(0));
    if (isConstantLike(value) || forms_[value->type()] != CopyForm::InLoops) return require(store, 1, pointer);
    accesses_.push_back({store, value->type(), pointer, nodeOf(value)});
  }

  void visitCopy(Instruction* copy) {
    // One of the two pointers may be untyped.
    Type* type = copy->operand(copy->operand(0)->type()->isPointer() ? 0 : 1)->type()->pointee();
    if (twins_.hasLayout(type)) accesses_.push_back({copy, type, nodeOf(copy->operand(0)), nodeOf(copy->operand(1))});
  }

  void visitCall(Instruction* call) {
    Function* callee = call->operand(0)->asFunction();
    if (call->operandCount() != callee->parameters().size() + 1) call->fail("has the wrong number of arguments");
    if (hasLayout(call)) graph_.merge(nodeOf(call), nodeOf(callee));
    for (std::uint32_t i = 1; i < call->operandCount(); ++i) require(call, i, nodeOf(callee->parameters()[i - 1]));
  }

  /// Notes that an operand of `user` has to be on the side of `node`.
  void require(Instruction* user, std::uint32_t operand, Node node) {
    Instruction* value = user->operand(operand);
    if (!hasLayout(value)) return;
    uses_.push_back({user, operand, node});
    if (isConstantLike(value)) return;
    const CopyForm form = forms_[value->type()];
    if (form == CopyForm::InLoops || form == CopyForm::Impossible) return graph_.merge(nodeOf(value), node);
    if (!nets_.contains(value)) {
      nets_[value] = graph_.addNet(costOfCopy(*value->type()));
      graph_.addPin(nets_[value], nodeOf(value));
    }
    graph_.addPin(nets_[value], node);
  }

  void requireOfAll(Instruction* user, Node node) {
    for (std::uint32_t i = 0; i < user->operandCount(); ++i) {
      if (!user->operands()[i].isLiteral()) require(user, i, node);
    }
  }

  void connect(const Access& access) {
    // A large value reaches a loop through a local, which has to be plain. So the other side has to be the buffer.
    const bool canConvert = access.instruction->is(Op::CopyMemory) ? forms_[access.type] != CopyForm::Impossible
                                                                   : graph_.isOverridden(access.first);
    if (!canConvert) return graph_.merge(access.first, access.second);
    const Bipartition::Net net = graph_.addNet(costOfCopy(*access.type));
    graph_.addPin(net, access.first);
    graph_.addPin(net, access.second);
  }

  /// Finds the types that say more than a layout, such as Block, BuiltIn or Location. Members come first.
  void visitAggregateType(const Type* type) {
    bool saysMore = type->hasDecoration(Decoration::Block);
    for (const Annotation& annotation : type->annotations()) {
      saysMore |= !annotation.isName() && !isLayoutDecoration(annotation);
    }
    for (const Instruction* member : type->values()) saysMore |= describesInterface_.contains(member);
    if (saysMore) describesInterface_.insert(type);
  }

  bool needsLayout(const Instruction& variable) const {
    const StorageClass storage = variable.type()->storageClass();
    if (storage != StorageClass::Input && storage != StorageClass::Output) {
      return storage == StorageClass::Workgroup && !forbidsLayout(module_, variable);
    }
    // Only transform feedback and the task memory of NV mesh shaders read the offsets of inputs and outputs.
    return describesInterface_.contains(variable.type()->pointee()) || variable.hasDecoration(Decoration::XfbBuffer) ||
           variable.hasDecoration(Decoration::PerTaskNV);
  }

  const Module& module_;
  PlainTwins& twins_;
  const CopyForms& forms_;
  Bipartition graph_;
  Node buffers_ = graph_.addNode();
  InstructionMap<ValueNode> nodes_;
  InstructionMap<Bipartition::Net> nets_;
  InstructionSet describesInterface_;
  std::vector<Use> uses_;
  std::vector<Access> accesses_;
};

}  // namespace

bool forbidsLayout(const Module& module, const Instruction& variable) {
  switch (variable.type()->storageClass()) {
  case StorageClass::Function:
  case StorageClass::Private: return module.header.version >= spirvVersion(1, 5);
  case StorageClass::Workgroup:
    return !isWorkgroupBlock(variable) || !module.hasCapability(Capability::WorkgroupMemoryExplicitLayoutKHR);
  default: return false;
  }
}

LayoutPlan planLayouts(const Module& module, PlainTwins& twins, const CopyForms& forms) {
  return Planner(module, twins, forms).run();
}

}  // namespace spvopt::legalize
