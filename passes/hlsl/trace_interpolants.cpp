// Traces the operand of each interpolation function back to the inputs that it was copied from.
//
// SPIR-V interpolates an input variable, while HLSL evaluates a parameter: a copy, which may have been through structs,
// swizzles and calls. Interpolation works lane by lane, so it commutes with all that only moves or chooses lanes.
//
//   %copy = OpLoad %vec4 %color                          %whole = InterpolateAtSample %color %k
//   %part = OpVectorShuffle %vec2 %copy %copy 1 0   =>   %r = OpVectorShuffle %vec2 %whole %whole 1 0
//   %r = InterpolateAtSample %part %k
//
// Where a branch or an index picks the input, each candidate is interpolated and the choice is made again afterwards.

#include <algorithm>
#include <map>

#include "analysis/all_instructions.hpp"
#include "analysis/control_flow.hpp"
#include "analysis/legalization.hpp"
#include "analysis/pointer_path.hpp"
#include "analysis/variable_uses.hpp"
#include "edit/ssa_repair.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"
#include "passes/hlsl/lane_origins.hpp"
#include "passes/hlsl/select_tree.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

using hlsl::Part;

/// The choices that may lie between an input and one interpolation. This also bounds the recursion.
constexpr int kMaxChoices = 256;

/// The stores to each local that is only loaded and stored.
class LocalStores {
 public:
  explicit LocalStores(const Function& function) : stores_(function.module()) {
    const VariableUses uses(function);
    forEachInstruction(function, [&](Instruction* store) {
      if (!store->is(Op::Store, Op::CopyMemory)) return;
      const Instruction* root = rootOf(store->operand(0));
      if (root->isVariable() && !root->isGlobal() && !uses[root].escapes) stores_[root].push_back(store);
    });
  }

  /// Returns what the scalar at `members` of `variable` holds, if just one store may write it. That store must
  /// stand in no loop, or its value would be traced with the indices and conditions of a later trip.
  std::optional<Part> onlyValue(const Instruction& variable, std::span<const std::uint32_t> members) const {
    if (initializerOf(variable)) return std::nullopt;
    std::optional<Part> found;
    for (const Instruction* store : stores_.get(&variable)) {
      const PointerPath path(store->operand(0));
      const auto place = constantMembers(variable.type()->pointee(), path.indices());
      if (!place || !path.isExact() || !store->is(Op::Store)) return std::nullopt;
      const auto [placeEnd, inner] = std::ranges::mismatch(*place, members);
      if (placeEnd != place->end()) continue;
      if (found || controlFlowOf(*store->block()->function())->loopOf(store->block())) return std::nullopt;
      found = {store->operand(1), {inner, members.end()}};
    }
    return found;
  }

 private:
  InstructionMap<std::vector<Instruction*>> stores_;
};

/// Rewrites one interpolation. It emits as it goes, and takes that back if some lane does not come from an input.
class InterpolantTracer {
 public:
  InterpolantTracer(Instruction* interpolation, const LocalStores& stores)
      : interpolation_(interpolation), builder_(interpolation), module_(builder_.module()), stores_(stores) {}

  bool run() {
    const Instruction* before = interpolation_->previous();
    Instruction* interpolant = interpolation_->operand(kInterpolantPosition);
    Type* type = interpolation_->type();
    std::vector<Operand> lanes;
    for (std::uint32_t i = 0; i < type->laneCount(); ++i) {
      lanes.emplace_back(interpolate({interpolant, type->isVector() ? std::vector{i} : std::vector<std::uint32_t>()}));
    }
    if (hasFailed_) {
      for (Instruction* phi : edgeNumbers_) phi->erase();
      while (interpolation_->previous() != before) interpolation_->previous()->erase();
      return false;
    }
    interpolation_->replaceWith(type->isVector() ? builder_.emit(Op::CompositeConstruct, type, lanes)
                                                 : lanes[0].value());
    return true;
  }

 private:
  Instruction* fail() {
    hasFailed_ = true;
    return undefValue(module_, interpolation_->type()->scalarType());
  }

  Instruction* interpolate(Part part) {
    if (hasFailed_ || ++choices_ > kMaxChoices) return fail();
    const auto [value, members] = hlsl::tracePart(module_, std::move(part));
    switch (value->op()) {
    case Op::Load: return interpolateLoad(*value, members);
    case Op::Select: return interpolateSelect(*value, members);
    case Op::Phi: return interpolatePhi(*value, members);
    // A constant is the same all over the primitive.
    default: return value->isGlobal() ? builder_.extract(value, members) : fail();
    }
  }

