#include "ir/grammar.hpp"

#include <algorithm>
#include <array>

namespace spvopt {
namespace grammar {
namespace {

#include "ir/grammar_tables.inc"

constexpr auto kRows = [] {
  std::array<std::uint16_t, kInstructions[kCoreInstructionCount - 1].opcode + 1> rows{};
  rows.fill(kNoRow);
  for (std::uint16_t row = 0; row < kCoreInstructionCount; ++row) rows[kInstructions[row].opcode] = row;
  return rows;
}();

template <class Row>
const Row* findSorted(const Row* table, Rows rows, std::uint32_t Row::*key, std::uint32_t wanted) {
  // The common values are numbered without gaps.
  if (wanted < rows.count && table[rows.first + wanted].*key == wanted) return &table[rows.first + wanted];
  const Row* end = table + rows.first + rows.count;
  const Row* found = std::partition_point(table + rows.first, end, [&](const Row& row) { return row.*key < wanted; });
  return found != end && found->*key == wanted ? found : nullptr;
}

}  // namespace

constinit const std::span<const std::uint16_t> kRowOfOpcode = kRows;
constinit const OpInfo* const kOps = kInstructions;

const ExtendedSet* findExtendedSet(std::string_view name) {
  for (const ExtendedSet& set : kExtendedSets) {
    if (name == &kText[set.name]) return &set;
  }
  return nullptr;
}

const OpInfo* findExtendedOp(const ExtendedSet& set, std::uint32_t opcode) {
  return findSorted(kInstructions, set.instructions, &OpInfo::opcode, opcode);
}

const Enumerant* findEnumerant(const OperandSpec& operand, std::uint32_t value) {
  return findSorted(kEnumerants, kEnumerations[operand.enumeration].enumerants, &Enumerant::value, value);
}

std::span<const OperandSpec> operands(Rows rows) { return {kOperands + rows.first, rows.count}; }

std::string_view enumerationName(const OperandSpec& operand) { return &kText[kEnumerations[operand.enumeration].name]; }

}  // namespace grammar

bool hasResult(Op op) {
  const grammar::OpInfo* info = grammar::findOp(static_cast<std::uint32_t>(op));
  return info && info->hasResult;
}

std::string_view opName(Op op) {
  const grammar::OpInfo* info = grammar::findOp(static_cast<std::uint32_t>(op));
  return info ? &grammar::kText[info->name] : "OpUnknown";
}

}  // namespace spvopt
