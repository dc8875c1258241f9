#pragma once

#include <vector>

#include "ir/instruction.hpp"

namespace spvopt {

/// The indices that lead to a part of an aggregate.
using Place = std::vector<std::uint32_t>;
/// In a Place: each element of an array.
constexpr std::uint32_t kEveryMember = 0xFFFFFFFF;

/// Whether the places together are all of `type`. It may say no where only a mix of kEveryMember and single members is.
bool coverAll(const Type* type, std::vector<Place> places);

}  // namespace spvopt
