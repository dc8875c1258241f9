#include "edit/ssa_values.hpp"

#include "edit/builder.hpp"
#include "ir/constants.hpp"

namespace spvopt {

using Definition = ReachingDefinitions::Definition;

void inheritValueDecorations(Module& module, Instruction* value, const Instruction& model) {
  for (const Decoration decoration : {Decoration::RelaxedPrecision, Decoration::NonUniform}) {
    if (model.hasDecoration(decoration)) module.decorateOnce(value, decoration);
  }
}

SsaValues::SsaValues(Module& module, const ReachingDefinitions& definitions, std::span<const SlotValue> slots)
    : module_(module),
      definitions_(definitions),
      slots_(slots),
      written_(definitions.eventCount()),
      phis_(definitions.phis().size()) {}

Instruction* SsaValues::valueOf(Definition definition, Slot slot) {
  if (definition.kind == Definition::Write) return written_[definition.index]->resolved();
  const SlotValue& info = slots_[static_cast<std::size_t>(slot)];
  if (definition.kind == Definition::Initial) return info.initial ? info.initial : undefValue(module_, info.type);
  if (info.onlyValue) return info.onlyValue->resolved();
  Instruction*& phi = phis_[definition.index];
  if (!phi) {
    phi = addPhi(definitions_.phis()[definition.index].block, info.type);
    if (info.decoratedLike) inheritValueDecorations(module_, phi, *info.decoratedLike);
    unfinished_.push_back(std::uint32_t{definition.index});
  }
  return phi;
}

void SsaValues::finish() {
  std::vector<Operand> incoming;
  while (!unfinished_.empty()) {
    const std::uint32_t index = unfinished_.back();
    unfinished_.pop_back();
    const ReachingDefinitions::PhiSite& site = definitions_.phis()[index];
    const Blocks predecessors = definitions_.flow().predecessors(site.block);
    incoming.clear();
    for (std::size_t i = 0; i < predecessors.size(); ++i) {
      incoming.emplace_back(valueOf(definitions_.inputs(site)[i], site.slot));
      incoming.emplace_back(predecessors[i]);
    }
    module_.rewrite(phis_[index], Op::Phi, incoming);
  }
}

}  // namespace spvopt