  Instruction* interpolateSelect(const Instruction& select, const std::vector<std::uint32_t>& members) {
    Instruction* condition = select.operand(0);
    if (condition->type()->isVector()) condition = builder_.extract(condition, members);
    Instruction* ifTrue = interpolate({select.operand(1), members});
    return builder_.select(condition, ifTrue, interpolate({select.operand(2), members}));
  }

  /// A value that a loop carries would need a number for each trip. The indices and conditions behind a phi need not
  /// dominate the interpolation, which repairSsa() mends.
  Instruction* interpolatePhi(const Instruction& phi, const std::vector<std::uint32_t>& members) {
    if (phi.block()->isLoopHeader()) return fail();
    const std::uint32_t count = phi.operandCount() / 2;
    std::vector<Operand> numbers;
    for (std::uint32_t i = 0; i < count; ++i)
      numbers.insert(numbers.end(), {u32Constant(module_, i), phi.operand(2 * i + 1)});
    Instruction* edge = edgeNumbers_.emplace_back(addPhi(phi.block(), u32Type(module_), numbers));
    return hlsl::selectByIndex(builder_, edge, count, [&](std::size_t i) {
      return interpolate({phi.operand(2 * i), members});
    });
  }

  Instruction* interpolateLoad(const Instruction& load, const std::vector<std::uint32_t>& members) {
    const PointerPath path(load.operand(0));
    if (!path.root()->is(Op::Variable) || !path.isExact()) return fail();
    std::vector<Instruction*> indices(path.indices().begin(), path.indices().end());
    for (const std::uint32_t member : members) indices.push_back(u32Constant(module_, member));
    return interpolateMemory({path.root(), {}}, path.root()->type()->pointee(), indices);
  }

  /// `place` is a part of a variable, which has `type`. `indices` lead on from there to a scalar.
  Instruction* interpolateMemory(const Part& place, const Type* type, std::span<Instruction* const> indices) {
    if (indices.empty()) {
      if (place.value->type()->storageClass() == StorageClass::Input) return interpolateInput(place);
      const std::optional<Part> stored = stores_.onlyValue(*place.value, place.members);
      return stored ? interpolate(*stored) : fail();
    }
    if (!isConstant(indices[0]))
      choices_ += static_cast<int>(std::min<std::uint32_t>(type->memberCount(), kMaxChoices));
    if (type->memberCount() == 0 || choices_ > kMaxChoices) return fail();
    return hlsl::selectByIndex(builder_, indices[0], type->memberCount(), [&](std::size_t i) {
      Part inner = place;
      inner.members.push_back(static_cast<std::uint32_t>(i));
      return interpolateMemory(inner, type->member(inner.members.back()), indices.subspan(1));
    });
  }

  /// All lanes of an input vector share one interpolation.
  Instruction* interpolateInput(Part input) {
    const Type* holder = input.value->type()->pointee();
    for (std::size_t i = 0; i + 1 < input.members.size(); ++i) holder = holder->member(input.members[i]);
    std::vector<std::uint32_t> lane;
    if (holder->isVector() && !input.members.empty()) {
      lane.push_back(input.members.back());
      input.members.pop_back();
    }
    Instruction*& whole = interpolated_[{input.value->index(), input.members}];
    if (!whole) {
      std::vector<Operand> indices;
      for (const std::uint32_t member : input.members) indices.emplace_back(u32Constant(module_, member));
      Instruction* pointer = builder_.accessChain(input.value, indices);
      whole = module_.clone(*interpolation_);
      whole->setType(pointer->type()->pointee());
      whole->setOperand(kInterpolantPosition, pointer);
      whole->moveBefore(interpolation_);
    }
    return builder_.extract(whole, lane);
  }

  Instruction* interpolation_;
  Builder builder_;
  Module& module_;
  const LocalStores& stores_;
  std::map<std::pair<std::uint32_t, std::vector<std::uint32_t>>, Instruction*> interpolated_;
  std::vector<Instruction*> edgeNumbers_;
  int choices_ = 0;
  bool hasFailed_ = false;
};

}  // namespace

bool traceInterpolants(Function& function, PassContext& /*context*/) {
  std::optional<LocalStores> stores;
  bool changed = false;
  forEachInstruction(function, [&](Instruction* instruction) {
    if (!isInterpolation(*instruction) || instruction->operand(kInterpolantPosition)->type() != instruction->type())
      return;
    if (!stores) stores.emplace(function);
    changed |= InterpolantTracer(instruction, *stores).run();
  });
  if (changed) repairSsa(function);
  return changed;
}

}  // namespace spvopt
