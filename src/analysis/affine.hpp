#pragma once

#include <list>
#include <unordered_map>

#include "analysis/index_form.hpp"
#include "analysis/loops.hpp"
#include "analysis/workgroup_size.hpp"

namespace spvopt {

/// A simple scalar evolution. It writes the 32-bit integers of one function as forms over invocation ids, loop
/// iterations and other values. Forms are found when asked for, each in bounded time, and describe the function as it
/// was then.
///
/// A form is exact where its value is computed. A symbol of a loop that does not hold that place stands for what it was
/// when the loop was left. The step of a counter may be a load that the trip only makes after that place.
class AffineIndices {
 public:
  /// Without a `size`, the global invocation id is a plain value, and the local invocation index is a symbol.
  AffineIndices(const Function& function, std::optional<WorkgroupSize> size);

  /// Returns nullopt unless `value` is a 32-bit integer or a vector of them.
  std::optional<IndexForm> formOf(Instruction* value, std::uint32_t lane);
  /// The same for a scalar index, which may also be a constant of another width that fits.
  std::optional<IndexForm> formOf(Instruction* value);
  /// Whether two computed integers of any one width are a nonzero constant apart. Asking again is cheap.
  bool differByConstant(Instruction* a, Instruction* b);

  const Loop& loop(Block* header);
  const std::optional<WorkgroupSize>& size() const { return size_; }

 private:
  const IndexForm& laneForm(Instruction* value, std::uint32_t lane, int depth);
  std::optional<IndexForm> arithmeticForm(Instruction* value, std::uint32_t lane, int depth);
  std::optional<IndexForm> movedForm(Instruction* value, std::uint32_t lane, int depth);
  std::optional<IndexForm> counterForm(Instruction* phi, int depth);
  std::optional<IndexForm> builtInForm(Instruction* pointer, std::uint32_t lane) const;
  IndexForm localId(std::uint32_t axis) const;

  std::shared_ptr<const ControlFlow> flow_;
  std::optional<WorkgroupSize> size_;
  std::unordered_map<std::uint64_t, IndexForm> forms_;
  /// The plain symbols of values at which a search ran too deep. A search that starts nearer may find more.
  std::list<IndexForm> cutOff_;
  std::unordered_map<const Block*, Loop> loops_;
};

}  // namespace spvopt
