// Reassociation of integer sums and products, with straight-line strength reduction.
//
// Folding sees two operations at a time, so it misses constants and like terms that lie further apart. This pass takes
// each tree of operations whose inner results have no other use, and computes it anew if that is shorter. Integers
// wrap, so any order gives the same bits.
//
//   (x + 3) + (y + 4) + 5 + (x + 6)     =>     y + (x + x) + 18
//   (x * 3) * (y * 5)                   =>     x * y * 15
//   a * n + i + b * n                   =>     i + (a + b) * n
//
// Unrolled loops leave sums that differ by a constant. One of them is then the basis of the others:
//
//   p = base + i * 4;                          p = base + i * 4;
//   q = base + (i + 1) * 4;             =>     q = p + 4;

#include "passes/passes.hpp"
#include "passes/reassociate/earlier_sums.hpp"
#include "passes/reassociate/regrouping.hpp"

namespace spvopt {
namespace {

using namespace reassociation;

void replaceTree(const Tree& tree, Instruction* value) {
  tree.root()->replaceWith(value);
  for (Instruction* node : std::span(tree.nodes).first(tree.nodes.size() - 1)) node->erase();
}

bool shortenProducts(const Function& function) {
  const ExpressionTrees trees(function, TreeKind::Product);
  bool changed = false;
  for (Instruction* root : trees.roots()) {
    const Tree tree = trees.flatten(root);
    Instruction* product = emitShorterProduct(tree);
    if (product) replaceTree(tree, product);
    changed |= product != nullptr;
  }
  return changed;
}

class SumShortener {
 public:
  explicit SumShortener(const Function& function) : trees_(function, TreeKind::Sum), earlier_(function) {}

  bool run() {
    for (Instruction* root : trees_.roots()) {
      // Where all trees are single operations, none is worth a basis, and only a common factor can gain.
      const bool joinsProducts =
          root->is(Op::IAdd, Op::ISub) && root->operand(0)->is(Op::IMul) && root->operand(1)->is(Op::IMul);
      if (trees_.hasInteriorNodes() || joinsProducts) shorten(trees_.flatten(root));
    }
    return changed_;
  }

 private:
  void shorten(const Tree& tree) {
    Instruction* root = tree.root();
    const std::uint32_t position = trees_.position(root);
    const std::optional<LinearForm> form = earlier_.formOf(tree);
    const std::optional<RegroupedSum> regrouped = RegroupedSum::ifShorter(tree, trees_);
    const std::optional<EarlierSums::Basis> basis = form ? earlier_.findBasis(*form, *root, position) : std::nullopt;
    const int savingByBasis = basis ? static_cast<int>(tree.nodes.size()) - (basis->offset != 0 ? 1 : 0) : 0;
    if (basis && savingByBasis > (regrouped ? regrouped->saving() : 0)) {
      replace(tree, emitOffset(root, basis->value, basis->offset));
    } else if (regrouped) {
      replace(tree, regrouped->emit());
    }
    if (form && root->resolved()->block()) earlier_.add(root->resolved(), *form, position);
  }

  void replace(const Tree& tree, Instruction* value) {
    replaceTree(tree, value);
    changed_ = true;
  }

  ExpressionTrees trees_;
  EarlierSums earlier_;
  bool changed_ = false;
};

}  // namespace

bool reassociate(Function& function, PassContext& /*context*/) {
  const Nesting nesting = findNesting(function);
  if (!nesting.ofArithmetic) return false;
  const bool changed = nesting.ofProducts && shortenProducts(function);
  return SumShortener(function).run() || changed;
}

}  // namespace spvopt
