#include "driver/pass_manager/verifier.hpp"

#include <algorithm>
#include <stdexcept>

#include "analysis/control_flow.hpp"
#include "analysis/flow_check.hpp"
#include "ir/bits.hpp"

namespace spvopt {
namespace {

void require(bool holds, const char* complaint) {
  if (!holds) throw std::logic_error(complaint);
}

std::uint64_t hashOf(std::uint64_t hash, const Instruction& instruction) {
  hash = mixHash(mixHash(hash, instruction.index()),
                 hashOperation(instruction.op(), instruction.type(), instruction.operands()));
  for (const Annotation& annotation : instruction.annotations()) hash = mixHash(hash, annotation.order);
  return hash;
}

std::uint64_t hashOfBody(std::uint64_t hash, const Function& function) {
  for (const Block* block : function.blocks()) {
    hash = hashOf(hash, *block);
    for (const Block* target : {block->merge(), block->continueTarget()})
      hash = mixHash(hash, target ? target->index() : 0);
    for (const Instruction* instruction : block->instructions()) hash = hashOf(hash, *instruction);
  }
  return hash;
}

void checkCachedControlFlow(const Function& function) {
  const std::shared_ptr<const ControlFlow>& cached = function.controlFlowCache();
  if (!cached || cached->version() != function.cfgVersion()) return;
  const ControlFlow fresh(function);
  require(std::ranges::equal(cached->layout(), fresh.layout()), "the cached order of the blocks is out of date");
  for (const Block* block : fresh.layout()) {
    require(std::ranges::is_permutation(cached->predecessors(block), fresh.predecessors(block)) &&
                cached->immediateDominator(block) == fresh.immediateDominator(block) &&
                cached->enclosingHeader(block) == fresh.enclosingHeader(block),
            "the cached control flow is out of date");
  }
}

void checkInstructions(const Function& function) {
  std::uint32_t count = 0;
  for (const Block* block : function.blocks()) {
    require(block->terminator() != nullptr, "a block has no terminator");
    for (const Instruction* instruction : block->allInstructions()) {
      ++count;
      require(instruction->block() == block && !instruction->isErased(),
              "a block lists an instruction that has left it");
    }
  }
  require(count == function.instructionCount(), "the count of instructions is out of date");
}

void checkTypeFacts(const Module& module) {
  for (Instruction* global : module.globals()) {
    if (global->isType()) require(!global->asType()->computeFacts(module), "the facts of a type are out of date");
  }
}

}  // namespace

PassVerifier::PassVerifier(const Module& module, const Function* function)
    : module_(module), function_(function), before_(fingerprint()) {}

std::vector<const Function*> PassVerifier::functions() const {
  if (function_) return {function_};
  std::vector<const Function*> all;
  for (const Function* function : module_.functions()) {
    if (function->hasBody()) all.push_back(function);
  }
  return all;
}

// A pass may intern types and constants that it then does not use, so of the globals only variables count.
std::uint64_t PassVerifier::fingerprint() const {
  std::uint64_t hash = 0;
  for (const Function* function : functions()) hash = hashOfBody(hash, *function);
  if (function_) return hash;
  for (const Instruction* entryPoint : module_.entryPoints()) hash = hashOf(hash, *entryPoint);
  for (const Instruction* global : module_.globals()) {
    if (global->isVariable()) hash = hashOf(hash, *global);
  }
  return hash;
}

void PassVerifier::checkReport(bool reportedChange) const {
  require(reportedChange || fingerprint() == before_, "it reported no change, but made one");
  if (!function_) checkTypeFacts(module_);
  for (const Function* function : functions()) {
    checkInstructions(*function);
    checkCachedControlFlow(*function);
  }
}

void PassVerifier::checkControlFlow() const {
  for (const Function* function : functions()) checkFlow(*function);
}

}  // namespace spvopt
