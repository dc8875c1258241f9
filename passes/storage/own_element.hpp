#pragma once

#include "analysis/affine.hpp"
#include "passes/storage/global_uses.hpp"

namespace spvopt {

/// Tells whether the invocations that run one function keep to their own elements of a Workgroup variable.
class OwnElements {
 public:
  explicit OwnElements(const Function& function) : size_(workgroupSizeOf(function)), indices_(function, size_) {}

  /// The number of leading indices that are the same at each access, and differ between any two invocations.
  /// Nothing if there is no such number.
  std::optional<std::size_t> depthOf(std::span<const GlobalUses::Use> uses);

 private:
  using Axes = std::uint32_t;
  static constexpr Axes kAllAxes = 7;

  std::optional<IndexForm> invocationForm(Instruction* index);
  Axes axesToldBy(const IndexForm& form) const;

  std::optional<WorkgroupSize> size_;
  AffineIndices indices_;
};

}  // namespace spvopt
