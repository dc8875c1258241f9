#pragma once

#include "analysis/affine.hpp"
#include "analysis/pointer_path.hpp"
#include "passes/storage/global_uses.hpp"

namespace spvopt {

/// Tells whether the invocations that run one function keep to their own elements of a Workgroup variable.
class OwnElements {
 public:
  explicit OwnElements(const Function& function) : indices_(function, workgroupSizeOf(function)) {}

  /// The number of leading indices that are the same at each access, and differ between any two invocations.
  /// Returns nullopt if there is no such number.
  std::optional<std::size_t> depthOf(std::span<const GlobalUses::Use> uses);
  /// Whether no two invocations of a workgroup have the same indices in `path`.
  bool isOwn(const PointerPath& path);

 private:
  /// A bit for each axis of the workgroup.
  using Axes = std::uint32_t;
  static constexpr Axes kAllAxes = 7;

  Axes axesOfLengthOne() const;
  std::optional<IndexForm> invocationForm(Instruction* index);
  Axes axesDeterminedBy(const IndexForm& form) const;

  AffineIndices indices_;
};

}  // namespace spvopt
