#include "binary/operand_decoder.hpp"

#include <algorithm>

#include "binary/unknown_word.hpp"

namespace spvopt {

using grammar::Repeat;
using grammar::Shape;

namespace {

/// A string ends with the word that holds its terminator. The validator accepts any padding after that byte.
bool hasZeroByte(std::uint32_t word) { return ((word - 0x01010101) & ~word & 0x80808080) != 0; }

}  // namespace

IdTable::IdTable(std::uint32_t bound, std::size_t moduleWords)
    : bound_(bound), dense_(std::min<std::size_t>(bound, moduleWords)) {}

void IdTable::defineSparse(std::uint32_t id, Instruction* definition) {
  if (id == 0 || id >= bound_) {
    throw MalformedModule("id " + std::to_string(id) + " is outside the bound of " + std::to_string(bound_));
  }
  if (id < dense_.size() || !sparse_.emplace(id, definition).second) {
    throw MalformedModule("id " + std::to_string(id) + " is defined twice");
  }
}

Instruction* IdTable::findSparse(std::uint32_t id) const {
  const auto found = sparse_.find(id);
  if (found == sparse_.end()) throw MalformedModule("id " + std::to_string(id) + " is used but never defined");
  return found->second;
}

Operands OperandDecoder::decode(const grammar::OpInfo& info, const Type* resultType,
                                std::span<const std::uint32_t> words) {
  op_ = static_cast<Op>(info.opcode);
  resultType_ = resultType;
  word_ = words.data();
  end_ = word_ + words.size();
  if (operands_.size() < words.size()) operands_.resize(2 * words.size());
  operand_ = operands_.data();
  decodeAll(info.operands);
  if (!isAtEnd()) fail("has too many operands");
  return std::span<const Operand>(operands_).first(words.size());
}

// The grammar, and not the input, bounds the depth of the recursion through enumerants and embedded opcodes.
void OperandDecoder::decodeAll(grammar::Rows specs) {
  for (const grammar::OperandSpec& spec : grammar::operands(specs)) {
    if (spec.shape == Shape::Id && spec.repeat == Repeat::One) {
      takeId();
    } else if (spec.shape == Shape::Word && spec.repeat == Repeat::Any) {
      while (!isAtEnd()) takeLiteral();
    } else if (spec.repeat == Repeat::Any) {
      while (!isAtEnd()) decodeOne(spec);
    } else if (spec.repeat == Repeat::One || !isAtEnd()) {
      decodeOne(spec);
    }
  }
}

void OperandDecoder::decodeOne(const grammar::OperandSpec& spec) {
  switch (spec.shape) {
  case Shape::Id: return takeId();
  case Shape::Word: takeLiteral(); return;
  case Shape::String:
    while (!hasZeroByte(takeLiteral())) {
    }
    return;
  case Shape::TypedNumber: return takeNumber(*resultType_);
  case Shape::ExtendedOpcode: return decodeExtendedInstruction();
  case Shape::SpecOpcode: return decodeSpecOperation();
  case Shape::ValueEnum: return decodeEnumerant(spec, takeLiteral());
  case Shape::BitEnum:
    for (std::uint32_t mask = takeLiteral(); mask != 0; mask &= mask - 1) decodeEnumerant(spec, mask & (~mask + 1));
    return;
  case Shape::CaseAndId: takeNumber(*operands_[0].value()->type()); return takeId();
  case Shape::IdAndWord:
    takeId();
    takeLiteral();
    return;
  case Shape::IdAndId: takeId(); return takeId();
  }
}

void OperandDecoder::decodeEnumerant(const grammar::OperandSpec& spec, std::uint32_t value) {
  const grammar::Enumerant* enumerant = grammar::findEnumerant(spec, value);
  if (!enumerant) {
    const char* kind = spec.shape == Shape::BitEnum ? " bit " : " ";
    failUnknown(std::string(grammar::enumerationName(spec)) + kind + std::to_string(value));
  }
  decodeAll(enumerant->parameters);
}

void OperandDecoder::decodeExtendedInstruction() {
  const Instruction* import = operand_[-1].value();
  const std::uint32_t opcode = takeLiteral();
  if (!import->is(Op::ExtInstImport)) fail("does not name an imported instruction set");
  if (import->extSet() == ExtSet::ShaderDebugInfo || import->extSet() == ExtSet::OtherNonSemantic) {
    while (!isAtEnd()) takeId();
    return;
  }
  if (import != lastImport_) lastSet_ = grammar::findExtendedSet(decodeString(import->operands()));
  lastImport_ = import;
  const grammar::OpInfo* info = lastSet_ ? grammar::findExtendedOp(*lastSet_, opcode) : nullptr;
  if (!info) failUnknown("instruction " + std::to_string(opcode) + " of " + decodeString(import->operands()));
  decodeAll(info->operands);
  if (!isAtEnd()) fail("has too many operands");
}

void OperandDecoder::decodeSpecOperation() {
  const std::uint32_t opcode = takeLiteral();
  const grammar::OpInfo* info = grammar::findOp(opcode);
  if (!info) failUnknown("opcode " + std::to_string(opcode));
  if (!info->hasType || info->opClass == OpClass::Constant || static_cast<Op>(opcode) == Op::ExtInst) {
    fail("cannot hold opcode " + std::to_string(opcode));
  }
  decodeAll(info->operands);
}

void OperandDecoder::takeNumber(const Type& type) {
  if (!type.is(Op::TypeInt, Op::TypeFloat)) fail("has a literal whose type is no number");
  for (std::uint64_t bits = 0; bits == 0 || bits < type.width(); bits += 32) takeLiteral();
}

void OperandDecoder::fail(std::string_view problem) const {
  throw MalformedModule(std::string(opName(op_)) + " " + std::string(problem));
}

void OperandDecoder::failUnknown(const std::string& word) const {
  throw UnknownWord(std::string(opName(op_)) + " has the unknown " + word);
}

}  // namespace spvopt
