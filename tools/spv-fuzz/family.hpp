#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spv-fuzz/random.hpp"

namespace spvopt::fuzz {

/// A compute shader with all that is needed to run it. It has no undefined behaviour and no race, and its floats
/// are exact or precise, so every correct compiler leaves the same bits in its buffers.
struct Program {
  std::string source;
  std::array<uint32_t, 3> workgroups{1, 1, 1};
  std::vector<uint32_t> pushConstants;
  /// The initial words of each buffer of set 0, by binding. All are compared after the run.
  std::map<uint32_t, std::vector<uint32_t>> buffers;
  /// The same for the bindings that are arrays, with one buffer for each descriptor.
  std::map<uint32_t, std::vector<std::vector<uint32_t>>> descriptorArrays;
  /// 32-bit values by constant_id.
  std::map<uint32_t, uint32_t> specConstants;
  /// Also count the accesses of the optimized module, and fail if any is out of bounds.
  bool staysInBounds = false;
  /// Buffers may be shorter than their blocks. The optimized module fails on an excess access or a new fragile form.
  bool mustStayPortable = false;
  /// The x of the oldest Vulkan 1.x for which the GLSL may be compiled.
  unsigned leastVulkanMinor = 0;
  /// Empty if the source is GLSL. Otherwise it is assembly, for this environment.
  std::string assembleFor;
};

/// A kind of random program. To add one, write its generator in a file of its own and list it in family.cpp.
struct Family {
  std::string_view name;
  std::string_view description;
  Program (*generate)(Random&);
};

std::span<const Family> families();

/// Throws std::invalid_argument, naming the families, if there is none of this name.
const Family& findFamily(std::string_view name);

Program generate(const Family& family, uint64_t seed);

Program generateGeneral(Random& random);
Program generateMemory(Random& random);
Program generateStorage(Random& random);
Program generateStructured(Random& random);
Program generateAffine(Random& random);
Program generatePortability(Random& random);

}  // namespace spvopt::fuzz
