#pragma once

#include <array>

#include "ir/instruction.hpp"

namespace spvopt {

/// A 32-bit quantity that index forms are written in.
struct Symbol {
  enum Kind : std::uint8_t {
    /// An instruction's result, or one lane of it, that is not looked into.
    Value,
    /// How often the loop whose header is `value` has taken its back edge since it was entered.
    Iteration,
    /// The lane is the axis, or kAllAxes for the local invocation index of a workgroup of unknown size.
    LocalId,
    WorkgroupId,
  };

  static constexpr std::uint32_t kAllAxes = 3;

  Kind kind = Value;
  std::uint32_t lane = 0;
  Instruction* value = nullptr;

  static Symbol iterationOf(Instruction* header) { return {Iteration, 0, header}; }
  /// Orders symbols in a way that does not depend on addresses.
  std::uint64_t key() const { return std::uint64_t{value ? value->index() : 0} << 32 | lane << 2 | kind; }
  friend bool operator==(const Symbol&, const Symbol&) = default;
};

/// A product of symbols. The empty one is 1.
class Monomial {
 public:
  static constexpr std::size_t kMaxFactors = 3;

  Monomial() = default;
  explicit Monomial(Symbol symbol) : factors_{symbol}, count_(1) {}

  std::span<const Symbol> factors() const { return {factors_.data(), count_}; }
  /// Returns nullopt if the product has too many factors.
  std::optional<Monomial> times(const Monomial& other) const;
  /// Divides by `symbol`. Returns nullopt if that is no factor.
  std::optional<Monomial> over(Symbol symbol) const;

  friend bool operator==(const Monomial&, const Monomial&) = default;
  friend bool operator<(const Monomial& a, const Monomial& b);

 private:
  std::array<Symbol, kMaxFactors> factors_{};  // Sorted.
  std::size_t count_ = 0;
};

/// A polynomial over symbols, modulo 2^32. Integer addition and multiplication wrap in just that way, signed or not, so
/// equal forms are equal values, with no assumption about overflow.
///
/// A form is affine in the symbols that a client sees as varying, and the others make up run-time coefficients:
/// `row * k + i` has the coefficient `k` for `row`.
class IndexForm {
 public:
  struct Term {
    Monomial monomial;
    std::uint32_t coefficient;

    std::int64_t signedCoefficient() const { return static_cast<std::int32_t>(coefficient); }
    friend bool operator==(const Term&, const Term&) = default;
  };

  /// Zero.
  IndexForm() = default;
  explicit IndexForm(std::uint32_t constant) : IndexForm(Term{{}, constant}) {}
  explicit IndexForm(Symbol symbol) : IndexForm(Term{Monomial(symbol), 1}) {}
  explicit IndexForm(const Term& term) : terms_(term.coefficient == 0 ? 0 : 1, term) {}

  /// The terms are sorted by monomial, so the constant one comes first. No coefficient is zero.
  std::span<const Term> terms() const { return terms_; }
  bool isZero() const { return terms_.empty(); }
  /// The value, read as signed, of a form without symbols.
  std::optional<std::int64_t> asConstant() const;
  /// The number that multiplies exactly this monomial, read as signed.
  std::int64_t coefficient(const Monomial& monomial) const;
  /// Returns `other - *this`, read as signed, if that is a constant. It allocates nothing.
  std::optional<std::int64_t> distanceTo(const IndexForm& other) const;
  /// Lists each symbol once, in the order of the terms.
  std::vector<Symbol> symbols() const;

  /// The form is `factorOf(s) * s + without(s)`. It is affine in `s` if the factor does not hold `s` again.
  IndexForm factorOf(Symbol symbol) const;
  IndexForm without(Symbol symbol) const;

  IndexForm operator+(const IndexForm& other) const;
  IndexForm operator-(const IndexForm& other) const { return *this + other * -1; }
  IndexForm operator*(std::int64_t factor) const;
  /// Returns nullopt if a monomial would have too many factors.
  std::optional<IndexForm> times(const IndexForm& other) const;
  friend bool operator==(const IndexForm&, const IndexForm&) = default;

 private:
  void add(const Term& term);

  std::vector<Term> terms_;
};

}  // namespace spvopt
