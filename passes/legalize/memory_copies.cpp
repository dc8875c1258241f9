// Each crossing access first becomes a copy from memory to memory: a load, and a store of it whose pointee is the
// other type. Such a copy is then split into copies of its members, in a loop for an array, until the parts are small
// enough to be converted as values.

#include "passes/legalize/memory_copies.hpp"

#include <algorithm>
#include <numeric>

#include "edit/copy_memory.hpp"
#include "edit/logical_copy.hpp"
#include "edit/ssa_repair.hpp"
#include "edit/structured.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"

namespace spvopt::legalize {
namespace {

constexpr int kMaxSearchSteps = 32;

/// The load stands right before the store, which is its only user.
struct MemoryCopy {
  Instruction* store;
  Type* laidOutType;
  Type* targetType;

  Instruction* load() const { return store->operand(1); }
};

/// The store of `load` that comes before any other use of it and any other write, or null.
Instruction* findImmediateStore(Instruction* load) {
  if (isVolatileAccess(*load)) return nullptr;
  Instruction* at = load->next();
  for (int step = 0; at && step < kMaxSearchSteps; ++step, at = at->next()) {
    if (at->is(Op::Store) && at->operand(1) == load) return isVolatileAccess(*at) ? nullptr : at;
    if (mayWriteMemory(*at) || at->operandCount() > kMaxSearchSteps) break;
    if (std::ranges::count(at->operands(), Operand(load)) > 0) break;
  }
  return nullptr;
}

/// Whether `value` is a load that would give the same at `position`.
bool canReloadAt(const Instruction* value, const Instruction* position) {
  if (!value->is(Op::Load) || isVolatileAccess(*value)) return false;
  const Instruction* at = position->previous();
  for (int step = 0; at && at != value && !mayWriteMemory(*at) && step < kMaxSearchSteps; ++step) at = at->previous();
  return at == value;
}

class AccessRewriter {
 public:
  AccessRewriter(Function& function, PlainTwins& twins, const CopyForms& forms)
      : function_(function), module_(function.module()), twins_(twins), forms_(forms), temporaries_(module_) {}

  void run(std::span<const CrossingAccess> accesses) {
    for (const auto& [access, type] : accesses) {
      if (access->is(Op::Load)) addLoad(access, type);
      if (access->is(Op::Store)) addStore(access, type);
      if (access->is(Op::CopyMemory)) addCopyMemory(access, type);
    }
    // A new loop moves the rest of its block, so taking the last copy first keeps the time linear.
    const std::uint64_t cfgVersion = function_.cfgVersion();
    while (!copies_.empty()) {
      const MemoryCopy copy = copies_.back();
      copies_.pop_back();
      expand(copy);
    }
    // A loop may have parted an OpSampledImage from its uses.
    if (cfgVersion != function_.cfgVersion()) repairSsa(function_);
  }

 private:
  /// One for each type is enough, as it is always read right after it is filled.
  Instruction* temporary(Type* type) {
    if (!temporaries_.contains(type)) temporaries_[type] = addLocalVariable(function_, type);
    return temporaries_[type];
  }

  Instruction* cloneBefore(const Instruction& original, Instruction* position) {
    Instruction* copy = module_.clone(original);
    copy->moveBefore(position);
    return copy;
  }

  /// The buffer is copied to the variable that the value was meant for, or else to a temporary, and read from there.
  void addLoad(Instruction* load, Type* laidOutType) {
    Instruction* store = findImmediateStore(load);
    const Type* pointer = store ? store->operand(0)->type() : nullptr;
    if (!pointer || !pointer->isPointer() || pointer->pointee() != load->type()) {
      store = Builder(load).store(temporary(load->type()), load);
    }
    Instruction* fromBuffer = cloneBefore(*load, store);
    fromBuffer->setType(laidOutType);
    store->setOperand(1, fromBuffer);
    copies_.push_back({store, laidOutType, load->type()});
    module_.rewrite(load, Op::Load, {store->operand(0)});
    load->moveBefore(store->next());
  }

  /// The buffer is filled from the variable that the value came from, or else from a temporary.
  void addStore(Instruction* store, Type* laidOutType) {
    Instruction* value = store->operand(1);
    if (canReloadAt(value, store)) {
      store->setOperand(1, cloneBefore(*value, store));
    } else {
      Builder builder(store);
      builder.store(temporary(value->type()), value);
      store->setOperand(1, builder.load(temporary(value->type())));
    }
    copies_.push_back({store, laidOutType, laidOutType});
  }

