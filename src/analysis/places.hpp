#pragma once

#include <vector>

#include "ir/instruction.hpp"

namespace spvopt {

/// The indices that lead to a part of an aggregate.
using Place = std::vector<std::uint32_t>;
/// This index in a Place stands for every element of an array.
constexpr std::uint32_t kEveryMember = 0xFFFFFFFF;

/// Whether `places` together cover all of `type`. It may say no if that takes both kEveryMember and single members.
bool coverAll(const Type* type, std::vector<Place> places);

}  // namespace spvopt
