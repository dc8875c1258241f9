#pragma once

#include "ir/side_table.hpp"

namespace spvopt {

/// A snapshot of which functions name which: by a call, or as an operand of any other instruction.
class CallGraph {
 public:
  explicit CallGraph(const Module& module);

  /// The functions that can run, each after those that it names, recursion aside.
  std::span<Function* const> bottomUp() const { return bottomUp_; }
  /// An entry point, an exported function, or one that something other than a call names.
  bool isRoot(const Function* function) const { return nodes_.get(function).isRoot; }
  /// Whether a cycle of calls closes at it. Every cycle has such a function.
  bool isRecursive(const Function* function) const { return nodes_.get(function).isRecursive; }
  /// The calls to it from functions that can run.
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
