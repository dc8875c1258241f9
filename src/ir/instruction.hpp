#pragma once

#include <optional>

#include "ir/annotation.hpp"
#include "ir/error.hpp"
#include "ir/location.hpp"
#include "ir/operand.hpp"
#include "ir/spirv.hpp"

namespace spvopt {

class Block;
class Function;
class Module;
class Type;
enum class Showing : std::uint8_t;

/// The extended instruction sets that passes tell apart.
enum class ExtSet : std::uint8_t { None, Glsl, ShaderDebugInfo, OpenClDebugInfo, OtherNonSemantic, Other };

/// Iterates over the instructions that a list of operands refers to, and skips the literals.
class ValueRange {
 public:
  explicit ValueRange(Operands operands) : at_(operands.data()), end_(at_ + operands.size()) { skipLiterals(); }
  ValueRange begin() const { return *this; }
  static std::nullptr_t end() { return nullptr; }
  Instruction* operator*() const { return at_->value(); }
  void operator++() {
    ++at_;
    skipLiterals();
  }
  bool operator!=(std::nullptr_t) const { return at_ != end_; }

 private:
  void skipLiterals() {
    while (at_ != end_ && at_->isLiteral()) ++at_;
  }
  const Operand* at_;
  const Operand* end_;
};

/// An instruction, and the value that it defines. Types, blocks and functions are instructions too.
///
/// An instruction lives as long as its module, also after it is erased, so a pointer to one never dangles. There are
/// no use lists: replaceWith() leaves a forwarding pointer that the operand accessors follow. A pointer that a pass
/// keeps across replacements is brought up to date with resolved().
///
/// Constness is shallow. Accessors that take an index check it, and throw MalformedModule.
class Instruction {
 public:
  Instruction(const Instruction&) = delete;

  Op op() const { return op_; }
  template <class... Ops>
  bool is(Ops... ops) const {
    return ((op_ == ops) || ...);
  }
  /// This is never null. An instruction without a result type has a placeholder, for which every kind test fails.
  Type* type() const { return type_; }
  inline bool hasType() const;
  void setType(Type* type) { type_ = type; }
  /// Indices are dense, unique in the module and given in order of creation. Side tables use them as keys.
  std::uint32_t index() const { return index_; }
  /// Returns the result id from the input, or 0 for a new value, which the writer numbers.
  std::uint32_t inputId() const { return inputId_; }
  LocationId location() const { return location_; }
  void setLocation(LocationId location) { location_ = location; }

  bool isType() const { return has(kIsType); }
  bool isTerminator() const { return has(kIsTerminator); }
  /// Whether this instruction stands outside all functions, or is a function.
  bool isGlobal() const { return has(kIsGlobal); }
  /// Whether this instruction belongs to a debug information set. Its operands are then weak uses.
  bool isDebug() const { return has(kIsDebug); }
  bool isDebug(DebugOp op) const { return isDebug() && is(Op::ExtInst) && literal(1) == Literal(op).word; }
  /// The set of an extended instruction or of an import.
  ExtSet extSet() const { return extSet_; }
  /// Returns Glsl::None unless this is a GLSL.std.450 instruction. The arguments of those start at operand 2.
  Glsl glslOp() const { return extSet_ == ExtSet::Glsl && is(Op::ExtInst) ? Glsl{literal(1)} : Glsl::None; }
  bool isVariable() const { return is(Op::Variable, Op::UntypedVariableKHR); }
  bool isAccessChain() const { return is(Op::AccessChain, Op::InBoundsAccessChain); }

  inline Type* asType();
  Block* asBlock();
  Function* asFunction();

  // Operands are counted after the result type and id.
  std::uint32_t operandCount() const { return operandCount_; }
  Operands operands(std::size_t from = 0) const {
    if (from > operandCount_) fail("has too few operands");
    return std::span<const Operand>(operands_ + from, operandCount_ - from);
  }
  ValueRange values(std::size_t from = 0) const { return ValueRange(operands(from)); }
  Instruction* operand(std::size_t i) const {
    if (i >= operandCount_ || operands_[i].isLiteral()) fail("lacks an id operand");
    return operands_[i].value();
  }
  std::uint32_t literal(std::size_t i) const {
    if (i >= operandCount_ || !operands_[i].isLiteral()) fail("lacks a literal operand");
    return operands_[i].word();
  }
  /// Returns an optional mask, such as the memory operands, or 0 if it is absent.
  std::uint32_t optionalMask(std::size_t i) const { return i < operandCount_ ? literal(i) : 0; }
  Type* typeOperand(std::size_t i) const { return operand(i)->asType(); }
  Block* blockOperand(std::size_t i) const { return operand(i)->asBlock(); }
  void setOperand(std::size_t i, Operand operand) {
    if (i >= operandCount_) fail("has too few operands");
    operands_[i] = operand;
    if (isTerminator()) noteNewTarget(operand);
  }
  /// Changes that may need to allocate are made by Module::rewrite() and Module::appendOperands().
  void truncateOperands(std::size_t count);

