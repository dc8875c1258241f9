#pragma once

#include <unordered_map>

#include "ir/grammar.hpp"
#include "ir/instruction.hpp"

namespace spvopt {

/// The definitions of a module by result id. Its size follows the module's, whatever bound the header claims.
class IdTable {
 public:
  IdTable(std::uint32_t bound, std::size_t moduleWords);

  void define(std::uint32_t id, Instruction* definition);
  Instruction* operator[](std::uint32_t id) const {
    return id < dense_.size() && dense_[id] ? dense_[id] : findSparse(id);
  }

 private:
  Instruction* findSparse(std::uint32_t id) const;

  std::uint32_t bound_;
  std::vector<Instruction*> dense_;
  std::unordered_map<std::uint32_t, Instruction*> sparse_;
};

/// Tells the ids of an instruction from its literals, by the grammar.
class OperandDecoder {
 public:
  explicit OperandDecoder(const IdTable& ids) : ids_(ids) {}

  /// `words` follow the result type and id. The result lasts until the next call.
  Operands decode(const grammar::OpInfo& info, const Type* resultType, std::span<const std::uint32_t> words);

 private:
  void decodeAll(grammar::Rows specs);
  void decodeOne(const grammar::OperandSpec& spec);
  void decodeEnumerant(const grammar::OperandSpec& spec, std::uint32_t value);
  void decodeExtendedInstruction();
  void decodeSpecOperation();
  void takeNumber(const Type& type);
  void takeId() { operands_.emplace_back(ids_[take()]); }
  std::uint32_t takeLiteral();
  std::uint32_t take();
  [[noreturn]] void fail(const std::string& problem) const;

  const IdTable& ids_;
  Op op_ = Op::Nop;
  const Type* resultType_ = nullptr;
  std::span<const std::uint32_t> words_;
  std::vector<Operand> operands_;
  const Instruction* lastImport_ = nullptr;
  const grammar::ExtendedSet* lastSet_ = nullptr;
};

}  // namespace spvopt
