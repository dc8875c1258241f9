// Vector narrowing: pushes a truncation up through a tree of lane-wise operations, if that takes fewer instructions.
//
// A colour or a position often gets a fourth lane only to lose it again.
//
//   %a = OpCompositeConstruct %v4 %rgb %one
//   %b = OpVectorTimesScalar %v4 %a %s           =>      %r = OpVectorTimesScalar %v3 %rgb %s
//   %r = OpVectorShuffle %v3 %b %b 0 1 2

#include "analysis/lane_wise.hpp"
#include "analysis/users.hpp"
#include "edit/builder.hpp"
#include "edit/fold/fold.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

constexpr unsigned kMaxDepth = 5;

/// A use of only the first lanes of a vector.
struct Truncation {
  Instruction* user;
  std::uint32_t lanes;

  bool isShuffle() const { return user->is(Op::VectorShuffle); }
  Instruction* vector() const { return user->operand(isShuffle() ? 0 : 1); }
};

bool isArithmetic(const Instruction& value) {
  return (isLaneWise(value) || value.is(Op::VectorTimesScalar)) && value.type()->isVector() && !value.isDecorated();
}

/// Matches a shuffle that keeps the first lanes, or an insert that replaces the last lane.
std::optional<Truncation> asTruncation(Instruction* user) {
  if (!user->is(Op::VectorShuffle, Op::CompositeInsert) || user->isDecorated()) return std::nullopt;
  const bool inserts = user->is(Op::CompositeInsert);
  const Truncation truncation{user, user->type()->laneCount() - (inserts ? 1 : 0)};
  const Instruction* vector = truncation.vector();
  if (!isArithmetic(*vector) || truncation.lanes < 2 || truncation.lanes > 3) return std::nullopt;
  if (truncation.lanes >= vector->type()->laneCount() || (inserts && user->literal(2) != truncation.lanes))
    return std::nullopt;
  for (std::uint32_t i = 0; !inserts && i < truncation.lanes; ++i) {
    if (user->literal(2 + i) != i) return std::nullopt;
  }
  return truncation;
}

/// Rebuilds the expression tree under one truncation with shorter vectors.
class Narrower {
 public:
  Narrower(const UserIndex& index, Folder& folder, const Truncation& root)
      : index_(index), folder_(folder), builder_(root.user), lanes_(root.lanes) {}

  /// Returns how many instructions narrow() would add, less those that would become dead.
  int cost(const Instruction* vector, unsigned depth = 0) const {
    if (isConstant(vector) || vector->is(Op::Undef)) return 0;
    if (vector->is(Op::CompositeConstruct) && vector->operand(0)->type()->laneCount() == lanes_)
      return hasOneUser(vector) ? -1 : 0;
    if (vector->is(Op::CompositeConstruct, Op::VectorShuffle) && hasOneUser(vector)) return 0;
    return std::min(1, costOfRebuilding(vector, depth));
  }

  Instruction* narrow(Instruction* vector, unsigned depth = 0) {
    const bool rebuilds = costOfRebuilding(vector, depth) < 1;
    std::vector<Operand> operands;
    if (rebuilds) {
      for (const Operand& operand : vector->operands()) {
        const bool isVector = !operand.isLiteral() && operand.value()->type()->isVector();
        operands.push_back(isVector ? narrow(operand.value(), depth + 1) : operand);
      }
    } else {
      operands = {vector, vector};
      for (std::uint32_t i = 0; i < lanes_; ++i) operands.emplace_back(Literal(i));
    }
    Type* type = vectorType(builder_.module(), vector->type()->member(), lanes_);
    Instruction* narrowed = builder_.emit(rebuilds ? vector->op() : Op::VectorShuffle, type, operands);
    Instruction* folded = folder_.simplify(narrowed);
    return folded ? folded : narrowed;
  }

 private:
  /// The one user may name the value twice.
  bool hasOneUser(const Instruction* value) const {
    const auto users = index_.users(value);
    return !users.empty() && users.front() == users.back();
  }

  int costOfRebuilding(const Instruction* operation, unsigned depth) const {
    // The new operations stand at the root, so one from another block might move into a loop.
    if (depth == kMaxDepth || !isArithmetic(*operation) || !hasOneUser(operation) ||
        operation->block() != builder_.block())
      return 1;
    int total = 0;
    for (const Instruction* argument : operation->values()) {
      if (argument->type()->containsStorageOnly()) return 1;
      if (argument->type()->isVector()) total += cost(argument, depth + 1);
    }
    return total;
  }

  const UserIndex& index_;
  Folder& folder_;
  Builder builder_;
  std::uint32_t lanes_;
};

}  // namespace

bool narrowVectors(Function& function, PassContext& /*context*/) {
  std::vector<Truncation> truncations;
  for (const Block* block : function.blocks()) {
    for (Instruction* instruction : block->instructions()) {
      if (const std::optional<Truncation> truncation = asTruncation(instruction)) truncations.push_back(*truncation);
    }
  }
  if (truncations.empty()) return false;

  const UserIndex index(function);
  Folder folder(function.module());
  bool changed = false;
  for (const Truncation& root : truncations) {
    Narrower narrower(index, folder, root);
    if (narrower.cost(root.vector()) >= (root.isShuffle() ? 1 : 0)) continue;
    Instruction* narrowed = narrower.narrow(root.vector());
    if (root.isShuffle()) {
      root.user->replaceWith(narrowed);
    } else {
      function.module().rewrite(root.user, Op::CompositeConstruct, {narrowed, root.user->operand(0)});
    }
    changed = true;
  }
  return changed;
}

}  // namespace spvopt
