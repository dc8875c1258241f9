#pragma once

#include "ir/instruction.hpp"

namespace spvopt {

/// A hash table of instructions by what they compute. It holds one instruction for each operation.
class OperationTable {
 public:
  /// The place of the instruction for which `matches` holds. It is null if there is none, and the caller may then fill
  /// it. Erased instructions match nothing. The reference lasts until the next call.
  template <class Predicate>
  Instruction*& find(std::uint64_t hash, Predicate matches) {
    if (2 * used_ >= slots_.size()) resize(slots_.empty() ? 256 : 2 * slots_.size());
    const auto shortHash = static_cast<std::uint32_t>(hash);
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t i = shortHash;; ++i) {
      Slot& slot = slots_[i & mask];
      if (!slot.instruction) {
        slot.hash = shortHash;
        ++used_;
        return slot.instruction;
      }
      if (slot.hash == shortHash && !slot.instruction->isErased() && matches(*slot.instruction))
        return slot.instruction;
    }
  }

 private:
  struct Slot {
    Instruction* instruction = nullptr;
    std::uint32_t hash = 0;
  };

  void resize(std::size_t size) {
    std::vector<Slot> old(size);
    old.swap(slots_);
    used_ = 0;
    for (const Slot& slot : old) {
      if (!slot.instruction) continue;
      std::size_t i = slot.hash;
      while (slots_[i & (slots_.size() - 1)].instruction) ++i;
      slots_[i & (slots_.size() - 1)] = slot;
      ++used_;
    }
  }

  std::vector<Slot> slots_;
  std::size_t used_ = 0;
};

}  // namespace spvopt
