// Bottom-up inlining over the call graph.
//
// GPUs have no cheap calls, and front ends pass every argument through a variable that only inlining lets mem2reg
// promote. So everything is inlined, callees first, until a budget says that the call tree is exponential.
//
//   uint f(uint x) { if (x == 0) return 1; return x * 2; }     =>     switch (0) { default:
//   out = f(a);                                                         if (a == 0) { r = 1; break; }
//                                                                       r = a * 2; }
//                                                                     out = r;

#include "passes/inline/inliner.hpp"

#include <algorithm>

#include "analysis/legalization.hpp"
#include "passes/inline/single_exit.hpp"
#include "passes/inline/splice.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

// The instructions that inlining may add to one function, and to all, beyond the callees that it uses up. The ceiling
// keeps the ids of the output within their universal limit.
constexpr std::uint64_t kBaseBudget = 250'000;
constexpr std::uint64_t kBudgetPerInstruction = 32;
constexpr std::uint64_t kFunctionsPerModuleBudget = 4;
constexpr std::uint64_t kBudgetCeiling = 3'000'000;
/// The size to which a function may grow where validity depends on inlining.
constexpr std::uint64_t kMaxRequiredSize = 1'000'000;

/// SPIR-V allows 1023 constructs in one another, but the validator takes half a minute over one such nest.
constexpr std::uint32_t kMaxNesting = 128;

/// The number of constructs that each block's instructions stand in.
BlockMap<std::uint32_t> nestingDepths(const Function& function, const ControlFlow& flow) {
  BlockMap<std::uint32_t> depths(function);
  for (const Block* block : flow.blocks()) {
    const Block* header = flow.enclosingHeader(block);
    const std::uint32_t outside = header ? depths[header] + (header->isLoopHeader() ? 0 : 1) : 0;
    depths[block] = outside + (block->isLoopHeader() ? 1 : 0);
  }
  return depths;
}

Function* calleeOf(const Instruction& call) { return call.operand(0)->asFunction(); }

/// Whether a parameter has a property that would be lost with it.
bool parametersMatter(const Instruction& call, const Function& callee) {
  for (std::size_t i = 0; i < callee.parameters().size(); ++i) {
    const Instruction* parameter = callee.parameters()[i];
    if (!parameter->isDecorated()) continue;
    const Instruction* source = call.operand(i + 1);
    while (source->isAccessChain()) source = source->operand(0);
    for (const Annotation& annotation : parameter->annotations()) {
      if (annotation.isName()) continue;
      const Decoration decoration = annotation.decoration();
      if (decoration == Decoration::FuncParamAttr &&
          FunctionParameterAttribute{annotation.arguments()[0].word()} == FunctionParameterAttribute::ByVal) {
        return true;
      }
      const bool ordersAccesses = decoration == Decoration::Volatile || decoration == Decoration::Coherent;
      if (ordersAccesses && source->isGlobal() && !source->hasDecoration(decoration)) return true;
    }
  }
  return false;
}

}  // namespace

Inliner::Inliner(Module& module, PassContext& context)
    : module_(module),
      context_(context),
      graph_(module),
      facts_(module),
      functionBudget_(std::min(kBaseBudget + kBudgetPerInstruction * module.indexBound(), kBudgetCeiling)),
      moduleBudget_(std::min(kFunctionsPerModuleBudget * functionBudget_, kBudgetCeiling)) {
  for (const Function* function : graph_.bottomUp()) facts_[function].calls = graph_.callCount(function);
  for (Function* function : module.functions()) {
    if (!facts_.contains(function)) function->eraseWithBody();
  }
}

// First up the call graph without the functions that have one call, then down it for those of them that stayed.
Function* Inliner::next() {
  const std::span<Function* const> order = graph_.bottomUp();
  while (position_ < 2 * order.size()) {
    const bool goingUp = position_ < order.size();
    Function* function = order[goingUp ? position_ : 2 * order.size() - 1 - position_];
    ++position_;
    Facts& facts = facts_[function];
    if (function->isErased() || !function->hasBody() || facts.isVisited) continue;
    // Whether a function that returns an image can be inlined only shows once it is clean.
    const bool returnsHandles = !function->type()->isVoid() && !function->type()->allowsPhi();
    if (goingUp && facts.calls == 1 && !graph_.isRoot(function) && !returnsHandles) continue;
    facts.isVisited = true;
    return function;
  }
  return nullptr;
}

bool Inliner::inlineInto(Function& caller) {
  caller_ = &caller;
  callerGrowth_ = 0;
  changed_ = false;
  facts_[&caller].isPrepared = false;
  if (graph_.bottomUp().size() == 1) return false;
  const bool tidied = tidyControlFlow(caller);
  std::vector<Site> pending;
  addSites(caller, {.isInLoop = !module_.isStructured()}, pending);
  Splicer splicer(caller);
  while (!pending.empty()) {
    const Site site = pending.back();
    pending.pop_back();
    inlineCallsAt(site, splicer, pending);
  }
  splicer.finish();
  return changed_ || tidied;
}

