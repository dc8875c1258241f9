#include "passes/hlsl/select_tree.hpp"

#include <algorithm>
#include <numeric>

#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt::hlsl {
namespace {

Instruction* selectInRange(Builder& builder, Instruction* index, std::span<const std::uint64_t> keys, std::size_t first,
                           std::size_t end, const EmitChoice& emit) {
  if (end - first == 1) return emit(first);
  const std::size_t middle = std::midpoint(first, end);
  Instruction* below = selectInRange(builder, index, keys, first, middle, emit);
  Instruction* above = selectInRange(builder, index, keys, middle, end, emit);
  Instruction* bound = scalarConstant(builder.module(), index->type(), keys[middle]);
  return builder.select(builder.compare(Op::ULessThan, index, bound), below, above);
}

}  // namespace

Instruction* selectByKey(Builder& builder, Instruction* index, std::span<const std::uint64_t> keys,
                         const EmitChoice& emit) {
  return selectInRange(builder, index, keys, 0, keys.size(), emit);
}

Instruction* selectByIndex(Builder& builder, Instruction* index, std::uint32_t count, const EmitChoice& emit) {
  if (count == 0) index->fail("indexes a composite without members");
  if (const std::optional<std::uint64_t> known = constantBits(index))
    return emit(std::min<std::uint64_t>(*known, count - 1));
  std::vector<std::uint64_t> keys(count);
  std::iota(keys.begin(), keys.end(), 0);
  return selectByKey(builder, index, keys, emit);
}

Instruction* toU32(Builder& builder, Instruction* index) {
  Type* u32 = u32Type(builder.module());
  if (index->type() == u32) return index;
  return builder.emit(index->type()->width() == u32->width() ? Op::Bitcast : Op::UConvert, u32, {index});
}

}  // namespace spvopt::hlsl
