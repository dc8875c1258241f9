#pragma once

#include "spv-run/instrument/report.hpp"

namespace spvrun {

/// Private variables in which each invocation keeps its accesses out of bounds.
struct Violations {
  Instruction* count;
  Instruction* site;   ///< Of the latest one: a place in the list of sites, counted from 1.
  Instruction* index;  ///< The low word of its index.
};

/// How a store past the end of a buffer's runtime array counts. A robust device makes any access there harmless.
enum class StoresPastEnd : uint8_t {
  AreViolations,
  AreDiscarded,  ///< Indices into such an array also keep their values.
};

/// Checks every index that is not a constant within bounds, and appends to `sites` what each check guards.
/// Forming a pointer is no violation; using it is. A bad index becomes zero, so the access itself is safe.
Violations checkBounds(const Shader& shader, StoresPastEnd stores, std::vector<std::string>& sites);

/// The violations take this many words at the start of a report.
inline constexpr uint32_t kViolationWords = 4;

void reportViolations(Report& report, const Violations& violations);
uint64_t countViolations(const Bytes& report);
/// Describes one of the violations in a report. The text is empty if there is none.
std::string describeViolation(const Bytes& report, const std::vector<std::string>& sites);

}  // namespace spvrun
