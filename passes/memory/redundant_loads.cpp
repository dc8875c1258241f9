// Redundant load elimination with store-to-load forwarding, and removal of stores that change nothing.
//
// Front ends load a variable each time that the source names it. An earlier load or store of the same place, or of
// something that holds it, gives the value if it dominates the load and nothing can have written there since.
//
//   OpStore %color %v
//   %alpha = OpAccessChain %p_f32 %color %3     =>     OpStore %color %v
//   %a = OpLoad %f32 %alpha                            %a = OpCompositeExtract %f32 %v 3

#include "analysis/memory_order.hpp"
#include "analysis/target.hpp"
#include "edit/composites.hpp"
#include "edit/ssa_values.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"
#include "passes/memory/access_table.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

Instruction* accessedValue(Instruction* access) { return access->is(Op::Load) ? access : access->operand(1); }

/// Whether the value of `earlier` is as good as what `load` would give.
bool canStandFor(Instruction* earlier, const Instruction& load) {
  const Instruction* value = accessedValue(earlier);
  if (isSameBlockOnly(*value)) return false;
  if (earlier->hasDecoration(Decoration::RelaxedPrecision) && !load.hasDecoration(Decoration::RelaxedPrecision)) {
    return false;
  }
  // A handle that was loaded as uniform is not made valid for divergent use by decorating it afterwards.
  return !load.type()->containsOpaque() || !load.hasDecoration(Decoration::NonUniform) ||
         value->hasDecoration(Decoration::NonUniform);
}

/// A value that is too large for registers would wait in scratch memory, which costs more than loading it again. A
/// variable of the invocation lies there anyway, and may go once nothing loads it.
bool paysToKeep(const Instruction& earlier, const Instruction& load) {
  return load.type()->scalarCount() <= target::kMaxRegisterArray || earlier.block() == load.block() ||
         isInvocationPrivate(load.operand(0)->type()->storageClass());
}

class RedundantLoads {
 public:
  RedundantLoads(const Function& function, const PassOptions& options)
      : function_(function),
        flow_(controlFlowOf(function)),
        aliasing_(function, options.assumeAliasing),
        accesses_(function.module()) {}

  bool run() {
    std::vector<Instruction*> accesses;
    accesses.reserve(function_.instructionCount());
    for (const Block* block : flow_->blocks()) {
      for (Instruction* access : block->instructions()) {
        if (access->is(Op::Load, Op::Store)) accesses.push_back(access);
      }
    }
    keepRepeatedRoots(accesses);
    bool changed = false;
    for (Instruction* access : accesses) {
      if (!isPlainAccess(*access)) continue;
      const PointerPath path(access->operand(0));
      if (!path.isExact() || accessedValue(access)->type() != path.pointer()->type()->pointee()) continue;
      if (access->is(Op::Load) ? forwardTo(access, path) : dropIfRedundant(access, path)) {
        changed = true;
      } else {
        accesses_.push(path, access);
      }
    }
    return changed;
  }

 private:
  Instruction* dominatingAccess(const PointerPath& path, const Instruction* below) {
    return accesses_.latest(path,
                            [&](const Instruction* above) { return flow_->dominates(above->block(), below->block()); });
  }

  bool isUnchanged(const PointerPath& path, const Instruction* from, const Instruction* to) {
    if (aliasing_.isReadOnly(path)) return true;
    if (!order_) order_.emplace(function_, aliasing_);
    return !order_->mayWriteBetween(path, from, to);
  }

  bool forwardTo(Instruction* load, const PointerPath& path) {
    members_.clear();
    for (std::size_t depth = path.indices().size();; --depth) {
      Instruction* earlier = dominatingAccess(path.prefix(depth), load);
      if (earlier && canStandFor(earlier, *load) && paysToKeep(*earlier, *load) &&
          hasMembers(*accessedValue(earlier)->type()) && isUnchanged(path, earlier, load)) {
        replace(load, accessedValue(earlier));
        return true;
      }
      const std::optional<std::uint64_t> member = depth > 0 ? constantIndex(path.indices()[depth - 1]) : std::nullopt;
      if (!member || *member != static_cast<std::uint32_t>(*member)) return false;
      members_.insert(members_.begin(), static_cast<std::uint32_t>(*member));
    }
  }

  /// Whether an extract of members_ from a value of this type is valid.
  bool hasMembers(const Type& whole) const {
    const Type* type = &whole;
    for (const std::uint32_t member : members_) {
      if (member >= type->memberCount() || !type->allowsPhi()) return false;
      type = type->member(member);
    }
    return true;
  }

  void replace(Instruction* load, Instruction* whole) {
    const std::uint32_t firstNew = function_.module().indexBound();
    Builder builder(load);
    Instruction* value = extractPath(builder, whole, members_);
    if (value->index() >= firstNew && !value->isGlobal()) inheritValueDecorations(function_.module(), value, *load);
    load->replaceWith(value);
  }

  bool dropIfRedundant(Instruction* store, const PointerPath& path) {
    // Such a store also makes the value subject to later barriers.
    if (hasBit(store->optionalMask(2), MemoryAccess::NonPrivatePointer)) return false;
    Instruction* earlier = dominatingAccess(path, store);
    if (!earlier || accessedValue(earlier) != store->operand(1) || !isUnchanged(path, earlier, store)) return false;
    store->erase();
    return true;
  }

  const Function& function_;
  std::shared_ptr<const ControlFlow> flow_;
  Aliasing aliasing_;
  AccessTable accesses_;
  std::optional<MemoryOrder> order_;
  std::vector<std::uint32_t> members_;  // From the earlier access down to the load.
};

}  // namespace

bool eliminateRedundantLoads(Function& function, PassContext& context) {
  return RedundantLoads(function, context.options).run();
}

}  // namespace spvopt