  void addCopyMemory(Instruction* copy, Type* laidOutType) {
    const Type* target = copy->operand(0)->type();
    Type* plainType = twins_.ofType(laidOutType);
    const bool isTargetPlain = target->isPointer() && target->pointee() == plainType;
    Builder builder(copy);
    Instruction* load = loadCopySource(builder, *copy);
    load->setType(isTargetPlain ? laidOutType : plainType);
    copies_.push_back({storeCopyTarget(builder, *copy, load), laidOutType, isTargetPlain ? plainType : laidOutType});
    copy->erase();
  }

  void expand(const MemoryCopy& copy) {
    const Type& type = *copy.laidOutType;
    if (copy.load()->type() == copy.targetType) return;
    if (forms_[&type] != CopyForm::InLoops) {
      Builder builder(copy.store);
      return copy.store->setOperand(1, convert(builder, copy.load(), copy.targetType, forms_[&type]));
    }
    if (type.isArray()) {
      const InsertedLoop loop = insertLoopOver(type, copy.store);
      addMemberCopy(copy, loop.body, loop.counter, 0);
    } else {
      for (std::uint32_t i = 0; i < type.memberCount(); ++i)
        addMemberCopy(copy, copy.store, u32Constant(module_, i), i);
    }
    copy.load()->erase();
    copy.store->erase();
  }

  InsertedLoop insertLoopOver(const Type& array, Instruction* position) {
    Instruction* length = array.operand(1);
    return insertLoop(position, scalarConstant(module_, length->type(), 0), length,
                      scalarConstant(module_, length->type(), 1));
  }

  void addMemberCopy(const MemoryCopy& whole, Instruction* position, Instruction* index, std::uint32_t member) {
    Builder builder(position);
    Instruction* source = memberPointer(builder, whole.load()->operand(0), whole.laidOutType, index);
    Instruction* target = memberPointer(builder, whole.store->operand(0), whole.laidOutType, index);
    Instruction* load = builder.emit(Op::Load, whole.load()->type()->member(member), whole.load()->operands());
    load->setOperand(0, source);
    Instruction* store = builder.store(target, load);
    module_.appendOperands(store, whole.store->operands(2));
    const std::uint32_t offset = offsetOf(*whole.laidOutType, member);
    reduceAlignment(load, 1, offset);
    reduceAlignment(store, 2, offset);
    copies_.push_back({store, whole.laidOutType->member(member), whole.targetType->member(member)});
  }

  Instruction* memberPointer(Builder& builder, Instruction* whole, Type* laidOutType, Instruction* index) {
    Instruction* pointer = whole->type()->isPointer()
                               ? builder.accessChain(whole, {index})
                               : builder.emit(Op::UntypedAccessChainKHR, whole->type(), {laidOutType, whole, index});
    if (whole->hasDecoration(Decoration::NonUniform)) module_.decorate(pointer, Decoration::NonUniform);
    return pointer;
  }

  /// Of a struct's member, or of an array's second element.
  static std::uint32_t offsetOf(const Type& type, std::uint32_t member) {
    if (type.isArray()) return type.decorationValue(Decoration::ArrayStride).value_or(0);
    const Annotation* offset = type.findMemberDecoration(member, Decoration::Offset);
    return offset ? offset->arguments()[0].word() : 0;
  }

  static void reduceAlignment(Instruction* access, std::uint32_t mask, std::uint32_t offset) {
    if (!hasBit(access->optionalMask(mask), MemoryAccess::Aligned)) return;
    access->setOperand(mask + 1, Literal(std::gcd(access->literal(mask + 1), offset)));
  }

  Function& function_;
  Module& module_;
  PlainTwins& twins_;
  const CopyForms& forms_;
  InstructionMap<Instruction*> temporaries_;  // By type.
  std::vector<MemoryCopy> copies_;
};

}  // namespace

Instruction* convert(Builder& builder, Instruction* value, Type* type, CopyForm form) {
  return form == CopyForm::Logical ? builder.emit(Op::CopyLogical, type, {value}) : copyByMembers(builder, value, type);
}

void rewriteAccesses(std::span<const CrossingAccess> accesses, PlainTwins& twins, const CopyForms& forms) {
  if (!accesses.empty()) AccessRewriter(*accesses[0].access->block()->function(), twins, forms).run(accesses);
}

}  // namespace spvopt::legalize
