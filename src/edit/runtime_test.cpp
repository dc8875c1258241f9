#include "edit/runtime_test.hpp"

#include <algorithm>
#include <numeric>

#include "edit/structured.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt {
namespace {

using Range = RuntimeTest::Range;
using Term = RuntimeTest::Term;

/// Values that stay within one aligned block, as the global ids of a workgroup do, cross no end of either domain.
bool mayWrap(const Range& range) {
  std::int64_t alignment = Range::kMaxConstantSpan;
  for (const IndexForm::Term& term : range.base.terms()) alignment = std::gcd(alignment, term.signedCoefficient());
  std::int64_t greatest = range.high;
  for (const Term& term : range.terms)
    greatest += term.isNegative() ? alignment : term.constantSpan().value_or(alignment);
  return range.low < 0 || greatest >= alignment;
}

/// Emits a conjunction in stages. Each stage runs only if those before it have passed.
class TestEmitter {
 public:
  TestEmitter(const RuntimeTest& test, FormEmitter& forms, Instruction* position)
      : test_(test), forms_(forms), module_(position->block()->function()->module()), position_(position) {}

  Instruction* run() && {
    bool sparesShortLoop = false;
    for (const RuntimeTest::Check& check : test_.checks) {
      const Range* range = std::get_if<Range>(&check.what);
      // A short loop cannot pay for the costly checks, so it turns back before them.
      const bool isCostly = range && range->comparison.outcomes != 0 && std::exchange(sparesShortLoop, false);
      if (passed_ && (isCostly || !check.inputs.isSpeculatable())) openStage();
      forms_.rematerialize(position_, check.inputs);
      std::visit([&](const auto& what) { emit(what); }, check.what);
      const auto* trips = std::get_if<RuntimeTest::Trips>(&check.what);
      sparesShortLoop |= trips && trips->least > 1;
    }
    if (!passed_) passed_ = boolConstant(module_, true);
    for (; !stages_.empty(); stages_.pop_back()) {
      const auto [header, after] = stages_.back();
      passed_ =
          addPhi(after->block(), passed_->type(), {passed_, position_->block(), boolConstant(module_, false), header});
      position_ = after;
    }
    return passed_;
  }

 private:
  Instruction* number(std::int64_t value) const { return u32Constant(module_, static_cast<std::uint32_t>(value)); }

  void openStage() {
    stages_.emplace_back(position_->block(), position_);
    position_ = insertIf(position_, std::exchange(passed_, nullptr));
  }

  void require(Op op, Instruction* left, Instruction* right) {
    Builder builder(position_);
    Instruction* holds = builder.compare(op, left, right);
    passed_ = passed_ ? builder.binary(Op::LogicalAnd, passed_, holds) : holds;
  }

  void emit(const RuntimeTest::Equality& check) {
    Instruction* value = forms_.valueOf(check.value.value);
    if (value->type()->isVector()) value = Builder(position_).extract(value, check.value.lane);
    require(value->type()->isBool() ? Op::LogicalEqual : Op::IEqual, value,
            scalarConstant(module_, value->type(), check.bits));
  }

  void emit(const RuntimeTest::Trips& check) {
    if (check.count.constant()) return;
    require(Op::UGreaterThanEqual, test_.emitTripCount(forms_, position_, check.count.loop), number(check.least));
  }

  void emit(const Range& range) {
    Builder builder(position_);
    Instruction* base = forms_.emit(builder, range.base);
    Sum least(builder);
    Sum greatest(builder);
    least.add(base);
    greatest.add(base);
    // With these limits all terms together span less than 2^32, so the ends are in order unless a value wraps.
    const auto runTimeTerms = std::ranges::count_if(range.terms, [](const Term& term) { return !term.constantSpan(); });
    const std::int64_t maxSpan = 2 * Range::kMaxConstantSpan / std::max<std::int64_t>(runTimeTerms, 1);
    for (const Term& term : range.terms) {
      (term.isNegative() ? least : greatest).add(spanOf(term, maxSpan), term.isNegative() ? -1 : 1);
    }
    least.add(nullptr, range.low);
    greatest.add(nullptr, range.high);

    const bool isSigned = range.comparison.domain == Comparison::Domain::Signed;
    Instruction* first = withSignedness(builder, least.total(), isSigned);
    Instruction* last = withSignedness(builder, greatest.total(), isSigned);
    if (mayWrap(range)) require(isSigned ? Op::SLessThanEqual : Op::ULessThanEqual, first, last);
    if (range.comparison.outcomes == 0) return;
    require(*range.comparison.op(), (range.comparison.outcomes & Comparison::kLess) != 0 ? last : first,
            withSignedness(builder, forms_.emit(builder, range.limit), isSigned));
  }

