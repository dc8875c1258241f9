#pragma once

#include "spv-run/instrument/edits.hpp"

namespace spvrun {

/// Builds the function with which each invocation, as it ends, merges its Private counters into a buffer of words.
class Report {
 public:
  Report(const Shader& shader, Binding buffer);

  Builder& builder() { return builder_; }
  /// Emits an atomic operation such as OpAtomicIAdd on a word of the buffer, and returns the word's old value.
  Instruction* update(Op atomic, uint32_t word, Instruction* value);
  /// Stores `value` if the word is still zero, and returns the word's old value.
  Instruction* claim(uint32_t word, Instruction* value);
  /// Adds a counter to a total of two words.
  void addToTotal(uint32_t word, Instruction* counter);
  /// Ends the function, and calls it wherever an invocation ends or loses its right to store.
  void finish();

 private:
  Instruction* pointerTo(uint32_t word);

  const Shader& shader_;
  Instruction* buffer_;
  Function* function_;
  Builder builder_;
  Instruction* scope_;
  Instruction* zero_;
};

// The host reads the buffer with these.
inline uint32_t reportedWord(const Bytes& buffer, size_t word) { return loadBits(&buffer.at(word * 4), kU32); }
inline uint64_t reportedTotal(const Bytes& buffer, size_t word) {
  return uint64_t{reportedWord(buffer, word + 1)} << 32 | reportedWord(buffer, word);
}

}  // namespace spvrun
