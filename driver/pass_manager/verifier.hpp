#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Checks what a pass must leave true of the IR, where the validator cannot see it. Its cost is that of a few passes,
/// so it runs only under --verify-each and in builds with assertions.
class PassVerifier {
 public:
  /// Takes a fingerprint before a pass on `function` or, if that is null, on the whole module.
  PassVerifier(const Module& module, const Function* function);

  /// Throws std::logic_error if the pass reported no change but made one, or left a cache out of date.
  void checkReport(bool reportedChange) const;
  /// Throws MalformedModule if the pass broke the control flow. The blocks must be laid out again first.
  void checkControlFlow() const;

 private:
  std::vector<const Function*> functions() const;
  std::uint64_t fingerprint() const;

  const Module& module_;
  const Function* function_;
  std::uint64_t before_;
};

}  // namespace spvopt
