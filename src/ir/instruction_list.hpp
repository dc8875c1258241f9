#pragma once

#include "ir/instruction.hpp"

namespace spvopt {

/// The intrusive list behind the instructions of a block and the blocks of a function.
class InstructionList {
 public:
  Instruction* first() const { return first_; }
  Instruction* last() const { return last_; }

  /// A null `position` is the end.
  void insert(Instruction* item, Instruction* position) {
    item->next_ = position;
    item->previous_ = position ? position->previous_ : last_;
    (item->previous_ ? item->previous_->next_ : first_) = item;
    (position ? position->previous_ : last_) = item;
  }

  void remove(Instruction* item) {
    (item->previous_ ? item->previous_->next_ : first_) = item->next_;
    (item->next_ ? item->next_->previous_ : last_) = item->previous_;
  }

 private:
  Instruction* first_ = nullptr;
  Instruction* last_ = nullptr;
};

enum class Showing : std::uint8_t { All, AllButDebug, LeadingPhis };

/// Iterates over a list from `first` to its end. The loop body may erase any item, and may move the current one. Items
/// that it inserts next to the current one are not visited.
template <class Item, Showing Shown = Showing::All>
class ListRange {
 public:
  explicit ListRange(Instruction* first) { settle(first); }
  ListRange begin() const { return *this; }
  static std::nullptr_t end() { return nullptr; }
  Item* operator*() const { return static_cast<Item*>(at_); }
  void operator++() { settle(following_); }
  bool operator!=(std::nullptr_t) const { return at_ != nullptr; }

 private:
  void settle(Instruction* at) {
    constexpr unsigned kHidden = Instruction::kIsErased | (Shown == Showing::All ? 0 : Instruction::kIsDebug);
    while (at && at->has(kHidden)) at = at->next_;
    at_ = Shown == Showing::LeadingPhis && at && !at->is(Op::Phi) ? nullptr : at;
    following_ = at_ ? at_->next_ : nullptr;
  }

  Instruction* at_ = nullptr;
  Instruction* following_ = nullptr;
};

}  // namespace spvopt
