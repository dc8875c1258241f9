#pragma once

#include "analysis/target.hpp"
#include "passes/copy_to_workgroup/plan.hpp"

namespace spvopt::tiling {

/// Returns the size of `type` under std430, which is the most Workgroup memory that Vulkan lets a driver use for it.
/// Returns nullopt if specialization can change the size.
std::optional<std::uint64_t> workgroupBytesOf(const Module& module, Type* type);

/// Returns the Workgroup memory that an entry point and its callees use. Returns nullopt if the size is unknown or the
/// memory has an explicit layout: such blocks overlay each other, and allow no other variable beside them. With
/// `keepsInterface`, the variables that the entry point lists count even if no code uses them.
std::optional<std::uint64_t> workgroupBytesInUse(Function& entryPoint, bool keepsInterface);

/// The most tiles of one scope. It bounds the time that a scope takes to plan.
constexpr std::size_t kMaxTiles = 15;

/// Tracks the Workgroup memory that the planned scopes take. Scopes never overlap in time, so they can share arrays.
class Budget {
 public:
  /// The kernel's own variables take `own` bytes of the `capacity`.
  explicit Budget(const Module& module, std::uint64_t capacity = 0, std::uint64_t own = 0)
      : module_(&module), available_(std::max(capacity, own) - own), own_(own) {}

  /// Assigns an array to each tile of the plan. It reuses and lengthens those of earlier scopes before it adds one.
  void add(ScopePlan& plan);
  /// Returns what used() would be after add(plan).
  std::uint64_t usedWith(ScopePlan& plan) const;

  std::uint64_t used() const { return used_; }
  std::uint64_t available() const { return available_; }
  /// Whether enough workgroups can run at once if the tiles take `bytes`.
  bool keepsOccupancy(std::uint64_t bytes, const WorkgroupSize& size) const {
    return own_ + bytes <= target::kWorkgroupBytesPerInvocation * size.invocations();
  }
  std::size_t arrayCount() const { return arrays_.size(); }
  std::uint32_t lengthOf(std::size_t array) const { return arrays_[array].length; }

 private:
  struct Array {
    Type* element;
    std::uint32_t length;
  };

  const Module* module_;
  std::uint64_t available_;
  std::uint64_t own_;
  std::uint64_t used_ = 0;
  std::vector<Array> arrays_;
};

}  // namespace spvopt::tiling
