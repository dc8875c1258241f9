// Localization of globals: turns global variables into locals, which mem2reg can then promote.
//
// Front ends make every global of the source a Private variable, even one that a single function uses. And a Workgroup
// array of which each invocation touches only its own element shares nothing.
//
//   uint calls = 0;                             void main() {
//   shared float slot[64];                        uint calls = 0;
//   void main() {                       =>        float slot;
//     slot[gl_LocalInvocationIndex] = ++calls;    slot = ++calls;
//   }                                           }
//
// The global itself is left to removeDeadGlobals(), as a function that cannot run may still name it.

#include <algorithm>
#include <map>

#include "analysis/aliasing.hpp"
#include "analysis/control_flow.hpp"
#include "analysis/pointer_path.hpp"
#include "analysis/workgroup_size.hpp"
#include "edit/builder.hpp"
#include "edit/debug_info.hpp"
#include "edit/interface.hpp"
#include "edit/ssa_values.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"
#include "passes/passes.hpp"
#include "passes/storage/own_element.hpp"
#include "passes/storage/remarks.hpp"

namespace spvopt {
namespace {

using Variable = GlobalUses::Variable;
using InFunction = GlobalUses::InFunction;

bool isCandidate(const Instruction& global) {
  if (!global.is(Op::Variable) || global.hasDecoration(Decoration::LinkageAttributes)) return false;
  if (global.type()->storageClass() != StorageClass::Workgroup)
    return global.type()->storageClass() == StorageClass::Private;
  // Workgroup blocks overlay each other.
  const Type* type = global.type()->pointee();
  return (type->isArray() || type->isStruct()) && !isWorkgroupBlock(global) && !type->containsStorageOnly() &&
         !type->hasVolatileMember() && !global.hasDecoration(Decoration::Volatile);
}

/// A kernel may declare such an array only for the memory that it takes, so that fewer workgroups share a cache.
bool hasTunableLength(const Instruction& variable, const Function& function) {
  const Type* type = variable.type()->pointee();
  return type->isArray() && isSpecConstant(type->operand(1)) && !dependsOnWorkgroupSize(*type->operand(1), function);
}

/// Availability and visibility operands mean nothing for memory that only one invocation touches. Volatile must stay.
bool canDropMemoryOperands(const GlobalUses::Use& use) {
  if (use.user->is(Op::CopyMemory)) return use.user->operandCount() == 2;
  return !use.user->is(Op::Load, Op::Store) ||
         !hasBit(use.user->optionalMask(use.user->is(Op::Load) ? 1 : 2), MemoryAccess::Volatile);
}

/// Whether a store to the whole variable dominates all other accesses, so that no value survives between calls.
bool isOverwrittenFirst(const Instruction* variable, const InFunction& in) {
  const auto flow = controlFlowOf(*in.function);
  const Instruction* first = nullptr;
  for (const auto& [user, operand] : in.uses) {
    if (derivesPointer(*user)) continue;
    if (first ? user == first : !user->is(Op::Store, Op::CopyMemory) || operand != 0 || user->operand(0) != variable) {
      return false;
    }
    if (!first) first = user;
    if (!flow->dominates(first->block(), user->block())) return false;
  }
  return true;
}

class VariableNarrowing {
 public:
  VariableNarrowing(Module& module, PassContext& context, std::span<Instruction* const> candidates)
      : module_(module), context_(context), uses_(module, candidates), entryPoints_(module), narrowed_(module) {}

  bool run() {
    for (const Variable& variable : uses_.variables()) {
      if (variable.functions.empty()) continue;
      const Instruction* firstUser = variable.functions[0].uses[0].user;
      const bool isPrivate = variable.instruction->type()->storageClass() == StorageClass::Private;
      const char* obstacle = findObstacle(variable);
      if (!obstacle) obstacle = isPrivate ? narrowPrivate(variable) : narrowWorkgroup(variable);
      if (!obstacle) narrowed_.insert(variable.instruction);
      remarkOnStorage(context_, *variable.functions[0].function, *firstUser, *variable.instruction,
                      obstacle ? std::string("stays global: ") + obstacle : "is now a local variable");
    }
    removeFromInterfaces(module_, [&](const Instruction* variable) { return narrowed_.contains(variable); });
    return narrowed_.size() > 0;
  }

