#include "spv-run/instrument/gauges.hpp"

namespace spvrun {

void Gauges::raise(Builder& builder, Binding binding, Instruction* value) {
  Instruction*& variable = variables_[binding];
  if (variable == nullptr) variable = addCounter(shader_);
  Instruction* before = builder.load(variable);
  builder.store(variable, builder.select(builder.compare(Op::ULessThan, before, value), value, before));
}

}  // namespace spvrun
