// Copy propagation for local aggregates.
//
// Passing an array by value, or indexing a constant one, makes front ends copy it into a local, which a dynamic index
// then keeps in slow scratch memory. If the source outlasts the reads, they can go to the source. If the copy is of
// constants, they become its initializer, and equal tables become one.
//
//   vec4 lights[16] = ubo.lights;     =>     sum += ubo.lights[i];
//   sum += lights[i];

#include <algorithm>

#include "analysis/memory_order.hpp"
#include "analysis/places.hpp"
#include "analysis/translators.hpp"
#include "edit/builder.hpp"
#include "edit/logical_copy.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"
#include "passes/memory/constant_table.hpp"
#include "passes/memory/copy_source.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

bool isMovable(const Instruction* load) { return isMovableLoad(*load); }

bool isStoredWhole(const LocalAggregate& local) {
  std::vector<Place> places;
  for (const Instruction* store : local.stores) {
    std::optional<Place> place = constantMembers(local.type(), PointerPath(store->operand(0)).indices());
    if (place) places.push_back(std::move(*place));
  }
  return coverAll(local.type(), std::move(places));
}

class CopyForwarding {
 public:
  CopyForwarding(const Function& function, const PassOptions& options)
      : function_(function), module_(function.module()), aliasing_(function, options.assumeAliasing) {}

  /// The stores are left to dead-code elimination, as another copy may have been forwarded to this one.
  bool tryForward(const LocalAggregate& local) {
    const std::optional<CopySource> source = findCopySource(local);
    if (!source) return tryForwardFields(local);
    if (!isUsable(local, *source, source->type() == local.type())) return false;
    for (Instruction* load : local.loads) redirect(load, *source, PointerPath(load->operand(0)).indices());
    return true;
  }

 private:
  /// HLSL and Slang gather the vertices of a patch or primitive into an array of structs, from one input for each
  /// field.
  bool tryForwardFields(const LocalAggregate& local) {
    constexpr std::uint32_t kMaxFields = 32;
    const Type& array = *local.type();
    if (!array.isArray() || array.memberCount() == 0 || !array.member()->isStruct()) return false;
    const auto isWhole = [&](const Instruction* load) { return load->operand(0) == local.variable; };
    if (array.member()->memberCount() > kMaxFields || std::ranges::any_of(local.loads, isWhole)) return false;
    std::vector<CopySource> sources;
    for (std::uint32_t field = 0; field < array.member()->memberCount(); ++field) {
      std::optional<CopySource> source = findCopySource(local, field);
      if (!source || !isUsable(local, *source, source->type()->member() == array.member()->member(field))) return false;
      sources.push_back(std::move(*source));
    }
    if (sources.empty()) return false;
    for (Instruction* load : local.loads) redirectFields(load, sources);
    return true;
  }

  void redirectFields(Instruction* load, const std::vector<CopySource>& sources) {
    const PointerPath path(load->operand(0));
    const std::span<Instruction* const> indices = path.indices();
    if (indices.size() > 1) return redirect(load, sources.at(constantIndex(indices[1]).value_or(0)), indices);
    std::vector<Operand> fields;
    for (std::uint32_t field = 0; field < sources.size(); ++field) {
      Instruction* part = Builder(load).emit(Op::Load, load->type()->member(field), {});
      redirect(part, sources[field], indices);
      fields.emplace_back(part);
    }
    module_.rewrite(load, Op::CompositeConstruct, fields);
  }

  bool isUsable(const LocalAggregate& local, const CopySource& source, bool hasSameType) {
    // A large aggregate would need an OpCopyLogical to lose its layout, and naga refuses that.
    const auto isLarge = [](const Instruction* load) { return !isSmallToCopy(*load->type()); };
    if (!hasSameType && std::ranges::any_of(local.loads, isLarge)) return false;
    return isAllowed(local, source) && outlastsReads(local, source);
  }

  bool isAllowed(const LocalAggregate& local, const CopySource& source) const {
    const StorageClass storage = source.root->type()->storageClass();
    // HLSL passes an array of textures by value. Its own rules ask for an index that is uniform or marked.
    if (storage == StorageClass::UniformConstant) return local.type()->containsOpaque();
    if (local.type()->containsOpaque()) return false;
    const bool hasDescriptors = isDescriptorArray(*source.root);
    // Vulkan wants the index into an array of push constants, or of descriptors, to be uniform.
    if (storage == StorageClass::PushConstant || (hasDescriptors && source.indices.empty())) return false;
    if (!isInvocationPrivate(storage) && storage != StorageClass::Input && storage != StorageClass::Uniform &&
        storage != StorageClass::StorageBuffer) {
      return false;
    }
    if (storage == StorageClass::Input) return mayReadFromInput(local, source);
    if (!isBufferClass(storage)) return true;
    // A part that was never copied may lie past the end of what is bound.
    if (!isStoredWhole(local) || !std::ranges::all_of(source.loads, isMovable)) return false;
    // A copy from a storage buffer that is made before a loop saves the loop from going there.
    if (isUniformBuffer(*source.root)) return true;
    const auto flow = controlFlowOf(function_);
    const Block* loop = flow->loopOf(local.stores[0]->block());
    return std::ranges::all_of(local.loads,
                               [&](const Instruction* load) { return flow->loopOf(load->block()) == loop; });
  }

  bool mayReadFromInput(const LocalAggregate& local, const CopySource& source) const {
    return std::ranges::all_of(local.loads, [&](const Instruction* load) {
      const PointerPath path(load->operand(0));
      return !source.holds(path.indices()) || mayIndexInput(module_, *source.root, source.indicesFor(path.indices()));
    });
  }

  bool outlastsReads(const LocalAggregate& local, const CopySource& source) {
    if (!order_) order_.emplace(function_, aliasing_);
    const auto timeOf = [&](const Instruction* load) { return order_->timeOf(load); };
    if (std::ranges::count(source.loads, 0U, timeOf) != 0) return false;  // A load is newer than the snapshot.
    // The loads all dominate the last store, so the first one dominates the others.
    const Instruction* first = *std::ranges::min_element(source.loads, {}, timeOf);
    const PointerPath path = PointerPath(first->operand(0)).prefix(source.indices.size());
    const bool isReadOnly = aliasing_.isReadOnly(path);
    return std::ranges::all_of(local.loads, [&](const Instruction* load) {
      return order_->dominates(local.stores.back(), load) &&
             (isReadOnly || !order_->mayWriteBetween(path, first, load));
    });
  }

  void redirect(Instruction* load, const CopySource& source, std::span<Instruction* const> localIndices) {
    Instruction* pointer = Builder(load).accessChain(source.root, operandsOf(source.indicesFor(localIndices)));
    const bool varies = source.isNonUniform || (load->type()->containsOpaque() && isNonUniform(*load));
    if (varies && pointer != source.root) module_.decorateOnce(pointer, Decoration::NonUniform);
    redirectAccess(load, pointer, {});
  }

  const Function& function_;
  Module& module_;
  Aliasing aliasing_;
  std::optional<MemoryOrder> order_;
};

}  // namespace

bool forwardCopies(Function& function, PassContext& context) {
  bool changed = false;
  const std::vector<LocalAggregate> locals = gatherLocalAggregates(
      function, [](const Type& /*any*/) { return true; }, changed);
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
    changed |= initialized || initializeWithFirstStore(function.module(), *local);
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
