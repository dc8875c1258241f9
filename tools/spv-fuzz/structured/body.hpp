#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "spv-fuzz/random.hpp"

namespace spvopt::fuzz {

/// The text of an id, or of any other word of an instruction.
using Id = std::string;
/// A braced list is evaluated from left to right, so its words may each draw random numbers.
using Words = std::initializer_list<std::string>;

enum class Label : uint32_t { None };
enum class Kind : uint8_t { Number, Truth, Option, LocalPointer, BufferPointer };

/// Of a kind that is no pointer.
Id typeOf(Kind kind);

/// The assembly of one function's blocks. It tracks dominance, so that any value that may be used can be picked.
/// A block must begin after all its predecessors have ended, but for the source of a back edge.
class Body {
 public:
  static constexpr uint32_t kConstants = 12;
  static Id constant(uint32_t value) { return "%c" + std::to_string(value); }

  Body(Random& random, std::string prefix) : random_(random), prefix_(std::move(prefix)) {}

  Label newLabel();
  Id operator()(Label label) const { return prefix_ + "b" + std::to_string(static_cast<uint32_t>(label)); }
  void begin(Label label);
  /// Writes the terminator, which leads to `targets`.
  void end(Words terminator, const std::vector<Label>& targets = {});
  void branch(Label target) { end({"OpBranch", (*this)(target)}, {target}); }
  void branchIf(const Id& condition, Label ifTrue, Label ifFalse) {
    end({"OpBranchConditional", condition, (*this)(ifTrue), (*this)(ifFalse)}, {ifTrue, ifFalse});
  }

  /// None between a terminator and the next block.
  Label current() const { return current_; }
  bool isEntered(Label label) const { return !at(label).sources.empty(); }
  /// Holds nothing but phis so far.
  bool isBare() const { return at(current_).code.empty(); }

  Id newId() { return prefix_ + std::to_string(++ids_); }
  Id addVariable(const Id& pointerType, const Id& initializer = {});
  void write(Words words);
  /// Writes an instruction with a result.
  Id compute(Words words);
  /// Lets pick() find `value` wherever the current block dominates.
  Id offer(Kind kind, const Id& value);
  /// A constant if there is no value. Pointers have none, and give the empty string.
  Id pick(Kind kind) { return pickAt(kind, current_); }
  Id pickConstant(Kind kind);

  /// A phi of the current block. Unless they are given, it picks what the edges bring.
  Id addPhi(Kind kind, const Id& onEntry = {}, const Id& onBackEdge = {});
  /// Gives the phis of `header` their values from `latch`.
  void closeLoop(Label header, Label latch);

  std::string text() const;

 private:
  struct Value {
    Kind kind;
    Id id;
  };
  struct Phi {
    Kind kind;
    std::string text;
    Id onBackEdge;
  };
  struct Block {
    std::vector<Label> sources;
    Label dominator = Label::None;
    uint32_t depth = 0;  // In the dominator tree; 0 if it is unreachable.
    std::vector<Phi> phis;
    std::string code;
    std::vector<Value> values;
  };

  Block& at(Label label) { return blocks_[static_cast<uint32_t>(label)]; }
  const Block& at(Label label) const { return blocks_[static_cast<uint32_t>(label)]; }
  Label commonDominator(Label a, Label b) const;
  Id pickAt(Kind kind, Label label);
  std::string phiEntry(Kind kind, const Id& given, Label source);

  Random& random_;
  std::string prefix_;
  std::vector<Block> blocks_{1};
  std::vector<Label> order_;
  std::string variables_;
  Label current_ = Label::None;
  uint32_t ids_ = 0;
};

}  // namespace spvopt::fuzz
