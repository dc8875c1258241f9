// What can be told from a module's words without reading it into the IR.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "ir/spirv.hpp"

namespace spvopt {

constexpr size_t kModuleHeaderWords = 5;

inline std::string_view asBytes(std::span<const uint32_t> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

/// Calls `visit` with the opcode and the other words of each instruction. Returns the position at which it stopped,
/// which is past the end if the last instruction is not whole.
template <typename Visitor>
size_t forEachEncodedInstruction(std::span<const uint32_t> words, Visitor visit) {
  size_t position = kModuleHeaderWords;
  for (; position < words.size() && words[position] >> 16 != 0; position += words[position] >> 16) {
    const size_t count = words[position] >> 16;
    if (count > words.size() - position) return position + count;
    visit(static_cast<Op>(words[position] & 0xFFFF), words.subspan(position + 1, count - 1));
  }
  return position;
}

struct ModuleSize {
  size_t bytes = 0;
  size_t functions = 0;
  size_t blocks = 0;
  /// Those inside functions, without line markers.
  size_t instructions = 0;
  size_t localVariables = 0;
  size_t calls = 0;

  ModuleSize& operator+=(const ModuleSize& other);
};

struct ModuleSizeField {
  const char* name;
  size_t ModuleSize::*count;
};

/// The names are those of --stats and --report.
inline constexpr ModuleSizeField kModuleSizeFields[] = {
    {"bytes", &ModuleSize::bytes},
    {"functions", &ModuleSize::functions},
    {"blocks", &ModuleSize::blocks},
    {"instructions", &ModuleSize::instructions},
    {"local_variables", &ModuleSize::localVariables},
    {"calls", &ModuleSize::calls},
};

/// Both take words in the host's byte order.
ModuleSize measure(std::span<const uint32_t> words);
/// Whether the module ends within its header, an instruction or a function, or before the code of its entry points.
bool isCutOff(std::span<const uint32_t> words);

/// Returns whether the word counts of the instructions add up to the size of the module.
bool hasWholeInstructions(std::span<const uint32_t> words);

/// Both return 0 for a module without a header.
uint32_t versionOf(std::span<const uint32_t> words);
uint32_t idBound(std::span<const uint32_t> words);

bool hasForeignByteOrder(std::span<const uint32_t> words);
void swapByteOrder(std::span<uint32_t> words);

}  // namespace spvopt
