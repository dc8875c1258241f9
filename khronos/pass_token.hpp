// A PassToken is either ours and names a flag, or the real library's and holds one of its passes. The second kind comes
// from the functions that we pass on, from those of a newer SPIRV-Tools, and from passes that the caller wrote.
#pragma once

#include <spirv-tools/optimizer.hpp>

#include "khronos/pass_request.hpp"

namespace spvopt::khronos {

using PassToken = spvtools::Optimizer::PassToken;

PassToken makeToken(PassRequest request);

/// Returns null for a token of the real library, and for one that was moved from.
const PassRequest* requestOf(const PassToken& token);

}  // namespace spvopt::khronos
