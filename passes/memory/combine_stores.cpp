// Store merging, for the lanes of a vector and for the tessellation levels.
//
// A swizzled assignment becomes a store for each lane, and tessellation levels are set one by one. If the stores in a
// block set every member, one store of the whole composite replaces them, at the position of the last.
//
//   p.velocity.x = a;                =>     p.velocity = vec2(a, b);
//   p.velocity.y = b;

#include <algorithm>

#include "analysis/aliasing.hpp"
#include "analysis/translators.hpp"
#include "edit/builder.hpp"
#include "ir/constants.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

constexpr std::uint32_t kMaxMembers = 4;
/// Each access is checked against all open runs, so their number must be bounded.
constexpr std::size_t kMaxOpenRuns = 4;

/// A series of stores to the members of one composite, which nothing else has read or written since the first.
struct Run {
  PointerPath whole;
  Type* type;
  std::array<Instruction*, kMaxMembers> stores{};
};

class StoreCombining {
 public:
  StoreCombining(const Function& function, const PassOptions& options)
      : function_(function), aliasing_(function, options.assumeAliasing) {}

  bool run() {
    for (const Block* block : function_.blocks()) {
      runs_.clear();
      for (Instruction* instruction : block->instructions()) {
        const bool isInRun = instruction->is(Op::Store) && addToRun(instruction);
        if (!isInRun && !runs_.empty()) endRunsTouchedBy(*instruction, nullptr);
      }
    }
    return changed_;
  }

 private:
  void endRunsTouchedBy(const Instruction& instruction, const PointerPath* except) {
    std::erase_if(runs_, [&](const Run& run) {
      if (except && isRunOf(run, *except)) return false;
      return aliasing_.mayRead(instruction, run.whole) || aliasing_.mayWrite(instruction, run.whole);
    });
  }

  static bool isRunOf(const Run& run, const PointerPath& whole) {
    return run.whole.contains(whole) && whole.contains(run.whole);
  }

  bool addToRun(Instruction* store) {
    const Type& stored = *store->operand(1)->type();
    if (!stored.isScalar() || !stored.allowsPhi() || store->optionalMask(2) != 0) return false;
    const PointerPath path(store->operand(0));
    if (path.indices().empty() || !path.isExact() || !path.isInVariable()) return false;
    const std::optional<std::uint64_t> member = constantIndex(path.indices().back());
    if (!member || !isPlainAccess(*store) || isNonUniform(*store)) return false;
    const PointerPath whole = path.prefix(path.indices().size() - 1);
    Type* type = typeAt(path.root()->type()->pointee(), whole.indices());
    if (type->isStruct() || *member >= type->memberCount() || type->memberCount() > kMaxMembers) return false;
    if (!mayStoreWhole(function_, whole, *type)) return false;

    endRunsTouchedBy(*store, &whole);
    auto run = std::ranges::find_if(runs_, [&](const Run& open) { return isRunOf(open, whole); });
    if (run == runs_.end()) {
      if (runs_.size() == kMaxOpenRuns) runs_.erase(runs_.begin());
      run = runs_.insert(runs_.end(), {whole, type});
    }
    run->stores[*member] = store;
    const std::span stores = std::span(run->stores).first(type->memberCount());
    if (stores.size() > 1 && std::ranges::find(stores, nullptr) == stores.end()) {
      combine(*run, store);
      runs_.erase(run);
    }
    return true;
  }

  void combine(const Run& run, Instruction* last) {
    const std::span stores = std::span(run.stores).first(run.type->memberCount());
    std::vector<Operand> values;
    for (const Instruction* store : stores) values.emplace_back(store->operand(1));
    Builder builder(last);
    Instruction* pointer = builder.accessChain(run.whole.root(), operandsOf(run.whole.indices()));
    builder.store(pointer, builder.emit(Op::CompositeConstruct, run.type, values));
    for (Instruction* store : stores) store->erase();
    changed_ = true;
  }

  const Function& function_;
  Aliasing aliasing_;
  std::vector<Run> runs_;
  bool changed_ = false;
};

}  // namespace

bool combineStores(Function& function, PassContext& context) { return StoreCombining(function, context.options).run(); }

}  // namespace spvopt
