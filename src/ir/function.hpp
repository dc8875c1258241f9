#pragma once

#include <memory>

#include "ir/block.hpp"

namespace spvopt {

class ControlFlow;

/// An OpFunction with its parameters and blocks. Its type() is the return type.
class Function : public Instruction {
 public:
  Module& module() const { return *module_; }
  std::uint32_t control() const { return literal(0); }
  std::vector<Instruction*>& parameters() { return parameters_; }
  const std::vector<Instruction*>& parameters() const { return parameters_; }

  /// The OpEntryPoint instructions and the execution modes that name it.
  std::span<Instruction* const> entryPoints() const { return entryPoints_; }
  std::span<Instruction* const> executionModes() const { return executionModes_; }
  /// Whether it is an entry point, and for no stage but these.
  bool isEntryPointOnlyFor(std::initializer_list<ExecutionModel> stages) const;

  /// False for a declaration of an imported function.
  bool hasBody() const { return blocks_.first() != nullptr; }
  bool hasOneBlock() const { return hasBody() && blocks_.first() == blocks_.last(); }
  Block* entry() const { return static_cast<Block*>(blocks_.first()); }
  /// In the order in which they are written. Passes need not keep it valid: finishPass() sorts them.
  ListRange<Block> blocks() const { return ListRange<Block>(blocks_.first()); }
  /// More than the number() of any block.
  std::uint32_t blockNumberBound() const { return blockNumberBound_; }

  /// Those that stand in its blocks, debug instructions included.
  std::uint32_t instructionCount() const { return instructionCount_; }

  /// A new, empty block at the end.
  Block* addBlock(std::uint32_t inputId = 0);
  void moveBlockToEnd(Block* block);
  /// Erases the block and all that it holds. With a `replacement`, every mention of the block then means that one.
  void eraseBlock(Block* block, Block* replacement = nullptr);
  /// Erases the function with its parameters and blocks.
  void eraseWithBody();

  /// Changes whenever a block, an edge or a merge declaration does. The IR's own edits see to that.
  std::uint64_t cfgVersion() const { return cfgVersion_; }
  void noteCfgChange() { ++cfgVersion_; }
  /// Whether the CFG is as it was when its blocks were last known to stand in a valid order.
  bool isLaidOut() const { return laidOutVersion_ == cfgVersion_; }
  void markLaidOut() { laidOutVersion_ = cfgVersion_; }
  /// Whether the CFG is as tidyControlFlow() last left it.
  bool isTidy() const { return tidyVersion_ == cfgVersion_; }
  void markTidy() { tidyVersion_ = cfgVersion_; }
  /// Where controlFlowOf() keeps its last result.
  std::shared_ptr<const ControlFlow>& controlFlowCache() const { return controlFlow_; }

 private:
  friend class Block;
  friend class Instruction;
  friend class Module;
  Function() = default;

  Module* module_ = nullptr;
  std::vector<Instruction*> parameters_;
  std::vector<Instruction*> entryPoints_;
  std::vector<Instruction*> executionModes_;
  InstructionList blocks_;
  std::uint32_t blockNumberBound_ = 0;
  std::uint32_t instructionCount_ = 0;
  std::uint64_t cfgVersion_ = 0;
  std::uint64_t laidOutVersion_ = 0;
  std::uint64_t tidyVersion_ = 0;
  mutable std::shared_ptr<const ControlFlow> controlFlow_;
};

}  // namespace spvopt
