#include "passes/copy_to_workgroup/addresses.hpp"

#include <algorithm>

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

void Addresses::addCounters(const ControlFlow& flow, const TileContents& contents) {
  std::vector<Symbol> symbols = contents.fixedSymbols();
  for (const TileContents::Member& member : contents.members) {
    for (const AccessRegion::Step& step : member.steps) symbols.push_back(step.symbol);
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

Instruction* Addresses::slotOf(const Tile& tile, const TileContents::Member& member) {
  Builder builder(member.access->instruction);
  Sum slot(builder);
  for (const AccessRegion::Step& step : member.steps) {
    Instruction* value = valueOf(builder, step.symbol, step.symbol.value ? step.symbol.value->resolved() : nullptr);
    // A device may forgive a stray index into a buffer, but not one into workgroup memory.
    if (std::ranges::count(member.unboundedDimensions, step.dimension) > 0) {
      Instruction* last = u32Constant(builder.module(), step.maximum);
      value = builder.select(builder.compare(Op::ULessThan, value, last), value, last);
    }
    slot.add(value, step.factor * tile.pitches[step.dimension]);
  }
  std::int64_t start = 0;
  for (std::size_t i = 0; i < tile.pitches.size(); ++i) {
    start += (member.start[i] - tile.contents.region.dimensions[i].low) * tile.pitches[i];
  }
  slot.add(nullptr, start);
  return slot.total();
}

std::vector<Instruction*> Addresses::copyInputs(Instruction* position, const Tile& tile, Instruction* firstTrip) {
  const TileContents& contents = tile.contents;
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

  std::vector<Instruction*> inputs{code_.localIndex(), cloner[contents.model().root]};
  for (std::size_t level = 0; level < contents.region.origins.size(); ++level) {
    inputs.push_back(emit(contents.region.indexAt(level).base));
    if (!tile.slides || contents.advances[level].isZero()) continue;
    Instruction* distance = builder.binary(Op::IMul, firstTrip, emit(contents.advances[level]));
    inputs.back() = builder.binary(Op::IAdd, inputs.back(), distance);
  }
  for (const AccessRegion::Dimension& dimension : contents.region.dimensions) inputs.push_back(emit(dimension.stride));
  return inputs;
}

}  // namespace spvopt::tiling
