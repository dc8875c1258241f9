#include "passes/copy_to_workgroup/addresses.hpp"

#include "edit/cloner.hpp"
#include "edit/strip_mine.hpp"
#include "ir/constants.hpp"

namespace spvopt::tiling {
namespace {

/// Adds up products without emitting the trivial ones.
class Sum {
 public:
  explicit Sum(Builder& builder) : builder_(builder) {}

  /// A null `value` is 1.
  void add(Instruction* value, std::int64_t factor) {
    const auto bits = static_cast<std::uint32_t>(factor);
    if (bits == 0) return;
    if (!value || bits != 1) value = times(value, u32Constant(builder_.module(), bits));
    sum_ = sum_ ? builder_.binary(Op::IAdd, sum_, value) : value;
  }
  Instruction* times(Instruction* left, Instruction* right) {
    return left ? builder_.binary(Op::IMul, left, right) : right;
  }
  Instruction* total() const { return sum_ ? sum_ : u32Constant(builder_.module(), 0); }

 private:
  Builder& builder_;
  Instruction* sum_ = nullptr;
};

}  // namespace

void Addresses::addCounters(const ControlFlow& flow, const Region& region) {
  std::vector<Symbol> symbols = region.fixedSymbols();
  for (const Region::Member& member : region.members) {
    for (const Region::Step& step : member.steps) symbols.push_back(step.variable);
  }
  for (const Symbol& symbol : symbols) {
    if (symbol.kind == Symbol::Iteration) addCounter(flow, symbol.value->asBlock());
  }
}

void Addresses::addCounter(const ControlFlow& flow, Block* header) {
  Instruction*& counter = iterations_[header];
  if (counter) return;
  const Loop loop = analyzeLoop(flow, header);
  for (const InductionVariable& variable : loop.inductionVariables) {
    if (variable.phi->type()->width() == 32 && constantBits(variable.start) == 0 && variable.constantStep() == 1) {
      counter = variable.phi;
    }
  }
  if (!counter) counter = addTripCounter(header, loop.entry, loop.latch);
}

Instruction* Addresses::valueOf(Builder& builder, const Symbol& symbol, Instruction* value) {
  switch (symbol.kind) {
  case Symbol::LocalId: return code_.localId(symbol.lane);
  case Symbol::WorkgroupId: return code_.workgroupId(symbol.lane);
  case Symbol::Iteration: return asUnsigned(builder, iterationOf(symbol.value));
  case Symbol::Value: break;
  }
  return asUnsigned(builder, value->type()->isVector() ? builder.extract(value, symbol.lane) : value);
}

Instruction* Addresses::slotOf(const Tile& tile, const Region::Member& member) {
  Builder builder(member.access->instruction);
  Sum slot(builder);
  for (const Region::Step& step : member.steps) {
    Instruction* value =
        valueOf(builder, step.variable, step.variable.value ? step.variable.value->resolved() : nullptr);
    // A device may forgive a stray index into a buffer, but not one into workgroup memory.
    if (step.needsClamp) {
      Instruction* last = u32Constant(builder.module(), step.maximum);
      value = builder.select(builder.compare(Op::ULessThan, value, last), value, last);
    }
    slot.add(value, step.factor * tile.pitches[step.dimension]);
  }
  std::int64_t start = 0;
  for (std::size_t i = 0; i < tile.pitches.size(); ++i) {
    start += (member.start[i] - tile.region.dimensions[i].low) * tile.pitches[i];
  }
  slot.add(nullptr, start);
  return slot.total();
}

std::vector<Instruction*> Addresses::copyInputs(Instruction* position, const Tile& tile, Instruction* firstTrip) {
  const Region& region = tile.region;
  Builder builder(position);
  Cloner cloner(*position->block()->function());
  const std::vector<Instruction*> copies = tile.rematerialization.emit(position);
  for (std::size_t i = 0; i < copies.size(); ++i) cloner.map(tile.fixedValues[i], copies[i]);
  const auto emit = [&](const IndexForm& form) {
    Sum sum(builder);
    for (const IndexForm::Term& term : form.terms()) {
      Instruction* product = nullptr;
      for (const Symbol& symbol : term.monomial.factors()) {
        product = sum.times(product, valueOf(builder, symbol, symbol.value ? cloner[symbol.value] : nullptr));
      }
      sum.add(product, term.coefficient);
    }
    return sum.total();
  };

  std::vector<Instruction*> inputs{code_.localIndex(), cloner[region.model().root]};
  for (std::size_t level = 0; level < region.levels.size(); ++level) {
    IndexForm corner = region.levels[level].origin;
    for (const Region::Dimension& dimension : region.dimensions) {
      if (dimension.level == level) corner = corner + dimension.stride * dimension.low;
    }
    inputs.push_back(emit(corner));
    if (!tile.slides || region.levels[level].advance.isZero()) continue;
    Instruction* distance = builder.binary(Op::IMul, firstTrip, emit(region.levels[level].advance));
    inputs.back() = builder.binary(Op::IAdd, inputs.back(), distance);
  }
  for (const Region::Dimension& dimension : region.dimensions) inputs.push_back(emit(dimension.stride));
  return inputs;
}

}  // namespace spvopt::tiling
