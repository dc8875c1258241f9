#pragma once

#include "analysis/affine.hpp"
#include "analysis/pointer_path.hpp"
#include "passes/storage/global_uses.hpp"

namespace spvopt {

/// Tells whether the invocations that run one function keep to their own elements of a Workgroup variable.
class OwnElements {
 public:
  explicit OwnElements(const Function& function) : size_(workgroupSizeOf(function)), indices_(function, size_) {}

  /// The number of leading indices that are the same at each access, and differ between any two invocations.
  /// Nothing if there is no such number.
  std::optional<std::size_t> depthOf(std::span<const GlobalUses::Use> uses);
  /// Whether no two invocations of a workgroup have the same indices in `path`.
  bool isOwn(const PointerPath& path);

 private:
  using Axes = std::uint32_t;
  static constexpr Axes kAllAxes = 7;

  Axes axesOfLengthOne() const;
  std::optional<IndexForm> invocationForm(Instruction* index);
  Axes axesToldBy(const IndexForm& form) const;

  std::optional<WorkgroupSize> size_;
  AffineIndices indices_;
};

}  // namespace spvopt
