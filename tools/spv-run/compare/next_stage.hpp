// What --next-stage asks of an entry point. Both functions return nullopt for one that does not feed that stage, and
// throw RunError if no entry point of the module does.
#pragma once

#include "spv-run/instrument/instrument.hpp"

namespace spvrun {

/// Describes an input of the next stage that the entry point has no matching output for.
std::optional<std::string> findMismatch(Code module, const EntryPoint& entryPoint, const spvopt::NextStage& next);

/// Returns the user-defined outputs that the next stage or transform feedback reads.
std::optional<Components> componentsRead(Code module, const Target& target, const spvopt::NextStage& next);

}  // namespace spvrun
