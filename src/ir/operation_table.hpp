#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "ir/instruction.hpp"

namespace spvopt {

/// An open-addressing hash table for value numbering and interning. It holds one instruction for each operation.
class OperationTable {
 public:
  /// A search probes a few slots linearly from `home`, and then steps by `hash`. Equal operations need equal keys.
  struct Key {
    Key() = default;
    Key(std::uint64_t fullHash) : Key(fullHash, static_cast<std::uint32_t>(fullHash >> 32)) {}
    /// A caller that gives consecutive keys nearby home slots keeps a large table in the cache.
    Key(std::uint64_t fullHash, std::uint32_t homeSlot) : hash(static_cast<std::uint32_t>(fullHash)), home(homeSlot) {}

    std::uint32_t hash = 0;
    std::uint32_t home = 0;
  };

  /// The table grows beyond `expected` entries if need be.
  explicit OperationTable(std::size_t expected = 16) : firstSize_(std::bit_ceil(2 * expected + 1)) {}

  /// Returns the slot of the instruction for which `matches` holds. If there is none, the slot is null and the caller
  /// may fill it. Erased instructions match nothing. The reference is valid until the next call.
  template <class Predicate>
  Instruction*& find(Key key, Predicate matches) {
    if (2 * used_ >= slots_.size()) grow();
    return probe(key, matches);
  }

 private:
  struct Slot {
    Instruction* instruction = nullptr;
    Key key;
  };

  template <class Predicate>
  Instruction*& probe(Key key, Predicate matches) {
    constexpr std::uint32_t kSlotsAtHome = 4;
    const std::size_t mask = slots_.size() - 1;
    for (std::uint32_t at = key.home, tried = 1;; at += tried++ < kSlotsAtHome ? 1 : key.hash | 1) {
      Slot& slot = slots_[at & mask];
      if (!slot.instruction) {
        slot.key = key;
        ++used_;
        return slot.instruction;
      }
      if (slot.key.hash == key.hash && !slot.instruction->isErased() && matches(*slot.instruction))
        return slot.instruction;
    }
  }

  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::max(firstSize_, 4 * slots_.size())));
    used_ = 0;
    for (const Slot& slot : old) {
      if (slot.instruction) probe(slot.key, [](const Instruction& /*other*/) { return false; }) = slot.instruction;
    }
  }

  std::size_t firstSize_;
  std::vector<Slot> slots_;
  std::size_t used_ = 0;
};

}  // namespace spvopt
