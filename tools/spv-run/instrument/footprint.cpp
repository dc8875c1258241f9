// Joins the bounds checks and the gauges into one probe. Each invocation reports to the buffer as it ends.

#include "binary/writer.hpp"
#include "spv-run/instrument/bounds.hpp"
#include "spv-run/instrument/gauges.hpp"
#include "spv-run/instrument/instrument.hpp"

namespace spvrun {
namespace {

bool endsInRuntimeArray(const Instruction* variable) {
  const Type* block = descriptorTypeOf(variable);
  return block->isStruct() && block->memberCount() > 0 && block->member(block->memberCount() - 1)->isRuntimeArray();
}

}  // namespace

FootprintProbe::FootprintProbe(Code module, const Target& target, Binding counters) {
  const Shader shader(module, target.entryPoint, target.specs);
  // The gauges go first, so that they see each index before a bounds check replaces it.
  const Gauges reads = gaugeBufferReads(shader);
  const Gauges indices = gaugeDescriptorIndices(shader);
  const Violations violations = checkBounds(shader, StoresPastEnd::AreDiscarded, sites_);

  for (const Instruction* variable : shader.variables()) {
    if (const auto binding = bindingOf(variable)) unmeasured_[*binding].hasLength |= endsInRuntimeArray(variable);
  }
  for (const Binding binding : reads.escaping()) unmeasured_[binding].hidesReads = true;
  for (const Binding binding : indices.escaping()) unmeasured_[binding].hidesIndices = true;

  Report report(shader, counters);
  reportViolations(report, violations);
  uint32_t word = kViolationWords;
  const auto reportAll = [&](const Gauges& gauges, std::vector<Binding>& order) {
    for (const auto& [binding, variable] : gauges.variables()) {
      report.update(Op::AtomicUMax, word++, report.builder().load(variable));
      order.push_back(binding);
    }
  };
  reportAll(reads, readBindings_);
  reportAll(indices, indexedBindings_);
  report.finish();
  code_ = writeModule(shader.module());
}

Footprint FootprintProbe::read(const Bytes& counters) const {
  Footprint footprint{unmeasured_, describeViolation(counters, sites_)};
  uint32_t word = kViolationWords;
  for (const Binding binding : readBindings_) footprint.uses[binding].readEnd = reportedWord(counters, word++);
  for (const Binding binding : indexedBindings_)
    footprint.uses[binding].divergence = static_cast<Divergence>(reportedWord(counters, word++));
  return footprint;
}

}  // namespace spvrun
