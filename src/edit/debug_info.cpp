#include "edit/debug_info.hpp"

#include "analysis/control_flow.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"

namespace spvopt {
namespace {

// These operand positions count the instruction set and the extended opcode.
constexpr std::uint32_t kSubject = 3;  // Of DebugDeclare and DebugValue.
constexpr std::uint32_t kScope = 2, kScopeInlinedAt = 3;
constexpr std::uint32_t kOuterInlinedAt = 4;
constexpr std::uint32_t kFirstLine = 3;

class DebugRepair {
 public:
  explicit DebugRepair(Module& module) : module_(module), defined_(module) {}

  void run() {
    for (const Section section : {Section::Globals, Section::Trailing}) {
      for (Instruction* global : module_.section(section)) {
        if (global->isDebug()) repairGlobal(global);
      }
    }
    for (const Function* function : module_.functions()) {
      if (!function->hasBody()) continue;
      const auto flow = controlFlowOf(*function);
      for (Block* block : function->blocks()) repairBlock(block, *flow);
    }
  }

 private:
  void repairGlobal(Instruction* global) {
    for (std::uint32_t i = 2; i < global->operandCount(); ++i) {
      if (global->operands()[i].isLiteral() || !global->operand(i)->isErased()) continue;
      if (!none_ || none_->operand(0) != global->operand(0)) {
        const Operand set = global->operand(0);
        none_ = module_.add(Section::Globals,
                            module_.create(Op::ExtInst, global->type(), {set, Literal(DebugOp::InfoNone)}));
      }
      global->setOperand(i, none_);
    }
  }

  void repairBlock(Block* block, const ControlFlow& flow) {
    Instruction* firstOrdinary = block->firstOperation();
    std::vector<Instruction*> early;
    for (Instruction* instruction : block->allInstructions()) {
      if (instruction == firstOrdinary) break;
      if (instruction->isDebug()) early.push_back(instruction);
    }
    // Passes add phis and variables without regard to debug instructions, which must follow them all.
    for (Instruction* instruction : early) instruction->moveBefore(firstOrdinary);

    defined_.clear();
    for (Instruction* instruction : block->allInstructions()) {
      if (instruction->isDebug()) repairLocal(instruction, flow);
      defined_.insert(instruction);
    }
  }

  void repairLocal(Instruction* instruction, const ControlFlow& flow) {
    for (std::uint32_t i = 2; i < instruction->operandCount(); ++i) {
      if (instruction->operands()[i].isLiteral() || reaches(*instruction->operand(i), *instruction, flow)) continue;
      Type* type = instruction->operand(i)->type();
      if (i != kSubject || !instruction->isDebug(DebugOp::Value) || !type->allowsPhi() || type->isErased()) {
        return instruction->erase();
      }
      // Dropping the DebugValue would let a debugger show the variable's previous value.
      instruction->setOperand(i, undefValue(module_, type));
    }
    // A pointer parameter may have been replaced by an argument that is no variable.
    if (instruction->isDebug(DebugOp::Declare)) {
      const Instruction* subject = instruction->operand(kSubject);
      if (subject->isGlobal() || !subject->is(Op::Variable, Op::FunctionParameter)) instruction->erase();
    }
  }

  bool reaches(const Instruction& value, const Instruction& user, const ControlFlow& flow) const {
    if (value.isErased() || isSameBlockOnly(value)) return false;
    if (value.block() == user.block()) return defined_.contains(&value);
    return flow.isAvailable(&value, user.block());
  }

