#include "passes/reassociate/regrouping.hpp"

#include <algorithm>

#include "edit/builder.hpp"
#include "ir/bits.hpp"
#include "ir/constants.hpp"

namespace spvopt::reassociation {
namespace {

std::int64_t signedIn(Type* type, std::uint64_t bits) { return asSigned(bits, type->scalarType()->width()); }

std::uint64_t magnitudeIn(Type* type, std::uint64_t bits) {
  return (signedIn(type, bits) < 0 ? 0 - bits : bits) & onesOf(type->scalarType()->width());
}

Instruction* constantLike(const Instruction* position, std::uint64_t bits) {
  return splatConstant(position->block()->function()->module(), position->type(), bits);
}

bool hasFactor(const Instruction* product, const Instruction* factor) {
  return product->operand(0) == factor || product->operand(1) == factor;
}

}  // namespace

std::optional<RegroupedSum> RegroupedSum::ifShorter(const Tree& tree, const ExpressionTrees& trees) {
  // Most trees are one operation, which only a common factor can improve.
  const auto isProduct = [](const Term& term) { return term.value->is(Op::IMul); };
  if (tree.nodes.size() == 1 && std::ranges::count_if(tree.terms, isProduct) < 2) return std::nullopt;
  RegroupedSum sum(tree, trees);
  if (sum.saving() <= 0) return std::nullopt;
  return sum;
}

RegroupedSum::RegroupedSum(const Tree& tree, const ExpressionTrees& trees) : tree_(tree) {
  Type* type = tree.root()->type();
  // These products are computed for this sum alone, so it may take them apart.
  std::vector<Term> products;
  for (const Term& term : tree.terms) {
    if (magnitudeIn(type, term.coefficient) == 1 && term.value->block() == tree.root()->block() &&
        trees.hasOneUse(term.value) && isNode(*term.value, TreeKind::Product) && !isNode(*term.value, TreeKind::Sum)) {
      products.push_back(term);
    }
  }
  for (const Term& term : tree.terms) {
    const bool isNegative = signedIn(type, term.coefficient) < 0;
    if (addToCommonFactor(term, isNegative, products)) continue;
    const std::uint64_t scale = magnitudeIn(type, term.coefficient);
    auto group = scale == 1 ? groups_.end() : std::ranges::find(groups_, scale, &Group::scale);
    if (group == groups_.end()) group = groups_.insert(group, Group{.scale = scale});
    group->addends.push_back({term.value, isNegative, term.user});
  }
}

bool RegroupedSum::addToCommonFactor(const Term& term, bool isNegative, std::span<const Term> products) {
  const Instruction* product = term.value;
  const auto self = std::ranges::find(products, product, &Term::value);
  if (self == products.end()) return false;
  auto group = std::ranges::find_if(groups_, [&](const Group& g) { return g.factor && hasFactor(product, g.factor); });
  for (Instruction* factor : product->values()) {
    const auto sharesIt = [&](const Term& later) { return hasFactor(later.value, factor); };
    if (group == groups_.end() && std::any_of(self + 1, products.end(), sharesIt)) {
      group = groups_.insert(group, Group{.factor = factor});
    }
  }
  if (group == groups_.end()) return false;
  group->addends.push_back({product->operand(product->operand(0) == group->factor ? 1 : 0), isNegative, term.user});
  ++absorbedProducts_;
  return true;
}

int RegroupedSum::saving() const {
  int addends = 0;
  int multiplications = 0;
  bool hasPositive = false;
  for (const Group& group : groups_) {
    addends += static_cast<int>(group.addends.size());
    multiplications += group.factor || group.scale != 1 ? 1 : 0;
    hasPositive |= !std::ranges::all_of(group.addends, &Addend::isNegative);
  }
  const int cost = addends == 0 ? 0 : addends - 1 + multiplications + (tree_.constant != 0 || !hasPositive ? 1 : 0);
  return static_cast<int>(tree_.nodes.size()) + absorbedProducts_ - cost;
}

// The result is negative only if all addends are, and then its value is the sum of theirs.
RegroupedSum::Addend RegroupedSum::emitSum(std::vector<Addend> addends) const {
  std::ranges::stable_sort(addends, {}, &Addend::place);
  Addend sum = addends[0];
  for (const Addend& next : std::span(addends).subspan(1)) {
    Builder builder(tree_.nodes[next.place]);
    if (sum.isNegative == next.isNegative) {
      sum = {builder.binary(Op::IAdd, sum.value, next.value), sum.isNegative, next.place};
    } else {
      const auto [plus, minus] = sum.isNegative ? std::pair(next.value, sum.value) : std::pair(sum.value, next.value);
      sum = {builder.binary(Op::ISub, plus, minus), false, next.place};
    }
  }
  return sum;
}

Instruction* RegroupedSum::emit() const {
  Instruction* root = tree_.root();
  if (groups_.empty()) return constantLike(root, tree_.constant);
  std::vector<Addend> parts;
  for (const Group& group : groups_) {
    Addend& part = parts.emplace_back(emitSum(group.addends));
    Builder builder(tree_.nodes[part.place]);
    if (group.factor) {
      part.value = builder.binary(Op::IMul, part.value, group.factor);
    } else if (group.scale == 2) {
      part.value = builder.binary(Op::IAdd, part.value, part.value);
    } else if (group.scale != 1) {
      part.value = builder.binary(Op::IMul, part.value, constantLike(root, group.scale));
    }
  }
  // The constant comes last, where a driver can make it the offset of an access.
  const Addend sum = emitSum(std::move(parts));
  if (sum.isNegative) return Builder(root).binary(Op::ISub, constantLike(root, tree_.constant), sum.value);
  return emitOffset(root, sum.value, tree_.constant);
}

Instruction* emitShorterProduct(const Tree& tree) {
  const std::size_t factors = tree.terms.size() + (tree.constant != 1 ? 1 : 0);
  if (tree.terms.empty() || factors > tree.nodes.size()) return nullptr;
  Instruction* product = tree.terms[0].value;
  for (const Term& term : std::span(tree.terms).subspan(1)) {
    product = Builder(tree.nodes[term.user]).binary(Op::IMul, product, term.value);
  }
  if (tree.constant == 1) return product;
  return Builder(tree.root()).binary(Op::IMul, product, constantLike(tree.root(), tree.constant));
}

Instruction* emitOffset(Instruction* position, Instruction* value, std::uint64_t offset) {
  const std::uint64_t magnitude = magnitudeIn(value->type(), offset);
  if (magnitude == 0) return value;
  const Op op = signedIn(value->type(), offset) < 0 ? Op::ISub : Op::IAdd;
  return Builder(position).binary(op, value, constantLike(position, magnitude));
}

}  // namespace spvopt::reassociation
