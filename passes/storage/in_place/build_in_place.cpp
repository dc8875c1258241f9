// Copy elision (destination-passing style): builds a result where it is going, not in a temporary.
//
// A large local that is indexed dynamically lives in scratch memory, so filling it and copying it out writes everything
// twice. If nothing can tell the difference, the writes go straight to the target.
//
//   Row row;
//   for (j = 0; j < 200; ++j) row.cell[j] = f(j);     =>     for (j = 0; j < 200; ++j) rows[i].cell[j] = f(j);
//   rows[i] = row;

#include <algorithm>

#include "analysis/memory_order.hpp"
#include "analysis/target.hpp"
#include "edit/dead_code.hpp"
#include "edit/logical_copy.hpp"
#include "edit/rematerialization.hpp"
#include "ir/effects.hpp"
#include "passes/passes.hpp"
#include "passes/storage/in_place/lifetime.hpp"
#include "passes/storage/in_place/move_to_target.hpp"
#include "passes/storage/in_place/visibility.hpp"
#include "passes/storage/remarks.hpp"

namespace spvopt {
namespace {

/// How often each instruction may be looked at, on average, for the lifetimes that it lies in.
constexpr std::size_t kLooksPerInstruction = 32;
/// A result may pass through a few temporaries, such as a return value and an argument.
constexpr int kMaxRounds = 4;

bool isTargetClass(StorageClass storage) {
  return isInvocationPrivate(storage) || storage == StorageClass::StorageBuffer || storage == StorageClass::Uniform ||
         storage == StorageClass::PhysicalStorageBuffer || storage == StorageClass::Workgroup ||
         storage == StorageClass::Output;
}

Type* typeInTarget(const Instruction& access, const FinalCopy& copy) {
  return typeAt(copy.targetType, PointerPath(access.operand(0)).indices());
}

bool storesWholeArray(const LocalAggregate& local) {
  const auto holdsArray = [](const Instruction* value) { return value && value->type()->containsArray(); };
  return holdsArray(local.initializer()) ||
         std::ranges::any_of(local.stores, [&](const Instruction* store) { return holdsArray(store->operand(1)); });
}

class InPlaceRound {
 public:
  InPlaceRound(Function& function, PassContext& context)
      : function_(function),
        module_(function.module()),
        context_(context),
        flow_(controlFlowOf(function)),
        users_(function),
        aliasing_(function, context.options.assumeAliasing),
        indices_(function, std::nullopt),
        order_(function, aliasing_),
        visibility_(function, aliasing_, order_),
        edited_(module_) {
    for (const Block* block : function.blocks()) {
      for (const Instruction* at = block->front(); at; at = at->next()) budget_ += kLooksPerInstruction;
    }
  }

  bool run(std::span<const LocalAggregate> locals) {
    std::vector<std::pair<const LocalAggregate*, std::string>> refusals;
    for (const LocalAggregate& local : locals) {
      if (edited_.contains(local.variable)) continue;
      const std::optional<FinalCopy> copy = findFinalCopy(local, users_);
      if (!copy && isCopiedEarlier(local)) refusals.emplace_back(&local, "it is read again after the copy");
      if (!copy || !isTargetClass(copy->target.storageClass()) || edited_.contains(copy->target.root())) continue;
      if (copy->target.root() == local.variable) continue;
      if (std::string obstacle = tryToBuildInPlace(local, *copy); !obstacle.empty()) {
        refusals.emplace_back(&local, std::move(obstacle));
      }
    }
    if (edited_.size() > 0) return true;  // The next round meets the others again.
    for (const auto& [local, obstacle] : refusals) remark(*local, "stays a temporary: " + obstacle);
    return false;
  }

 private:
  bool isCopiedEarlier(const LocalAggregate& local) const {
    return std::ranges::any_of(local.loads, [&](const Instruction* load) {
      const std::span<Instruction* const> users = users_.users(load);
      return load != local.loads.back() && load->type() == local.type() && users.size() == 1 &&
             users[0]->is(Op::Store, Op::CopyLogical, Op::CompositeConstruct);
    });
  }

  std::string tryToBuildInPlace(const LocalAggregate& local, const FinalCopy& copy) {
    if (const char* obstacle = checkAccesses(local, copy)) return obstacle;
    const Lifetime lifetime = findLifetime(local, copy, *flow_, budget_);
    if (lifetime.obstacle) return lifetime.obstacle;
    if (flow_->loopOf(lifetime.start->block()) &&
        (local.initializer() || !isFilledBeforeReads(local, lifetime, *flow_, indices_))) {
      return "part of it may last from one trip of the loop to the next";
    }
    for (const Instruction* instruction : lifetime.code) {
      if (const char* blocker = order_.describeSynchronization(*instruction)) {
        return std::string(blocker) + " comes before the copy";
      }
      if (isHarmlessCall(*instruction, copy.target)) continue;
      if (aliasing_.mayRead(*instruction, copy.target) || aliasing_.mayWrite(*instruction, copy.target)) {
        return "its target may be touched before the copy";
      }
    }
    if (!visibility_.isExclusive(copy.target) && visibility_.mayBeRead(copy.target, budget_)) {
      return "another invocation may store the same result, and then read an intermediate value";
    }
    const std::optional<Rematerialization> address = findAddress(copy.target, lifetime);
    if (!address) return "the address of its target is only known later";

    remark(local, "is built in its target");
    const Instruction* before = lifetime.start->previous();
    const std::vector<Instruction*> target = address->emit(lifetime.start);
    // Computing the address may have added loads of other locals.
    for (const Instruction* added = lifetime.start->previous(); added != before; added = added->previous()) {
      if (added->is(Op::Load)) edited_.insert(rootOf(added->operand(0)));
    }
    moveToTarget(local, copy, lifetime.start, target);
    edited_.insert(local.variable);
    if (copy.target.storageClass() == StorageClass::Function) edited_.insert(copy.target.root());
    return "";
  }

