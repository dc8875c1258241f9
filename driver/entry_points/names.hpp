// How flags name entry points: NAME stands for all of that name, and NAME@STAGE for one. Failures throw Error.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/entry_points.hpp"

namespace spvopt {

/// Returns the positions of the entry points that `names` stand for, in order; or of all, if there are no names.
/// `owner` is what an error calls their module.
std::vector<size_t> findEntryPoints(std::span<const EntryPointId> all, std::span<const std::string> names,
                                    std::string_view owner);

/// Returns `all` under their new names. Each of `renames` is OLD:NEW, and they apply at once, so two names can swap.
std::vector<EntryPointId> renameEntryPoints(std::span<const EntryPointId> all, std::span<const std::string> renames);

}  // namespace spvopt
