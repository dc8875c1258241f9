// Scalar promotion of shader outputs.
//
// Shaders build a colour in its output variable, lane by lane, and read back what they wrote. If no other invocation
// can see an output, only its last value matters. So it can live in a local, which mem2reg turns into SSA values.
//
//   color.rgb = albedo;                   vec4 c = vec4(albedo, 1);
//   color.a = 1;                   =>     if (fog) c *= density;
//   if (fog) color *= density;            color = c;

#include <algorithm>
#include <map>

#include "analysis/aliasing.hpp"
#include "analysis/control_flow.hpp"
#include "analysis/translators.hpp"
#include "edit/builder.hpp"
#include "edit/ssa_values.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// A scalar, vector or matrix that is an output or lies in one.
struct Part {
  std::vector<Instruction*> accesses;
  std::size_t depth = 0;  // The number of indices that lead to the part.
  bool isStored = false;
  bool mayBeStoredWhole = false;
  /// Promotion would save this many instructions: loads that follow a store, and the chains and stores of lanes.
  std::size_t savings = 0;
};

/// Identifies a Part by the index() of its variable, followed by the member indices.
using PartKey = std::vector<std::uint32_t>;

bool isOutputPointer(const Instruction& value) {
  return value.type()->isAnyPointer() && value.type()->storageClass() == StorageClass::Output;
}

bool isOutputAccess(const Instruction& access) {
  return access.is(Op::Load, Op::Store) && isOutputPointer(*access.operand(0)) &&
         rootOf(access.operand(0))->is(Op::Variable);
}

class OutputPromotion {
 public:
  explicit OutputPromotion(Function& function) : function_(function), module_(function.module()), refused_(module_) {}

  bool run() {
    const auto flow = controlFlowOf(function_);
    std::vector<Instruction*> accesses;
    accesses.reserve(function_.instructionCount());
    for (const Block* block : flow->blocks()) {
      for (Instruction* instruction : block->instructions()) {
        if (isOutputAccess(*instruction)) accesses.push_back(instruction);
      }
      if (block->terminator()->is(Op::Return)) returns_.push_back(block->terminator());
    }
    keepRepeatedRoots(accesses);
    for (Instruction* access : accesses) addAccess(access);
    std::erase_if(parts_, [&](const auto& entry) { return !isWorthPromoting(entry.second); });
    if (parts_.empty() || mayTouchOutputsOtherwise()) return false;
    for (const auto& [key, part] : parts_) promote(part);
    return true;
  }

 private:
  void addAccess(Instruction* access) {
    const PointerPath path(access->operand(0));
    const Type* type = path.root()->type()->pointee();
    const Type* accessed = path.pointer()->type()->pointee();
    const std::optional<std::vector<std::uint32_t>> members = constantMembers(type, path.indices());
    if (!members || !path.isExact() || typeAt(path.root()->type()->pointee(), path.indices()) != accessed ||
        !isPlainAccess(*access) || !accessed->allowsPhi() || accessed->isAggregate()) {
      refused_.insert(path.root());
      return;
    }
    PartKey key{path.root()->index()};
    for (auto member = members->begin(); type->isAggregate(); type = type->member(*member++)) key.push_back(*member);
    Part& part = parts_[key];
    part.depth = key.size() - 1;
    part.accesses.push_back(access);
    const bool isLane = path.indices().size() > part.depth;
    part.mayBeStoredWhole |= !isLane || mayStoreWhole(function_, path.prefix(part.depth), *type);
    if (access->is(Op::Store) ? isLane : part.isStored) part.savings += isLane ? 2 : 1;
    part.isStored |= access->is(Op::Store);
  }

  bool isWorthPromoting(const Part& part) const {
    // One store to a lane is cheaper than a load, an insert and a store of the whole.
    const bool isLoneLane = part.accesses.size() == 1;
    return !isLoneLane && part.mayBeStoredWhole && part.savings >= std::max<std::size_t>(returns_.size(), 1) &&
           !refused_.contains(rootOf(part.accesses[0]->operand(0)));
  }

  bool mayTouchOutputsOtherwise() const {
    for (const Block* block : function_.blocks()) {
      for (const Instruction* instruction : block->instructions()) {
        if (instruction->is(Op::FunctionCall, Op::EmitVertex, Op::EmitStreamVertex)) return true;
        if (isOutputAccess(*instruction) || derivesPointer(*instruction)) continue;
        for (const Instruction* value : instruction->values()) {
          if (isOutputPointer(*value)) return true;
        }
      }
    }
    return false;
  }

  void promote(const Part& part) {
    const PointerPath whole = PointerPath(part.accesses[0]->operand(0)).prefix(part.depth);
    Builder entry(function_.entry()->firstOperation());
    Instruction* output = entry.accessChain(whole.root(), operandsOf(whole.indices()));
    Instruction* local = addLocalVariable(function_, output->type()->pointee());
    inheritValueDecorations(module_, local, *whole.root());
    // Copying in preserves an initializer, and the lanes that the shader never writes. Usually the copy is dead.
    entry.store(local, entry.load(output));

    for (Instruction* access : part.accesses) {
      const PointerPath path(access->operand(0));
      access->setOperand(0, Builder(access).accessChain(local, operandsOf(path.indices().subspan(part.depth))));
    }
    for (Instruction* exit : returns_) {
      Builder builder(exit);
      builder.store(output, builder.load(local));
    }
  }

  Function& function_;
  Module& module_;
  std::map<PartKey, Part> parts_;
  InstructionSet refused_;
  std::vector<Instruction*> returns_;
};

}  // namespace

bool promoteOutputs(Function& function, PassContext& /*context*/) {
  return ownsItsOutputs(function) && OutputPromotion(function).run();
}

}  // namespace spvopt