  Module& module_;
  InstructionSet defined_;
  Instruction* none_ = nullptr;
};

}  // namespace

bool hasDebugInfo(const Module& module) {
  for (const Instruction* import : module.section(Section::Imports)) {
    if (import->isDebug()) return true;
  }
  return false;
}

Instruction* createDebugValue(Module& module, const Instruction& declare, Instruction* value,
                              std::span<const std::uint32_t> path) {
  std::vector<Operand> operands(declare.operands().begin(), declare.operands().end());
  operands[1] = Literal(DebugOp::Value);
  operands.at(kSubject) = value;
  for (const std::uint32_t member : path) operands.emplace_back(u32Constant(module, member));
  Instruction* debugValue = module.create(Op::ExtInst, declare.type(), operands);
  debugValue->setLocation(declare.location());
  return debugValue;
}

void declareAsLocal(const Instruction& global, Instruction* local) {
  // Both kinds of variable start with a name, a type, a source, a line, a column and a scope.
  constexpr std::uint32_t kSharedOperands = 8, kGlobalFlags = 10;
  Module& module = local->block()->function()->module();
  Instruction* set = global.operand(0);
  const Operands flags = global.operands(kGlobalFlags).first(1);
  Instruction* variable = module.create(Op::ExtInst, global.type(), global.operands().first(kSharedOperands));
  variable->setOperand(1, Literal(DebugOp::LocalVariable));
  module.appendOperands(variable, flags);
  Instruction* expression = module.create(Op::ExtInst, global.type(), {set, Literal(DebugOp::Expression)});
  module.add(Section::Globals, variable);
  module.add(Section::Globals, expression);
  // mem2reg turns this into DebugValues. If it does not, repairDebugInfo() moves it after the variables.
  local->block()->insertAfter(
      module.create(Op::ExtInst, global.type(), {set, Literal(DebugOp::Declare), variable, local, expression}), local);
}

InlinedLocations::InlinedLocations(Module& module, LocationId call)
    : module_(module), callId_(call), call_(module.location(call)), lastInlined_(call), copies_(module) {}

LocationId InlinedLocations::operator[](LocationId location) {
  if (location == LocationId::None) return callId_;
  if (location == lastOriginal_) return lastInlined_;
  Location inlined = module_.location(location);
  if (!inlined.debugScope || !call_.debugScope) return location;
  inlined.debugScope = inlinedScope(inlined.debugScope);
  lastOriginal_ = location;
  lastInlined_ = module_.addLocation(inlined);
  return lastInlined_;
}

Instruction* InlinedLocations::inlinedScope(Instruction* scope) {
  if (Instruction* known = copies_.get(scope)) return known;
  if (!callSite_) callSite_ = callSite(*scope);
  Instruction* site = scope->operandCount() > kScopeInlinedAt ? inlinedAt(scope->operand(kScopeInlinedAt)) : callSite_;
  Instruction* copy = module_.create(Op::ExtInst, scope->type(),
                                     {scope->operand(0), Literal(DebugOp::Scope), scope->operand(kScope), site});
  return copies_[scope] = copy;
}

// Copies a chain of DebugInlinedAt from the callee, and appends this call site as its outermost link.
Instruction* InlinedLocations::inlinedAt(Instruction* inCallee) {
  std::vector<Instruction*> chain;
  Instruction* outer = callSite_;
  for (Instruction* link = inCallee; link && link->isDebug(DebugOp::InlinedAt);) {
    if (Instruction* known = copies_.get(link)) {
      outer = known;
      break;
    }
    chain.push_back(link);
    Instruction* next = link->operandCount() > kOuterInlinedAt ? link->operand(kOuterInlinedAt) : nullptr;
    link = next && next->index() < link->index() ? next : nullptr;
  }
  for (auto link = chain.rbegin(); link != chain.rend(); ++link) {
    Instruction* copy = module_.clone(**link);
    copy->truncateOperands(kOuterInlinedAt);
    module_.appendOperands(copy, {outer});
    outer = copies_[*link] = module_.add(Section::Globals, copy);
  }
  return outer;
}

Instruction* InlinedLocations::callSite(const Instruction& scope) {
  Operand line = Literal(call_.line);
  if (scope.extSet() == ExtSet::ShaderDebugInfo) {
    line = call_.debugLine ? call_.debugLine->operand(kFirstLine) : u32Constant(module_, call_.line);
  }
  Instruction* site = module_.create(Op::ExtInst, scope.type(), {scope.operand(0), Literal(DebugOp::InlinedAt), line});
  module_.appendOperands(site, call_.debugScope->operands(kScope));
  return module_.add(Section::Globals, site);
}

void repairDebugInfo(Module& module) {
  if (hasDebugInfo(module)) DebugRepair(module).run();
}

}  // namespace spvopt
