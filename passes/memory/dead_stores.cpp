// Dead store elimination (DSE).
//
// A store is dead if its place is surely overwritten before anything may read it, if it is the last use of a local, or
// if its value is undefined. So are all stores to a Private or Workgroup variable that no function reads.
//
//   color = vec4(0);
//   if (lit) glow = 1;     =>     if (lit) glow = 1;
//   color = shade;                color = shade;

#include "analysis/memory_order.hpp"
#include "analysis/post_dominators.hpp"
#include "ir/effects.hpp"
#include "passes/memory/access_table.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

class DeadStores {
 public:
  DeadStores(const Function& function, const PassOptions& options)
      : function_(function),
        flow_(controlFlowOf(function)),
        aliasing_(function, options.assumeAliasing),
        laterStores_(function.module()) {}

  bool run() {
    bool changed = false;
    for (auto block = flow_->blocks().rbegin(); block != flow_->blocks().rend(); ++block) {
      for (Instruction* next = (*block)->terminator(); next;) {
        Instruction* store = std::exchange(next, next->previous());
        if (!store->is(Op::Store) || !isPlainAccess(*store)) continue;
        const PointerPath path(store->operand(0));
        if (storesNothing(*store) || isOverwritten(store, path) || isLastUseOfLocal(store, path)) {
          store->erase();
          changed = true;
        } else if (path.isExact()) {
          laterStores_.push(path, store);
        }
      }
    }
    return changed;
  }

 private:
  const MemoryOrder& order() {
    if (!order_) order_.emplace(function_, aliasing_);
    return *order_;
  }

  /// Whether `later` runs after each run of `store`, before that can run again.
  bool surelyFollows(const Instruction* store, const Instruction* later) {
    if (store->block() == later->block()) return true;
    const Block* loop = flow_->loopOf(store->block());
    if (!function_.module().isStructured() || (loop && !flow_->contains(loop, later->block()))) return false;
    if (!postDominators_) postDominators_.emplace(function_);
    return postDominators_->postDominates(later->block(), store->block());
  }

  bool isOverwritten(const Instruction* store, const PointerPath& path) {
    for (std::size_t depth = path.indices().size() + 1; depth-- > 0;) {
      const Instruction* later = laterStores_.latest(
          path.prefix(depth), [&](const Instruction* other) { return surelyFollows(store, other); });
      if (later && !order().mayReadBetween(path, store, later)) return true;
    }
    return false;
  }

  bool isLastUseOfLocal(const Instruction* store, const PointerPath& path) {
    return path.isInVariable() && !path.root()->isGlobal() && !order().mayReadAfter(path, store);
  }

  const Function& function_;
  std::shared_ptr<const ControlFlow> flow_;
  Aliasing aliasing_;
  AccessTable laterStores_;
  std::optional<MemoryOrder> order_;
  std::optional<PostDominators> postDominators_;
};

/// Whether only the module's own code can read this global, and only under this name.
bool isInternal(const Instruction& global) {
  if (!global.is(Op::Variable) || !global.isGlobal()) return false;
  const StorageClass storage = global.type()->storageClass();
  return storage == StorageClass::Private || (storage == StorageClass::Workgroup && !isWorkgroupBlock(global));
}

}  // namespace

bool eliminateDeadStores(Function& function, PassContext& context) {
  return DeadStores(function, context.options).run();
}

bool removeUnreadStores(Module& module, PassContext& /*context*/) {
  bool hasInternal = false;
  for (const Instruction* global : module.globals()) hasInternal |= isInternal(*global);
  if (!hasInternal) return false;

  const VariableUses uses(module);
  bool changed = false;
  for (const Function* function : module.functions()) {
    for (const Block* block : function->blocks()) {
      for (Instruction* store : block->instructions()) {
        if (!store->is(Op::Store, Op::CopyMemory)) continue;
        const Instruction* root = rootOf(store->operand(0));
        if (!isInternal(*root) || uses[root].reads > 0 || uses[root].escapes || isVolatileAccess(*store)) continue;
        store->erase();
        changed = true;
      }
    }
  }
  return changed;
}

}  // namespace spvopt
