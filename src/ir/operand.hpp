#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "ir/inplace_vector.hpp"

namespace spvopt {

class Instruction;

/// One literal word: a number or an enumerant.
struct Literal {
  constexpr explicit Literal(std::uint32_t value) : word(value) {}
  template <class Enum>
  requires std::is_enum_v<Enum>
  constexpr explicit Literal(Enum value) : word(static_cast<std::uint32_t>(value)) {}

  std::uint32_t word;
};

/// Whether a literal mask, such as memory operands or a loop control, holds `bit`.
template <class Enum>
constexpr bool hasBit(std::uint32_t mask, Enum bit) {
  return (mask & static_cast<std::uint32_t>(bit)) != 0;
}

/// One word of an instruction: a reference to another instruction, or a literal.
class Operand {
 public:
  Operand() = default;
  Operand(Instruction* value) : bits_(reinterpret_cast<std::uintptr_t>(value)) {}
  Operand(Literal literal) : bits_(std::uint64_t{literal.word} << 1 | 1) {}

  bool isLiteral() const { return (bits_ & 1) != 0; }
  /// Requires isLiteral().
  std::uint32_t word() const { return static_cast<std::uint32_t>(bits_ >> 1); }
  /// Requires !isLiteral(). It follows replacements, which is how uses are updated without use lists.
  inline Instruction* value() const;

  /// Two operands have the same key if they are the same literal or resolve to the same instruction.
  inline std::uint64_t key() const;
  friend bool operator==(const Operand& a, const Operand& b) { return a.key() == b.key(); }

 private:
  mutable std::uint64_t bits_ = 1;
};

/// A borrowed list of operands, which a caller may also write in braces. The input decides how long most lists are, so
/// an access past the end throws MalformedModule.
class Operands : public std::span<const Operand> {
 public:
  Operands() = default;
  Operands(std::span<const Operand> list) : span(list) {}
  Operands(const std::vector<Operand>& list) : span(list) {}
  template <std::size_t Capacity>
  Operands(const InplaceVector<Operand, Capacity>& list) : span(list.begin(), list.size()) {}
  Operands(std::initializer_list<Operand> list) : span(list.begin(), list.size()) {}

  const Operand& operator[](std::size_t i) const { return *subspan(i, 1).data(); }
  const Operand& back() const { return (*this)[size() - 1]; }
  Operands first(std::size_t count) const { return subspan(0, count); }
  Operands subspan(std::size_t from) const { return subspan(from, size() - from); }
  Operands subspan(std::size_t from, std::size_t count) const {
    if (from > size() || count > size() - from) fail();
    return span::subspan(from, count);
  }

 private:
  [[noreturn]] static void fail();
};

/// The text of the string literal that starts `operands`.
std::string decodeString(Operands operands);
std::vector<Operand> encodeString(std::string_view text);

}  // namespace spvopt
