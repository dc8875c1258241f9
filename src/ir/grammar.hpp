#pragma once

// The operand layouts of SPIR-V, as the installed grammar gives them.

#include <cstdint>
#include <span>
#include <string_view>

#include "ir/spirv.hpp"

namespace spvopt {

enum class OpClass : std::uint8_t {
  Other,
  Type,
  Constant,
  Conversion,
  Arithmetic,
  Logical,
  Bit,
  Composite,
  Derivative,
  Image,
  Atomic,
  Barrier,
  Group,
  NonUniform
};

bool hasResult(Op op);
/// The name includes its prefix, as in "OpLoad".
std::string_view opName(Op op);

namespace grammar {

enum class Shape : std::uint8_t {
  Id,
  Word,
  String,
  TypedNumber,
  ExtendedOpcode,
  SpecOpcode,
  ValueEnum,
  BitEnum,
  CaseAndId,
  IdAndWord,
  IdAndId
};
enum class Repeat : std::uint8_t { One, Optional, Any };

/// A run of rows in one of the generated tables.
struct Rows {
  std::uint16_t first;
  std::uint16_t count;
};
using TextOffset = std::uint32_t;

struct OperandSpec {
  Shape shape;
  Repeat repeat;
  std::uint16_t enumeration;
};

struct Enumerant {
  std::uint32_t value;
  Rows parameters;
};

struct Enumeration {
  TextOffset name;
  Rows enumerants;
};

struct OpInfo {
  std::uint32_t opcode;
  OpClass opClass;
  bool hasType;
  bool hasResult;
  Rows operands;  ///< The operands after the result type and id.
  TextOffset name;
};

struct ExtendedSet {
  TextOffset name;
  Rows instructions;
};

constexpr std::uint16_t kNoRow = 0xFFFF;
/// These two serve findOp(), which is inline since the reader and the folder call it for each instruction.
extern const std::span<const std::uint16_t> kRowOfOpcode;
extern const OpInfo* const kOps;

// Each of these returns null for what the grammar lacks.
inline const OpInfo* findOp(std::uint32_t opcode) {
  return opcode < kRowOfOpcode.size() && kRowOfOpcode[opcode] != kNoRow ? &kOps[kRowOfOpcode[opcode]] : nullptr;
}
const ExtendedSet* findExtendedSet(std::string_view name);
const OpInfo* findExtendedOp(const ExtendedSet& set, std::uint32_t opcode);
const Enumerant* findEnumerant(const OperandSpec& operand, std::uint32_t value);

std::span<const OperandSpec> operands(Rows rows);
std::string_view enumerationName(const OperandSpec& operand);

}  // namespace grammar

inline OpClass opClass(Op op) {
  const grammar::OpInfo* info = grammar::findOp(static_cast<std::uint32_t>(op));
  return info ? info->opClass : OpClass::Other;
}

}  // namespace spvopt
