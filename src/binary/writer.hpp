#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// The module in the host's byte order. Values keep their ids from the input, unless the header asks for compact ids or
/// the new ones would pass the universal limit. The result depends on nothing but the module.
std::vector<std::uint32_t> writeModule(const Module& module);

}  // namespace spvopt