void Inliner::inlineCallsAt(const Site& site, Splicer& splicer, std::vector<Site>& pending) {
  for (Instruction* at = site.block->terminator(); at;) {
    if (!at->is(Op::FunctionCall) || !shouldInline(*at, *calleeOf(*at), site)) {
      at = at->previous();
      continue;
    }
    Function& callee = *calleeOf(*at);
    const bool isLastCall = --facts_[&callee].calls == 0 && !graph_.isRoot(&callee);
    if (!isLastCall) countCopiedCalls(callee);
    // The inlined code may have calls of its own, so the search goes on there.
    const std::size_t firstInlined = pending.size();
    if (!returnsFromEntry(callee)) addSites(callee, site, pending);
    Instruction* following = at->next();
    splicer.splice(at, callee, isLastCall ? Splicer::Body::Move : Splicer::Body::Copy, site.isInLoop);
    for (Site& inner : std::span(pending).subspan(firstInlined)) inner.block = splicer.inlined(inner.block);
    at = following->block() == site.block ? following->previous() : site.block->terminator();
    if (isLastCall) callee.eraseWithBody();
    changed_ = true;
  }
}

void Inliner::addSites(const Function& function, const Site& around, std::vector<Site>& sites) {
  const auto flow = controlFlowOf(function);
  const BlockMap<std::uint32_t> depths = nestingDepths(function, *flow);
  for (Block* block : flow->blocks()) {
    sites.push_back({block, around.isInLoop || flow->loopOf(block) != nullptr,
                     around.isInContinueConstruct || flow->isInContinueConstruct(block), around.depth + depths[block]});
  }
}

void Inliner::countCopiedCalls(const Function& function) {
  for (const Block* block : function.blocks()) {
    for (const Instruction* instruction : block->instructions()) {
      if (instruction->is(Op::FunctionCall)) ++facts_[instruction->operand(0)].calls;
    }
  }
}

bool Inliner::shouldInline(const Instruction& call, Function& callee, const Site& site) {
  if (!callee.hasBody() || &callee == caller_ || graph_.isRecursive(&callee) || parametersMatter(call, callee))
    return false;
  const bool isNeeded = facts_[&callee].isRequired || isIllegalCall(module_, call);
  if (!isNeeded && (inlinesOnlyNeeded_ || hasBit(callee.control(), FunctionControl::DontInline))) return false;
  const Facts facts = prepare(callee);
  // A continue construct may have no way out but its end.
  if (!facts.hasSingleExit || (site.isInContinueConstruct && !facts.alwaysReturns)) return false;
  if (!isNeeded && facts.depth > 0 && site.depth + facts.depth > kMaxNesting) return false;
  if (facts.calls == 1 && !graph_.isRoot(&callee)) {
    facts_[caller_].isOverBudget |= facts.isOverBudget;
    return true;
  }
  if (facts.isRequired) return caller_->instructionCount() + facts.size <= kMaxRequiredSize;
  return (isNeeded || !context_.options.optimizeForSize || paysInSize(call, facts)) && fitsBudget(callee, facts);
}

// A call costs itself, and a variable with a store and a load for each argument that is passed by address.
bool Inliner::paysInSize(const Instruction& call, const Facts& callee) const {
  constexpr std::uint64_t kCostOfPointerArgument = 3;
  constexpr std::uint64_t kCostOfFunction = 2;
  std::uint64_t callCost = 1;
  for (const Instruction* argument : call.values(1)) {
    if (argument->is(Op::Variable) && !argument->isGlobal()) callCost += kCostOfPointerArgument;
  }
  // Its label and its return are not copied.
  const std::uint64_t copyCost = callee.size - 2;
  return callee.calls * copyCost <= callee.calls * callCost + callee.size + kCostOfFunction + call.operandCount() - 1;
}

bool Inliner::fitsBudget(const Function& callee, const Facts& facts) {
  if (!facts.isOverBudget && callerGrowth_ + facts.size <= functionBudget_ && facts.size <= moduleBudget_) {
    callerGrowth_ += facts.size;
    moduleBudget_ -= facts.size;
    return true;
  }
  facts_[caller_].isOverBudget = true;
  if (!std::exchange(hasWarned_, true)) {
    context_.warnings.push_back("inlining stopped at its growth budget; calls to " + describeValue(callee) +
                                " and to the functions above it remain");
  }
  return false;
}

const Inliner::Facts& Inliner::prepare(Function& callee) {
  Facts& facts = facts_[&callee];
  if (std::exchange(facts.isPrepared, true)) return facts;
  tidyControlFlow(callee);
  facts.hasSingleExit = makeSingleExit(callee);
  facts.size = facts.depth = 0;
  bool returns = false;
  bool aborts = false;
  const auto flow = controlFlowOf(callee);
  const BlockMap<std::uint32_t> depths = nestingDepths(callee, *flow);
  for (const Block* block : flow->blocks()) {
    facts.depth = std::max(facts.depth, depths[block] + (block->isSelectionHeader() ? 1 : 0));
    facts.size += block->merge() ? 2 : 1;
    for ([[maybe_unused]] const Instruction* instruction : block->instructions()) ++facts.size;
    const bool isReturn = block->terminator()->is(Op::Return, Op::ReturnValue);
    returns |= isReturn;
    aborts |= !isReturn && !block->terminator()->is(Op::Branch, Op::BranchConditional, Op::Switch);
  }
  facts.alwaysReturns = returns && !aborts;
  return facts;
}

bool inlineFunctions(Module& module, PassContext& context) {
  Inliner inliner(module, context);
  bool changed = false;
  while (Function* function = inliner.next()) changed |= inliner.inlineInto(*function);
  return changed;
}

}  // namespace spvopt
