#pragma once

#include "passes/copy_to_workgroup/plan.hpp"

namespace spvopt::tiling {

/// Of a value in Workgroup memory, by the std430 rules, which Vulkan gives as the most that a driver may take.
/// Nothing if specialization can change it.
std::optional<std::uint64_t> workgroupBytesOf(const Module& module, Type* type);

/// The Workgroup memory that an entry point and its callees use. Nothing if that is not a known number, or if it is
/// laid out explicitly: such blocks overlay each other, and allow no other variable beside them. With
/// `keepsInterface`, the variables that it lists count even if no code uses them.
std::optional<std::uint64_t> workgroupBytesInUse(Function& entryPoint, bool keepsInterface);

/// The most tiles of one scope. It bounds the time that a scope takes to plan, and the memory that a vote needs.
constexpr std::size_t kMostTiles = 15;

/// The workgroup memory that the planned scopes take. They follow each other, so they can share arrays.
class Budget {
 public:
  Budget(const Module& module, std::uint64_t available) : module_(&module), available_(available) {}

  /// Finds an array for each tile of the plan: one of an earlier scope, made longer if need be, or else a new one.
  void add(ScopePlan& plan);
  /// What used() would be after add().
  std::uint64_t usedWith(ScopePlan& plan) const;

  std::uint64_t used() const { return used_; }
  std::uint64_t available() const { return available_; }
  std::size_t arrayCount() const { return arrays_.size(); }
  std::uint32_t lengthOf(std::size_t array) const { return arrays_[array].length; }

 private:
  struct Array {
    Type* element;
    std::uint32_t length;
  };

  const Module* module_;
  std::uint64_t available_;
  std::uint64_t used_ = 0;
  std::vector<Array> arrays_;
  bool hasVotes_ = false;
};

}  // namespace spvopt::tiling
