#pragma once

#include <unordered_map>

#include "analysis/index_form.hpp"
#include "analysis/loops.hpp"
#include "analysis/workgroup_size.hpp"

namespace spvopt {

/// Writes the 32-bit integers of one function as forms over invocation ids, loop iterations and other values. Forms are
/// found when asked for, each in bounded time, and describe the function as it was then.
///
/// A form is exact where its value is computed. A symbol of a loop that does not hold that place stands for what it was
/// when the loop was left.
class AffineIndices {
 public:
  /// Without a `size`, the global invocation id and the local invocation index are plain values.
  AffineIndices(const Function& function, std::optional<WorkgroupSize> size);

  /// Nothing unless `value` is a 32-bit integer, or a constant that fits one.
  std::optional<IndexForm> formOf(Instruction* value);
  /// Whether two computed integers of any one width are a nonzero constant apart. Asking again is cheap.
  bool differByConstant(Instruction* a, Instruction* b);

  /// The greatest value that `symbol` can have, if that is known and below 2^31. It follows from the workgroup size, a
  /// constant exit test, or an operation such as `x & 15`, `x % 3`, `min(x, 7)` or `localId / 16`.
  std::optional<std::uint32_t> maximum(Symbol symbol) { return maximum(symbol, 0); }
  /// The same for code in `block`. Behind a loop's exit test, its iteration is one less than at the test.
  /// Where that leaves no iteration at all, the answer is 0.
  std::optional<std::uint32_t> maximumAt(Symbol symbol, const Block* block);

  const Loop& loop(Block* header);

 private:
  IndexForm laneForm(Instruction* value, std::uint32_t lane, int depth);
  std::optional<IndexForm> arithmeticForm(Instruction* value, std::uint32_t lane, int depth);
  std::optional<IndexForm> movedForm(Instruction* value, std::uint32_t lane, int depth);
  std::optional<IndexForm> counterForm(Instruction* phi, int depth);
  std::optional<IndexForm> builtInForm(Instruction* pointer, std::uint32_t lane) const;
  IndexForm localId(std::uint32_t axis) const;

  std::optional<std::uint32_t> maximum(Symbol symbol, int depth);
  std::optional<std::uint32_t> maximum(const IndexForm& form, int depth);
  std::optional<std::uint32_t> operationMaximum(Instruction* value, std::uint32_t lane, int depth);

  std::shared_ptr<const ControlFlow> flow_;
  std::optional<WorkgroupSize> size_;
  std::unordered_map<std::uint64_t, IndexForm> forms_;
  std::unordered_map<std::uint64_t, std::optional<std::uint32_t>> maxima_;
  std::unordered_map<const Block*, Loop> loops_;
};

}  // namespace spvopt
