#pragma once

#include <cstdint>

namespace spvopt {

class Instruction;

/// The source location of an instruction. The reader turns markers into locations, and the writer turns them back.
struct Location {
  Instruction* file = nullptr;  ///< The OpString of an OpLine.
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  Instruction* debugLine = nullptr;   ///< A DebugLine that stands in no block.
  Instruction* debugScope = nullptr;  ///< A DebugScope that stands in no block.
};

/// An index into the module's table of locations.
enum class LocationId : std::uint32_t { None = 0 };

}  // namespace spvopt
