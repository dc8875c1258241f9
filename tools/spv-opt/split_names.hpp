// The names of the files that --split-entry-points writes: STEM.LABEL.spv, where STEM comes from the input's name.
// A label holds no dot, so two inputs with different stems never share an output. Windows reserves names such as CON by
// what stands before their first dot, which is the stem.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "driver/optimizer.hpp"

namespace spvopt {

/// Returns a label for each part: a short run of ASCII letters, digits, "_" and "-". They differ even where case does
/// not count, and depend only on the entry points of the input, not on which of them are kept.
std::vector<std::string> labelsOf(const SplitOutcome& split);

/// Takes the path that the whole module would have, such as "out/a.spv". Returns "out/a.LABEL.spv".
std::string splitPath(const std::string& wholePath, const std::string& label, std::string_view extension);

/// Returns the `splitPath` with an empty label that `path` would be an instance of, or "" if it has no such form.
std::string withoutLabel(const std::string& path, std::string_view extension);

}  // namespace spvopt