 private:
  const char* findObstacle(const Variable& variable) {
    if (variable.escape) return "an atomic, a call or the like takes its address";
    if (variable.functions.size() == 1 && isOverwrittenFirst(variable.instruction, variable.functions[0])) {
      return nullptr;
    }
    entryPoints_.clear();
    for (const InFunction& in : variable.functions) {
      const Function* entryPoint = uses_.soleEntryPoint(in.function);
      if (!entryPoint) return "it keeps its value between calls";
      if (!entryPoints_.insert(entryPoint)) return "several functions share it";
    }
    return nullptr;
  }

  const char* narrowPrivate(const Variable& variable) {
    for (const InFunction& in : variable.functions) makeLocal(variable, in);
    return nullptr;
  }

  const char* narrowWorkgroup(const Variable& variable) {
    std::vector<std::size_t> depths;
    for (const InFunction& in : variable.functions) {
      if (!std::ranges::all_of(in.uses, canDropMemoryOperands)) return "it is accessed as volatile";
      OwnElements& own = ownElements_.try_emplace(in.function, *in.function).first->second;
      const std::optional<std::size_t> depth = own.depthOf(in.uses);
      if (!depth) return "an invocation may touch the element of another";
      if (hasTunableLength(*variable.instruction, *in.function))
        return "its length is specialized apart from the workgroup size, which may be meant to limit occupancy";
      depths.push_back(*depth);
    }
    for (std::size_t i = 0; i < depths.size(); ++i)
      makeElementLocal(*variable.instruction, variable.functions[i], depths[i]);
    return nullptr;
  }

  /// Replaces the element of `global` that the first `depth` indices of each access select with a local.
  void makeElementLocal(const Instruction& global, const InFunction& in, std::size_t depth) {
    Instruction* local = nullptr;
    for (const auto& [user, operand] : in.uses) {
      if (derivesPointer(*user)) continue;
      const PointerPath path(user->operand(operand));
      if (!local) {
        local = addLocalVariable(*in.function, typeAt(global.type()->pointee(), path.indices().first(depth)));
        if (!global.name().empty()) module_.setName(local, global.name());
        inheritValueDecorations(module_, local, global);
        // Workgroup memory can only be initialized with zeros.
        if (global.operandCount() > 1) module_.appendOperands(local, {nullConstant(module_, local->type()->pointee())});
      }
      user->setOperand(operand, Builder(user).accessChain(local, operandsOf(path.indices().subspan(depth))));
      if (user->is(Op::Load, Op::Store)) user->truncateOperands(user->is(Op::Load) ? 1 : 2);
    }
    for (const GlobalUses::Use& use : in.uses) {
      if (derivesPointer(*use.user)) use.user->erase();
    }
  }

  void makeLocal(const Variable& variable, const InFunction& in) {
    const Instruction* global = variable.instruction;
    Instruction* local = addLocalVariable(*in.function, global->type()->pointee());
    local->shareAnnotations(*global);
    module_.appendOperands(local, global->operands(1));
    for (const auto& [user, operand] : in.uses) {
      if (user->operand(operand) == global) user->setOperand(operand, local);
      if (derivesPointer(*user)) user->setType(pointerType(module_, StorageClass::Function, user->type()->pointee()));
    }
    if (variable.debugInfo) declareAsLocal(*variable.debugInfo, local);
  }

  Module& module_;
  PassContext& context_;
  GlobalUses uses_;
  std::map<const Function*, OwnElements> ownElements_;
  InstructionSet entryPoints_;
  InstructionSet narrowed_;
};

}  // namespace

bool narrowVariables(Module& module, PassContext& context) {
  std::vector<Instruction*> candidates;
  for (Instruction* global : module.globals()) {
    if (isCandidate(*global)) candidates.push_back(global);
  }
  return !candidates.empty() && module.isStructured() && VariableNarrowing(module, context, candidates).run();
}

}  // namespace spvopt
