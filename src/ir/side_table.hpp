#pragma once

#include <utility>

#include "ir/module.hpp"

namespace spvopt {

/// A sparse set of instructions that numbers its members in order of insertion. Its cost is linear in its members and
/// not in the module, because it borrows the table from instruction to number.
class InstructionSet {
 public:
  static constexpr std::uint32_t kAbsent = 0xFFFFFFFF;

  explicit InstructionSet(const Module& module) : module_(module) {}
  InstructionSet(const InstructionSet&) = delete;
  InstructionSet& operator=(const InstructionSet&) = delete;
  ~InstructionSet() {
    if (!table_.numbers.empty()) giveBack();
  }

  std::uint32_t numberOf(const Instruction* key) const {
    return key->index() < table_.numbers.size() ? table_.numbers[key->index()] - 1 : kAbsent;
  }
  bool contains(const Instruction* key) const { return numberOf(key) != kAbsent; }
  std::size_t size() const { return table_.members.size(); }

  /// Returns whether `key` is new.
  bool insert(const Instruction* key) {
    if (key->index() >= table_.numbers.size()) grow();
    std::uint32_t& number = table_.numbers[key->index()];
    if (number != 0) return false;
    table_.members.push_back(key->index());
    number = static_cast<std::uint32_t>(size());
    return true;
  }

  void clear();

 private:
  void grow();
  void giveBack() noexcept;

  const Module& module_;
  Module::SpareTable table_;
};

/// A map from instructions to values, with the costs of an InstructionSet. An insertion may move the values.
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
    if (!keys_.insert(key)) return values_[keys_.numberOf(key)];
    if (values_.capacity() == 0) reserve(kUsualSize);
    return values_.emplace_back();
  }
  void reserve(std::size_t count) { values_.reserve(count); }
  /// The values are in order of insertion.
  std::span<Value> values() { return values_; }
  std::size_t size() const { return values_.size(); }
  void clear() {
    keys_.clear();
    values_.clear();
  }

 private:
  static constexpr std::size_t kUsualSize = 64;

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
  struct Cell {  // This wrapper avoids std::vector<bool>.
    Value value;
  };
  Cell initial_;
  std::vector<Cell> cells_;
};

}  // namespace spvopt
