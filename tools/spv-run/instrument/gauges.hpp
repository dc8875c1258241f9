#pragma once

#include <map>
#include <set>

#include "spv-run/instrument/edits.hpp"

namespace spvrun {

/// A Private variable for each binding, in which an invocation keeps the largest value that it has measured there.
class Gauges {
 public:
  explicit Gauges(const Shader& shader) : shader_(shader) {}

  /// Emits code that raises the binding's gauge to `value`, if it is lower.
  void raise(Builder& builder, Binding binding, Instruction* value);
  /// Notes that a pointer or handle of the binding goes where it is not followed, so the gauge misses some accesses.
  void noteEscape(Binding binding) { escaping_.insert(binding); }

  const std::map<Binding, Instruction*>& variables() const { return variables_; }
  const std::set<Binding>& escaping() const { return escaping_; }

 private:
  const Shader& shader_;
  std::map<Binding, Instruction*> variables_;
  std::set<Binding> escaping_;
};

/// Measures the end, in bytes, of the furthest read of each storage and uniform buffer.
Gauges gaugeBufferReads(const Shader& shader);

/// Measures the worst Divergence among the accesses through each descriptor array.
Gauges gaugeDescriptorIndices(const Shader& shader);

}  // namespace spvrun
