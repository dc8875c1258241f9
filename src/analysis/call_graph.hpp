#pragma once

#include "ir/side_table.hpp"

namespace spvopt {

/// A snapshot of the call graph. Any use of a function as an operand counts as an edge, not only a call.
class CallGraph {
 public:
  explicit CallGraph(const Module& module);

  /// Returns the reachable functions in post-order: each comes after its callees, except within a cycle.
  std::span<Function* const> bottomUp() const { return bottomUp_; }
  /// Whether `function` is an entry point, is exported, or is used by something other than a call.
  bool isRoot(const Function* function) const { return nodes_.get(function).isRoot; }
  /// Whether `function` is the target of a back edge. Every cycle of calls has one, but not all its members are.
  bool isRecursive(const Function* function) const { return nodes_.get(function).isRecursive; }
  /// Counts the calls to `function` from reachable functions.
  std::uint32_t callCount(const Function* function) const { return nodes_.get(function).callCount; }

 private:
  enum class State : std::uint8_t { Unseen, Open, Done };
  struct Node {
    State state = State::Unseen;
    bool isRoot = false;
    bool isRecursive = false;
    std::uint32_t callCount = 0;
  };
  void visitRoot(Function* root);

  InstructionMap<Node> nodes_;
  std::vector<Function*> bottomUp_;
};

/// Whether other modules can link to this function or variable.
bool isExported(const Instruction& global);

}  // namespace spvopt
