#include "passes/context.hpp"

#include "analysis/all_instructions.hpp"
#include "analysis/control_flow.hpp"
#include "ir/constants.hpp"
#include "ir/module.hpp"

namespace spvopt {
namespace {

std::string formatPlace(const Instruction& file, std::uint64_t line, std::uint64_t column) {
  return decodeString(file.operands()) + ":" + std::to_string(line) + ":" + std::to_string(column);
}

}  // namespace

void PassContext::remark(const char* pass, const Function& function, const Instruction& subject, std::string message) {
  if (!options.wantRemarks) return;
  std::string place = describePlace(function, subject);
  if (remarked.insert(place + message).second) remarks.push_back({pass, std::move(place), std::move(message)});
}

// A small kernel needs room for an unrolled tile, and a large module must not double the time that a driver takes.
std::uint64_t PassContext::growthLeft(const Module& module) {
  constexpr std::uint64_t kMaxGrowthPerEntryPoint = 2048;
  if (growthBudget) return *growthBudget;
  std::uint64_t budget = 0;
  for (const Function* function : module.functions()) {
    if (!function->entryPoints().empty()) budget += kMaxGrowthPerEntryPoint;
    // Debug instructions change no decision, so they are not counted.
    std::uint64_t size = 0;
    forEachInstruction(*function, [&](const Instruction* /*instruction*/) { ++size; });
    budget += size / 4;
  }
  return growthBudget.emplace(budget);
}

std::string describePlace(const Function& function, const Instruction& subject) {
  const Block* block = subject.is(Op::Label) ? static_cast<const Block*>(&subject) : subject.block();
  const Location location = function.module().location((block == &subject ? *block->terminator() : subject).location());
  if (location.file) return formatPlace(*location.file, location.line, location.column);
  if (const Instruction* line = location.debugLine) {
    // After the set and the opcode: source, first line, last line, first column.
    return formatPlace(*line->operand(2)->operand(2), constantBits(line->operand(3)).value_or(0),
                       constantBits(line->operand(5)).value_or(0));
  }
  const auto flow = block ? controlFlowOf(function) : nullptr;
  const Block* loop = !block || block->isLoopHeader() ? block : flow->enclosingLoop(block);
  if (!loop) return "function " + describeValue(function);
  // An inlined loop has no id of the input, but its place among the blocks tells it from the others.
  const std::string name =
      loop->inputId() != 0 ? describeValue(*loop) : "at block " + std::to_string(flow->position(loop));
  return "function " + describeValue(function) + ", loop " + name;
}

std::string describeValue(const Instruction& value) {
  const std::string name = value.name();
  if (!name.empty()) return "'" + name + "'";
  return value.inputId() != 0 ? "%" + std::to_string(value.inputId()) : "(unnamed)";
}

}  // namespace spvopt
