// Faults that leave no trace in the results on lavapipe: the second module asks more of its bindings than the first.
#pragma once

#include "spv-run/instrument/instrument.hpp"

namespace spvrun {

/// Describes each binding that the candidate reads further, or indexes less uniformly, than the reference allows.
std::vector<std::string> findExcess(const std::vector<Resource>& resources, const Footprint& reference,
                                    const Footprint& candidate);

/// Makes `footprint` allow all that `other` does, which comes from a variant of the same module.
void widen(Footprint& footprint, const Footprint& other);

/// Describes an access of the run that was out of bounds, or a read past the end of a short binding.
std::optional<std::string> findOutOfBounds(const std::vector<Resource>& resources, const Footprint& footprint);

}  // namespace spvrun
