#pragma once

#include <unordered_map>

#include "ir/grammar.hpp"
#include "ir/instruction.hpp"

namespace spvopt {

/// Maps result ids to their definitions. Its memory is proportional to the module, whatever bound the header claims.
class IdTable {
 public:
  IdTable(std::uint32_t bound, std::size_t moduleWords);

  void define(std::uint32_t id, Instruction* definition) {
    if (id != 0 && id < dense_.size() && !dense_[id]) {
      dense_[id] = definition;
    } else {
      defineSparse(id, definition);
    }
  }
  Instruction* operator[](std::uint32_t id) const {
    return id < dense_.size() && dense_[id] ? dense_[id] : findSparse(id);
  }

 private:
  void defineSparse(std::uint32_t id, Instruction* definition);
  Instruction* findSparse(std::uint32_t id) const;

  std::uint32_t bound_;
  std::vector<Instruction*> dense_;
  std::unordered_map<std::uint32_t, Instruction*> sparse_;
};

/// Uses the grammar to tell which words of an instruction are ids and which are literals.
class OperandDecoder {
 public:
  explicit OperandDecoder(const IdTable& ids) : ids_(ids) {}

  /// `words` are those after the result type and id. The result is valid until the next call.
  Operands decode(const grammar::OpInfo& info, const Type* resultType, std::span<const std::uint32_t> words);

 private:
  void decodeAll(grammar::Rows specs);
  void decodeOne(const grammar::OperandSpec& spec);
  void decodeEnumerant(const grammar::OperandSpec& spec, std::uint32_t value);
  void decodeExtendedInstruction();
  void decodeSpecOperation();
  void takeNumber(const Type& type);
  bool isAtEnd() const { return word_ == end_; }
  std::uint32_t take() {
    if (isAtEnd()) fail("has too few operands");
    return *word_++;
  }
  void takeId() { *operand_++ = ids_[take()]; }
  std::uint32_t takeLiteral() {
    const std::uint32_t word = take();
    *operand_++ = Literal(word);
    return word;
  }
  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void failUnknown(const std::string& word) const;

  const IdTable& ids_;
  Op op_ = Op::Nop;
  const Type* resultType_ = nullptr;
  // Each word becomes one operand.
  const std::uint32_t* word_ = nullptr;
  const std::uint32_t* end_ = nullptr;
  std::vector<Operand> operands_;
  Operand* operand_ = nullptr;
  const Instruction* lastImport_ = nullptr;
  const grammar::ExtendedSet* lastSet_ = nullptr;
};

}  // namespace spvopt
