#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "ir/instruction.hpp"

namespace spvopt {

/// A hash table of instructions by what they compute. It holds one instruction for each operation.
class OperationTable {
 public:
  /// A search tries a few slots from `home` on, and then scatters by `hash`. Equal operations have equal keys.
  struct Key {
    Key() = default;
    Key(std::uint64_t fullHash) : Key(fullHash, static_cast<std::uint32_t>(fullHash >> 32)) {}
    /// A large table stays in the cache if the keys that follow each other have homes that do.
    Key(std::uint64_t fullHash, std::uint32_t homeSlot) : hash(static_cast<std::uint32_t>(fullHash)), home(homeSlot) {}

    std::uint32_t hash = 0;
    std::uint32_t home = 0;
  };

  /// It grows past `expected` if need be.
  explicit OperationTable(std::size_t expected = 16) : firstSize_(std::bit_ceil(2 * expected + 1)) {}

  /// The place of the instruction for which `matches` holds. It is null if there is none, and the caller may then fill
  /// it. Erased instructions match nothing. The reference lasts until the next call.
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
