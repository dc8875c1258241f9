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

  /// These return the OpEntryPoint instructions and the execution modes that refer to this function.
  std::span<Instruction* const> entryPoints() const { return entryPoints_; }
  std::span<Instruction* const> executionModes() const { return executionModes_; }
  /// Whether this function is an entry point, and only for stages among `stages`.
  bool isEntryPointOnlyFor(std::initializer_list<ExecutionModel> stages) const;

  /// An imported function is only declared, and has no body.
  bool hasBody() const { return blocks_.first() != nullptr; }
  bool hasOneBlock() const { return hasBody() && blocks_.first() == blocks_.last(); }
  Block* entry() const { return static_cast<Block*>(blocks_.first()); }
  /// The blocks are in output order. Passes need not keep that order valid, because finishPass() sorts them.
  ListRange<Block> blocks() const { return ListRange<Block>(blocks_.first()); }
  /// Every block's number() is less than this.
  std::uint32_t blockNumberBound() const { return blockNumberBound_; }

  /// Counts the instructions in the function's blocks, debug instructions included.
  std::uint32_t instructionCount() const { return instructionCount_; }

  /// Appends a new, empty block.
  Block* addBlock(std::uint32_t inputId = 0);
  void moveBlockToEnd(Block* block);
  /// Appends all blocks of `other`, which is left without a body. They get new numbers.
  void takeBlocksOf(Function& other);
  /// Erases the block and its instructions. If there is a `replacement`, all references to the block go to it.
  void eraseBlock(Block* block, Block* replacement = nullptr);
  /// Erases the function with its parameters and blocks.
  void eraseWithBody();

  /// The IR's own edits advance this version whenever a block, an edge or a merge declaration changes.
  std::uint64_t cfgVersion() const { return cfgVersion_; }
  void noteCfgChange() { ++cfgVersion_; }
  /// Whether the CFG is unchanged since the blocks were last known to stand in a valid order.
  bool isLaidOut() const { return laidOutVersion_ == cfgVersion_; }
  void markLaidOut() { laidOutVersion_ = cfgVersion_; }
  /// Whether the CFG is as tidyControlFlow() last left it.
  bool isTidy() const { return tidyVersion_ == cfgVersion_; }
  void markTidy() { tidyVersion_ = cfgVersion_; }
  /// controlFlowOf() keeps its last result here.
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
