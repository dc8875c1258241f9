#include "spv-fuzz/family.hpp"

#include <stdexcept>

namespace spvopt::fuzz {

std::span<const Family> families() {
  static constexpr Family kFamilies[] = {
      {"general", "control flow, calls, aggregates and arithmetic of all widths", generateGeneral},
      {"memory", "loads, stores and copies of a few arrays that often alias", generateMemory},
      {"storage", "loops over the same memory, results in temporaries, and globals", generateStorage},
      {"structured", "assembly with all the branches that the structured rules allow", generateStructured},
      {"affine", "kernels that reuse buffer data, with guards at the corners of their tiles", generateAffine},
      {"portability", "descriptor arrays, subgroups, signedness, short bindings and fractions", generatePortability},
  };
  return kFamilies;
}

const Family& findFamily(std::string_view name) {
  std::string known;
  for (const Family& family : families()) {
    if (family.name == name) return family;
    known.append(known.empty() ? "" : ", ").append(family.name);
  }
  throw std::invalid_argument("there is no family '" + std::string(name) + "'; choose from: " + known);
}

Program generate(const Family& family, uint64_t seed) {
  Random random(seed);
  return family.generate(random);
}

}  // namespace spvopt::fuzz