  /// Returns the distance that a term covers, and requires that it is at most about `maxSpan`.
  Instruction* spanOf(const Term& term, std::int64_t maxSpan) {
    if (const std::optional<std::int64_t> span = term.constantSpan()) return number(*span);
    Builder builder(position_);
    Instruction* stride = forms_.emit(builder, term.coefficient * (term.isNegative() ? -1 : 1));
    Sum maximum(builder);
    if (term.loop) maximum.add(test_.emitTripCount(forms_, position_, term.loop));
    maximum.add(nullptr, term.maximum);
    if (!term.loop) {
      require(Op::ULessThanEqual, stride, number(maxSpan / term.maximum));
    } else if (const std::optional<std::int64_t> constant = term.coefficient.asConstant()) {
      require(Op::ULessThanEqual, maximum.total(), number(maxSpan / std::abs(*constant)));
    } else {
      // A float product cannot wrap, and its error is far below the room that the limit leaves.
      const auto asFloat = [&](Instruction* value) {
        return builder.emit(Op::ConvertUToF, floatType(module_, 32), {value});
      };
      Instruction* product = builder.binary(Op::FMul, asFloat(stride), asFloat(maximum.total()));
      const auto limit = std::bit_cast<std::uint32_t>(static_cast<float>(maxSpan));
      require(Op::FOrdLessThan, product, scalarConstant(module_, product->type(), limit));
    }
    return builder.binary(Op::IMul, stride, maximum.total());
  }

  const RuntimeTest& test_;
  FormEmitter& forms_;
  Module& module_;
  Instruction* position_;
  /// The outcome of the current stage so far. Null is true.
  Instruction* passed_ = nullptr;
  /// For each open stage, the header that may skip it and the position after it.
  std::vector<std::pair<Block*, Instruction*>> stages_;
};

}  // namespace

std::optional<std::int64_t> Term::constantSpan() const {
  const std::optional<std::int64_t> stride = coefficient.asConstant();
  return stride && !loop ? std::optional(std::abs(*stride) * maximum) : std::nullopt;
}

bool RuntimeTest::isTrivial() const {
  return std::ranges::all_of(checks, [](const Check& check) {
    const auto* trips = std::get_if<Trips>(&check.what);
    return trips && trips->count.constant();
  });
}

const RuntimeTest::Check* RuntimeTest::findTrips(const Block* loop) const {
  for (const Check& check : checks) {
    const auto* trips = std::get_if<Trips>(&check.what);
    if (trips && trips->count.loop == loop) return &check;
  }
  return nullptr;
}

Instruction* RuntimeTest::emit(FormEmitter& forms, Instruction* position) const {
  return TestEmitter(*this, forms, position).run();
}

Instruction* RuntimeTest::emitTripCount(FormEmitter& forms, Instruction* position, const Block* loop) const {
  forms.rematerialize(position, findTrips(loop)->inputs);
  Builder builder(position);
  const TripCount& count = countOf(loop);
  Instruction* distance = forms.emit(builder, count.distance);
  return count.stride == 1 ? distance : builder.binary(Op::UDiv, distance, u32Constant(builder.module(), count.stride));
}

void passGuard(const Guard& guard, Instruction* branch) {
  branch->setOperand(0, boolConstant(branch->block()->function()->module(), guard.holds));
}

}  // namespace spvopt
