#pragma once

#include "analysis/memory_order.hpp"
#include "passes/storage/own_element.hpp"

namespace spvopt {

/// Tells who can see the intermediate values of a result that is built in its target.
///
/// Several invocations may store the same result to one place, and each may read it straight afterward. That works as
/// long as only finished results go there.
class TargetVisibility {
 public:
  TargetVisibility(const Function& function, const Aliasing& aliasing, const MemoryOrder& order)
      : function_(function), aliasing_(aliasing), order_(order) {}

  /// Whether no other invocation stores to `target`, and no store to it can be discarded. It can then serve as a local.
  bool isExclusive(const PointerPath& target);
  /// Whether the shader may read `target`. Each access that is looked at costs one of `budget`, and none left means
  /// yes.
  bool mayBeRead(const PointerPath& target, std::size_t& budget);

 private:
  const Function& function_;
  const Aliasing& aliasing_;
  const MemoryOrder& order_;
  std::optional<OwnElements> ownElements_;
};

}  // namespace spvopt
