// Forwarding of local copies.
//
// Passing an array by value, or indexing a constant one, makes front ends copy it into a local, which a dynamic index
// then keeps in slow scratch memory. If the source outlasts the reads, they can go to the source. If the copy is of
// constants, they become its initializer, and equal tables become one.
//
//   vec4 lights[16] = ubo.lights;     =>     sum += ubo.lights[i];
//   sum += lights[i];

#include <algorithm>

#include "analysis/memory_timeline.hpp"
#include "edit/builder.hpp"
#include "ir/constants.hpp"
#include "passes/memory/constant_table.hpp"
#include "passes/memory/copy_source.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

class CopyForwarding {
 public:
  CopyForwarding(const Function& function, const PassOptions& options)
      : function_(function), module_(function.module()), aliasing_(function, options.assumeAliasing) {}

  /// The stores are left to dead-code elimination, as another copy may have been forwarded to this one.
  bool tryForward(const LocalAggregate& local) {
    const std::optional<CopySource> source = findCopySource(local);
    if (!source || !isAllowed(local, *source) || !outlastsReads(local, *source)) return false;
    for (Instruction* load : local.loads) redirect(load, *source);
    return true;
  }

 private:
  bool isAllowed(const LocalAggregate& local, const CopySource& source) const {
    const StorageClass storage = source.root->type()->storageClass();
    // Vulkan wants the index into an array of push constants, or of descriptors, to be uniform.
    if (storage == StorageClass::PushConstant || (isBufferClass(storage) && source.picksDescriptor())) return false;
    if (!isInvocationPrivate(storage) && storage != StorageClass::Input && storage != StorageClass::Uniform &&
        storage != StorageClass::StorageBuffer) {
      return false;
    }
    // A copy from a storage buffer that is made before a loop saves the loop from going there.
    const bool isFar = isBufferClass(storage) && !isUniformBuffer(*source.root);
    const auto flow = controlFlowOf(function_);
    return std::ranges::all_of(local.loads, [&](const Instruction* load) {
      if (isFar && flow->loopOf(load->block()) != flow->loopOf(local.stores[0]->block())) return false;
      return module_.header.version >= spirvVersion(1, 4) || sourceType(*load, source) == load->type();
    });
  }

  static Type* sourceType(const Instruction& load, const CopySource& source) {
    const PointerPath path(load.operand(0));
    return typeAt(source.type(), path.indices());
  }

  bool outlastsReads(const LocalAggregate& local, const CopySource& source) {
    if (!writes_) writes_.emplace(function_, aliasing_, MemoryTimeline::Of::Writes);
    if (!std::ranges::all_of(source.loads, [&](const Instruction* load) { return writes_->knows(load); })) return false;
    // They all dominate the last store, so the first one dominates the others.
    const Instruction* first = *std::ranges::min_element(
        source.loads, [&](const Instruction* a, const Instruction* b) { return writes_->precedes(a, b); });
    const PointerPath path = PointerPath(first->operand(0)).prefix(source.indices.size());
    const bool isReadOnly = aliasing_.isReadOnly(path);
    return std::ranges::all_of(local.loads, [&](const Instruction* load) {
      return writes_->dominates(local.stores.back(), load) &&
             (isReadOnly || !writes_->mayTouchBetween(path, first, load));
    });
  }

  void redirect(Instruction* load, const CopySource& source) {
    const PointerPath path(load->operand(0));
    std::vector<Operand> indices(source.indices.begin(), source.indices.end());
    indices.insert(indices.end(), path.indices().begin(), path.indices().end());
    Instruction* pointer = Builder(load).accessChain(source.root, indices);
    if (source.isNonUniform && pointer != source.root) module_.decorateOnce(pointer, Decoration::NonUniform);
    if (pointer->type()->pointee() == load->type()) return module_.rewrite(load, Op::Load, {pointer});
    module_.rewrite(load, Op::CopyLogical, {Builder(load).load(pointer)});
  }

  const Function& function_;
  Module& module_;
  Aliasing aliasing_;
  std::optional<MemoryTimeline> writes_;
};

}  // namespace

bool forwardCopies(Function& function, PassContext& context) {
  bool changed = false;
  const std::vector<LocalAggregate> locals = gatherLocalAggregates(function, changed);
  if (locals.empty()) return changed;
  CopyForwarding forwarding(function, context.options);
  std::vector<const LocalAggregate*> others;
  for (const LocalAggregate& local : locals) {
    if (forwarding.tryForward(local)) {
      changed = true;
    } else {
      others.push_back(&local);
    }
  }

  InstructionMap<Instruction*> tables(function.module());  // By initializer.
  for (const LocalAggregate* local : others) {
    const bool initialized = initializeWithStores(function.module(), *local);
    changed |= initialized;
    if (!local->initializer() || !(initialized || local->stores.empty())) continue;
    Instruction*& table = tables[local->initializer()];
    if (!table) {
      table = local->variable;
    } else if (table->type() == local->variable->type() && !table->hasDecoration(Decoration::RelaxedPrecision)) {
      local->variable->replaceWith(table);
      changed = true;
    }
  }
  return changed;
}

}  // namespace spvopt