  AnnotationRange annotations() const { return AnnotationRange(annotations_); }
  /// Whether this instruction or one of its members has a decoration. Names do not count.
  bool isDecorated() const { return has(kIsDecorated); }
  /// Whether this is decorated Volatile or Coherent, or is a built-in that changes while the shader runs.
  bool isMarkedVolatile() const { return has(kIsMarkedVolatile); }
  bool hasDecoration(Decoration decoration) const { return isDecorated() && findDecoration(decoration); }
  const Annotation* findDecoration(Decoration decoration) const;
  /// The first literal of a decoration such as Binding or BuiltIn.
  std::optional<std::uint32_t> decorationValue(Decoration decoration) const;
  /// Returns the OpName, or an empty string.
  std::string name() const;
  /// Replaces this instruction's names and decorations with those of `other`.
  void shareAnnotations(const Instruction& other);

  /// Returns null for globals, parameters and instructions that are erased or not yet inserted.
  Block* block() const { return block_; }
  /// These skip debug instructions, and return null at the ends of the block.
  Instruction* next() const { return skipDebug(next_, &Instruction::next_); }
  Instruction* previous() const { return skipDebug(previous_, &Instruction::previous_); }
  /// Moves this instruction before `position`. It need not be in a block yet.
  void moveBefore(Instruction* position);

  bool isErased() const { return has(kIsErased); }
  /// After this, only debug instructions and other dead code may still use the instruction.
  void erase();
  /// Replaces all uses with `value` (RAUW) and erases this instruction. `value` inherits NonUniform.
  void replaceWith(Instruction* value);
  /// Returns the instruction that has replaced this one, or this one if none has.
  Instruction* resolved() { return has(kIsReplaced) ? followReplacements() : this; }

  /// Throws MalformedModule, with `problem` after a description of the instruction.
  [[noreturn]] void fail(const char* problem) const;

 protected:
  Instruction() = default;

 private:
  friend class Block;
  friend class Function;
  friend class InstructionList;
  friend class Module;
  friend class Type;
  template <class, Showing>
  friend class ListRange;

  enum Flag : std::uint8_t {
    kIsType = 1,
    kIsTerminator = 2,
    kIsGlobal = 4,
    kIsDecorated = 8,
    kIsErased = 16,
    kIsReplaced = 32,
    kIsMarkedVolatile = 64,
    kIsDebug = 128,
  };
  bool has(unsigned anyFlag) const { return (flags_ & anyFlag) != 0; }
  void set(Flag flag, bool on) { flags_ = on ? flags_ | flag : flags_ & ~flag; }
  Instruction& operator=(const Instruction&) = default;  // For Module::relocate().
  Instruction* followReplacements();
  void unlink() {
    if (block_) leaveBlock();
  }
  void leaveBlock();
  void noteNewTarget(Operand operand) const;
  static Instruction* skipDebug(Instruction* at, Instruction* Instruction::*step) {
    while (at && at->isDebug()) at = at->*step;
    return at;
  }

  Op op_ = Op::Nop;
  std::uint8_t flags_ = 0;
  ExtSet extSet_ = ExtSet::None;
  std::uint32_t index_ = 0;
  std::uint32_t inputId_ = 0;
  LocationId location_ = LocationId::None;
  std::uint32_t operandCount_ = 0;
  std::uint32_t operandCapacity_ = 0;
  Operand* operands_ = nullptr;
  Type* type_ = nullptr;
  Block* block_ = nullptr;
  Instruction* next_ = nullptr;      // It survives erasure, so that a loop can go on from an erased instruction.
  Instruction* previous_ = nullptr;  // In a replaced instruction, this points to the replacement.
  const Annotation* annotations_ = nullptr;
};

inline Instruction* Operand::value() const {
  auto* value = reinterpret_cast<Instruction*>(static_cast<std::uintptr_t>(bits_));
  Instruction* current = value->resolved();
  if (current != value) bits_ = reinterpret_cast<std::uintptr_t>(current);
  return current;
}

inline std::uint64_t Operand::key() const { return isLiteral() ? bits_ : std::uint64_t{value()->index()} << 1; }

/// Returns the operand position of the initializer of a typed or untyped variable.
inline std::uint32_t initializerPosition(const Instruction& variable) { return variable.is(Op::Variable) ? 1 : 2; }
/// Returns null if the variable has none.
inline Instruction* initializerOf(const Instruction& variable) {
  const std::uint32_t position = initializerPosition(variable);
  return position < variable.operandCount() ? variable.operand(position) : nullptr;
}

/// A hash of an instruction's opcode, type and operands that does not depend on addresses.
std::uint64_t hashOperation(Op op, const Type* type, Operands operands);

inline bool isOperation(const Instruction& instruction, Op op, const Type* type, Operands operands) {
  if (!instruction.is(op) || instruction.type() != type || instruction.operandCount() != operands.size()) return false;
  const Operand* own = instruction.operands().data();
  for (const Operand& operand : operands) {
    if (operand != *own++) return false;
  }
  return true;
}

}  // namespace spvopt

// The inline members above need the definition of Type, and so does nearly every user of an instruction.
#include "ir/type.hpp"
