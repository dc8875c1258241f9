#include "analysis/index_form.hpp"

#include <algorithm>

namespace spvopt {
namespace {

bool comesFirst(const Symbol& a, const Symbol& b) { return a.key() < b.key(); }

}  // namespace

std::optional<Monomial> Monomial::times(const Monomial& other) const {
  Monomial product;
  product.count_ = count_ + other.count_;
  if (product.count_ > kMaxFactors) return std::nullopt;
  std::merge(factors().begin(), factors().end(), other.factors().begin(), other.factors().end(),
             product.factors_.begin(), comesFirst);
  return product;
}

std::optional<Monomial> Monomial::over(Symbol symbol) const {
  Monomial rest;
  bool found = false;
  for (const Symbol& factor : factors()) {
    if (!found && factor == symbol) {
      found = true;
    } else {
      rest.factors_[rest.count_++] = factor;
    }
  }
  return found ? std::optional(rest) : std::nullopt;
}

bool operator<(const Monomial& a, const Monomial& b) {
  if (a.count_ != b.count_) return a.count_ < b.count_;
  return std::lexicographical_compare(a.factors_.begin(), a.factors_.end(), b.factors_.begin(), b.factors_.end(),
                                      comesFirst);
}

std::optional<std::int64_t> IndexForm::asConstant() const {
  if (!terms_.empty() && !terms_.back().monomial.factors().empty()) return std::nullopt;
  return coefficient({});
}

std::int64_t IndexForm::coefficient(const Monomial& monomial) const {
  for (const Term& term : terms_) {
    if (term.monomial == monomial) return term.signedCoefficient();
  }
  return 0;
}

std::optional<std::int64_t> IndexForm::distanceTo(const IndexForm& other) const {
  const std::int64_t from = coefficient({});
  const std::int64_t to = other.coefficient({});
  if (!std::ranges::equal(terms().subspan(from != 0 ? 1 : 0), other.terms().subspan(to != 0 ? 1 : 0)))
    return std::nullopt;
  return static_cast<std::int32_t>(to - from);
}

std::vector<Symbol> IndexForm::symbols() const {
  std::vector<Symbol> found;
  found.reserve(terms_.size());
  for (const Term& term : terms_) {
    for (const Symbol& symbol : term.monomial.factors()) {
      if (std::find(found.begin(), found.end(), symbol) == found.end()) found.push_back(symbol);
    }
  }
  return found;
}

IndexForm IndexForm::factorOf(Symbol symbol) const {
  IndexForm factor;
  for (const Term& term : terms_) {
    if (const std::optional<Monomial> rest = term.monomial.over(symbol)) factor.add({*rest, term.coefficient});
  }
  return factor;
}

IndexForm IndexForm::without(Symbol symbol) const {
  IndexForm rest;
  for (const Term& term : terms_) {
    if (!term.monomial.over(symbol)) rest.terms_.push_back(term);
  }
  return rest;
}

IndexForm IndexForm::operator+(const IndexForm& other) const {
  IndexForm sum;
  sum.terms_.reserve(terms_.size() + other.terms_.size());
  sum.terms_ = terms_;
  for (const Term& term : other.terms_) sum.add(term);
  return sum;
}

IndexForm IndexForm::operator*(std::int64_t factor) const {
  IndexForm product;
  for (const Term& term : terms_) product.add({term.monomial, term.coefficient * static_cast<std::uint32_t>(factor)});
  return product;
}

std::optional<IndexForm> IndexForm::times(const IndexForm& other) const {
  IndexForm product;
  for (const Term& left : terms_) {
    for (const Term& right : other.terms_) {
      const std::optional<Monomial> monomial = left.monomial.times(right.monomial);
      if (!monomial) return std::nullopt;
      product.add({*monomial, left.coefficient * right.coefficient});
    }
  }
  return product;
}

void IndexForm::add(const Term& term) {
  if (term.coefficient == 0) return;
  const auto at =
      std::find_if(terms_.begin(), terms_.end(), [&](const Term& t) { return !(t.monomial < term.monomial); });
  if (at == terms_.end() || at->monomial != term.monomial) {
    terms_.insert(at, term);
    return;
  }
  at->coefficient += term.coefficient;
  if (at->coefficient == 0) terms_.erase(at);
}

}  // namespace spvopt
