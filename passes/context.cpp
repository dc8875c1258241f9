#include "passes/context.hpp"

#include "ir/constants.hpp"
#include "ir/module.hpp"

namespace spvopt {
namespace {

std::string formatPlace(const Instruction& file, std::uint64_t line, std::uint64_t column) {
  return decodeString(file.operands()) + ":" + std::to_string(line) + ":" + std::to_string(column);
}

}  // namespace

void PassContext::remark(const char* pass, const Function& function, const Instruction& subject, std::string message) {
  if (options.wantRemarks) remarks.push_back({pass, describePlace(function, subject), std::move(message)});
}

std::string describePlace(const Function& function, const Instruction& subject) {
  const Location location = function.module().location(subject.location());
  if (location.file) return formatPlace(*location.file, location.line, location.column);
  if (const Instruction* line = location.debugLine) {
    // After the set and the opcode: source, first line, last line, first column.
    return formatPlace(*line->operand(2)->operand(2), constantBits(line->operand(3)).value_or(0),
                       constantBits(line->operand(5)).value_or(0));
  }
  return "function " + describeValue(function);
}

std::string describeValue(const Instruction& value) {
  const std::string name = value.name();
  if (!name.empty()) return "'" + name + "'";
  return value.inputId() != 0 ? "%" + std::to_string(value.inputId()) : "(unnamed)";
}

}  // namespace spvopt