  /// A call that does not synchronize only touches private memory.
  static bool isHarmlessCall(const Instruction& instruction, const PointerPath& path) {
    return instruction.is(Op::FunctionCall) && !isInvocationPrivate(path.storageClass());
  }

  const char* checkAccesses(const LocalAggregate& local, const FinalCopy& copy) {
    if (isConvergent(*copy.stores[0])) return "the index of its target's descriptor may be uniform only at the copy";
    const std::span<Instruction* const> loads = copy.otherLoads(local);
    if (const char* obstacle = loads.empty() ? nullptr : checkReadingBack(copy)) return obstacle;
    if (!loads.empty() && !isInvocationPrivate(copy.target.storageClass()) &&
        local.type()->scalarCount() <= target::kMaxRegisterArray) {
      return "it is small, and reading it back is cheaper from registers";
    }
    if (isBufferClass(copy.target.storageClass()) && storesWholeArray(local)) {
      return "a whole array is stored to it, which SPIRV-Cross cannot do to a buffer in HLSL";
    }
    const auto isAwkward = [&](const Type* own, const Type* inTarget) {
      return own != inTarget && module_.header.version < spirvVersion(1, 4) &&
             own->scalarCount() > target::kMaxRegisterArray;
    };
    bool hasAwkward = local.initializer() && isAwkward(local.type(), copy.targetType);
    for (const std::span<Instruction* const> accesses : {loads, std::span<Instruction* const>(local.stores)}) {
      for (const Instruction* access : accesses) {
        hasAwkward |= isAwkward(access->operand(0)->type()->pointee(), typeInTarget(*access, copy));
      }
    }
    return hasAwkward ? "large parts of it would have to be converted to the target's layout" : nullptr;
  }

  /// A read of the target must be allowed, and must give just what this invocation stored.
  const char* checkReadingBack(const FinalCopy& copy) {
    Type* whole = typeAt(copy.target.root()->type()->pointee(), copy.target.indices());
    const auto isDecorated = [&](Decoration decoration) {
      return hasMemoryDecoration(copy.target, decoration) || anyPartHasDecoration(module_, whole, decoration);
    };
    if (isDecorated(Decoration::NonReadable)) return "it is read, and its target must not be";
    if (isDecorated(Decoration::RelaxedPrecision)) return "it is read, and its target may hold fewer bits";
    if (visibility_.isExclusive(copy.target)) return nullptr;
    // Stores past the end of a buffer, and those of a helper invocation, do nothing.
    return isBufferClass(copy.target.storageClass()) ? "it is read, and a store to its target may be discarded"
                                                     : "it is read, and other invocations may store to its target";
  }

  // Every path from the start reaches the copy, so what the address needs would have run anyway.
  std::optional<Rematerialization> findAddress(const PointerPath& target, const Lifetime& lifetime) const {
    InstructionSet later(module_);
    for (const Instruction* instruction : lifetime.code) later.insert(instruction);
    const auto isStable = [&](const Instruction& load) {
      const PointerPath path(load.operand(0));
      return std::ranges::none_of(lifetime.code, [&](const Instruction* other) {
        return !isHarmlessCall(*other, path) && aliasing_.mayWrite(*other, path);
      });
    };
    std::vector<Instruction*> wanted{target.root()};
    wanted.insert(wanted.end(), target.indices().begin(), target.indices().end());
    return Rematerialization::find(wanted,
                                   {[&](const Instruction& value) { return !later.contains(&value); }, isStable});
  }

  void remark(const LocalAggregate& local, const std::string& outcome) const {
    remarkOnStorage(context_, function_, *local.loads.back(), *local.variable, outcome);
  }

  Function& function_;
  Module& module_;
  PassContext& context_;
  std::shared_ptr<const ControlFlow> flow_;
  UserIndex users_;
  Aliasing aliasing_;
  AffineIndices indices_;
  MemoryOrder order_;
  TargetVisibility visibility_;
  InstructionSet edited_;  // The variables whose snapshots are out of date.
  std::size_t budget_ = 0;
};

bool isPlainAggregate(const Type& type) { return type.isAggregate() && type.isPlainData(); }

/// A cheap test that most locals fail: a copy loads all of it, at once or in one block.
bool mayBeCopied(const LocalAggregate& local) {
  if (local.loads.empty() || local.stores.empty()) return false;
  std::uint64_t scalars = 0;
  for (const Instruction* load : local.loads) {
    if (load->type() == local.type() || load->block() == local.loads.back()->block())
      scalars += load->type()->scalarCount();
  }
  return scalars >= local.type()->scalarCount();
}

}  // namespace

bool buildInPlace(Function& function, PassContext& context) {
  bool changed = false;
  for (int round = 0; round < kMaxRounds && function.module().isStructured(); ++round) {
    std::vector<LocalAggregate> locals = gatherLocalAggregates(function, isPlainAggregate, changed);
    std::erase_if(locals, [&](const LocalAggregate& local) { return !mayBeCopied(local); });
    if (locals.empty() || !InPlaceRound(function, context).run(locals)) break;
    removeDeadInstructions(function);
    changed = true;
  }
  return changed;
}

}  // namespace spvopt
