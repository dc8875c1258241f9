#pragma once

#include <utility>

#include "ir/module.hpp"

namespace spvopt {

/// A set of instructions that numbers its members in the order of insertion. Making, using and dropping one takes time
/// in proportion to its members, not to the module: the table from instruction to number is borrowed.
class InstructionSet {
 public:
  static constexpr std::uint32_t kAbsent = 0xFFFFFFFF;

  explicit InstructionSet(const Module& module) : module_(module) {
    if (module.spareTables().empty()) return;
    table_ = std::move(module.spareTables().back());
    module.spareTables().pop_back();
  }
  InstructionSet(const InstructionSet&) = delete;
  InstructionSet& operator=(const InstructionSet&) = delete;
  ~InstructionSet() {
    clear();
    module_.spareTables().push_back(std::move(table_));
  }

  std::uint32_t numberOf(const Instruction* key) const {
    return key->index() < table_.size() ? table_[key->index()] - 1 : kAbsent;
  }
  bool contains(const Instruction* key) const { return numberOf(key) != kAbsent; }
  std::size_t size() const { return members_.size(); }

  /// Returns whether it is new.
  bool insert(const Instruction* key) {
    if (contains(key)) return false;
    if (key->index() >= table_.size()) table_.resize(module_.indexBound() + module_.indexBound() / 8);
    members_.push_back(key->index());
    table_[key->index()] = static_cast<std::uint32_t>(members_.size());
    return true;
  }

  void clear() {
    for (const std::uint32_t index : members_) table_[index] = 0;
    members_.clear();
  }

 private:
  const Module& module_;
  std::vector<std::uint32_t> table_;  // One more than the number, by Instruction::index().
  std::vector<std::uint32_t> members_;
};

/// A map from instructions with the costs of an InstructionSet. An insertion may move the values.
template <class Value>
class InstructionMap {
 public:
  explicit InstructionMap(const Module& module) : keys_(module) {}

  Value* find(const Instruction* key) {
    const std::uint32_t number = keys_.numberOf(key);
    return number == InstructionSet::kAbsent ? nullptr : &values_[number];
  }
  const Value* find(const Instruction* key) const { return const_cast<InstructionMap*>(this)->find(key); }
  bool contains(const Instruction* key) const { return keys_.contains(key); }
  Value get(const Instruction* key, Value fallback = {}) const {
    const Value* found = find(key);
    return found ? *found : fallback;
  }
  Value& operator[](const Instruction* key) {
    return keys_.insert(key) ? values_.emplace_back() : values_[keys_.numberOf(key)];
  }
  /// In the order of insertion.
  std::span<Value> values() { return values_; }
  std::size_t size() const { return values_.size(); }
  void clear() {
    keys_.clear();
    values_.clear();
  }

 private:
  InstructionSet keys_;
  std::vector<Value> values_;
};

/// A value for each block of one function, also for blocks that are added later.
template <class Value>
class BlockMap {
 public:
  explicit BlockMap(const Function& function, Value initial = {})
      : initial_{std::move(initial)}, cells_(function.blockNumberBound(), initial_) {}

  Value& operator[](const Block* block) {
    if (block->number() >= cells_.size()) cells_.resize(block->function()->blockNumberBound(), initial_);
    return cells_[block->number()].value;
  }
  const Value& operator[](const Block* block) const {
    return (block->number() < cells_.size() ? cells_[block->number()] : initial_).value;
  }

 private:
  struct Cell {  // Keeps std::vector<bool> away.
    Value value;
  };
  Cell initial_;
  std::vector<Cell> cells_;
};

}  // namespace spvopt
