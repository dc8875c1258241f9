#include "passes/reassociate/expression_trees.hpp"

#include <algorithm>
#include <array>

#include "analysis/all_instructions.hpp"
#include "analysis/control_flow.hpp"
#include "edit/fold/numbers.hpp"
#include "ir/constants.hpp"

namespace spvopt::reassociation {
namespace {

bool isArithmetic(const Instruction& value) {
  return value.is(Op::IAdd, Op::ISub, Op::IMul, Op::SNegate, Op::ShiftLeftLogical);
}

/// Returns what a node of a sum multiplies each operand by. The constant of a product or a shift gets a zero.
std::optional<std::array<std::uint64_t, 2>> weightsOf(const Instruction& node) {
  constexpr std::uint64_t kMinusOne = ~std::uint64_t{0};
  if (node.is(Op::IAdd)) return {{1, 1}};
  if (node.is(Op::ISub)) return {{1, kMinusOne}};
  if (node.is(Op::SNegate)) return {{kMinusOne, 0}};
  const std::optional<std::uint64_t> right = fold::splatBits(node.operand(1));
  if (node.is(Op::ShiftLeftLogical)) {
    if (!right || *right >= node.type()->scalarType()->width()) return std::nullopt;
    return {{std::uint64_t{1} << *right, 0}};
  }
  if (right) return {{*right, 0}};
  if (const std::optional<std::uint64_t> left = fold::splatBits(node.operand(0))) return {{0, *left}};
  return std::nullopt;
}

void addToSum(Tree& tree, const Term& term) {
  if (const std::optional<std::uint64_t> bits = fold::splatBits(term.value)) {
    tree.constant += term.coefficient * *bits;
  } else if (const auto like = std::ranges::find(tree.terms, term.value, &Term::value); like != tree.terms.end()) {
    like->coefficient += term.coefficient;
  } else {
    tree.terms.push_back(term);
  }
}

void addToProduct(Tree& tree, const Term& term) {
  if (const std::optional<std::uint64_t> bits = fold::splatBits(term.value)) {
    tree.constant *= *bits;
  } else {
    tree.terms.push_back(term);
  }
}

}  // namespace

bool isNode(const Instruction& value, TreeKind kind) {
  if (!isArithmetic(value) || value.isDecorated() || !value.block()) return false;
  Type* type = value.type();
  if (!fold::isNumeric(type) || !type->scalarType()->isInt() || type->containsStorageOnly()) return false;
  if (value.operand(0)->type() != type) return false;
  if (!value.is(Op::SNegate, Op::ShiftLeftLogical) && value.operand(1)->type() != type) return false;
  return kind == TreeKind::Product ? value.is(Op::IMul) : weightsOf(value).has_value();
}

ExpressionTrees::ExpressionTrees(const Function& function, TreeKind kind) : kind_(kind), states_(function.module()) {
  forEachInstruction(function, [&](const Instruction* user) {
    for (const Instruction* value : user->values()) {
      if (!isArithmetic(*value)) continue;
      State& state = states_[value];
      ++state.uses;
      state.lastUser = user;
    }
  });
  std::uint32_t position = 0;
  for (const Block* block : controlFlowOf(function)->blocks()) {
    for (Instruction* node : block->instructions()) {
      ++position;
      State* state = isArithmetic(*node) ? states_.find(node) : nullptr;
      if (!state) continue;
      state->position = position;
      if (!isNode(*node, kind)) continue;
      const Instruction* user = state->lastUser;
      state->isInterior = state->uses == 1 && state->subtreeSize < kMaxSubtreeSize && user->block() == block &&
                          user->type() == node->type() && isNode(*user, kind) && states_.contains(user);
      if (state->isInterior) {
        states_.find(user)->subtreeSize += state->subtreeSize;
        hasInteriorNodes_ = true;
      } else {
        roots_.push_back(node);
      }
    }
  }
}

Tree ExpressionTrees::flatten(Instruction* root) const {
  Tree tree{{root}, {}, kind_ == TreeKind::Product ? 1U : 0U};
  for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
    for (Instruction* value : tree.nodes[i]->values()) {
      if (states_.get(value).isInterior) tree.nodes.push_back(value);
    }
  }
  std::ranges::sort(tree.nodes, {}, [&](const Instruction* node) { return position(node); });

  // A user stands after its operands, so a backward walk knows by how much each node counts in the root.
  std::array<std::uint64_t, kMaxTreeSize> scales{};
  scales[tree.nodes.size() - 1] = 1;
  tree.terms.reserve(tree.nodes.size() + 1);
  for (std::size_t node = tree.nodes.size(); node-- > 0;) addOperands(tree, node, scales);

  const std::uint64_t ones = onesOf(root->type()->scalarType()->width());
  tree.constant &= ones;
  for (Term& term : tree.terms) term.coefficient &= ones;
  tree.hasCancelled = std::erase_if(tree.terms, [](const Term& term) { return term.coefficient == 0; }) > 0;
  std::ranges::reverse(tree.terms);
  return tree;
}

void ExpressionTrees::addOperands(Tree& tree, std::size_t node, std::span<std::uint64_t> scales) const {
  const Instruction& user = *tree.nodes[node];
  const std::array<std::uint64_t, 2> weights =
      kind_ == TreeKind::Sum ? weightsOf(user).value() : std::array<std::uint64_t, 2>{1, 1};
  for (std::size_t i = user.is(Op::SNegate) ? 1 : 2; i-- > 0;) {
    const Term term{user.operand(i), scales[node] * weights[i], node};
    if (const auto* inner = std::ranges::find(tree.nodes, term.value); inner != tree.nodes.end()) {
      scales[static_cast<std::size_t>(inner - tree.nodes.begin())] = term.coefficient;
    } else if (kind_ == TreeKind::Sum) {
      addToSum(tree, term);
    } else {
      addToProduct(tree, term);
    }
  }
}

Nesting findNesting(const Function& function) {
  Nesting nesting;
  forEachInstruction(function, [&](const Instruction* user) {
    if (!isArithmetic(*user)) return;
    for (const Instruction* value : user->values()) {
      nesting.ofArithmetic |= isArithmetic(*value);
      nesting.ofProducts |= user->is(Op::IMul) && value->is(Op::IMul);
    }
  });
  return nesting;
}

}  // namespace spvopt::reassociation
