#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Returns the module's words in the host's byte order. Values keep their input ids, unless the header asks for compact
/// ids or new ids would exceed the universal limit. The result depends on nothing but the module.
std::vector<std::uint32_t> writeModule(const Module& module);

}  // namespace spvopt
