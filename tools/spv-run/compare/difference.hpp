#pragma once

#include <optional>
#include <string>
#include <vector>

#include "spv-run/data/resource.hpp"
#include "spv-run/run.hpp"

namespace spvrun {

/// Compares the outputs of two runs on one list of resources.
class OutputComparer {
 public:
  OutputComparer(const std::vector<Resource>& resources, Tolerance tolerance)
      : resources_(resources), tolerance_(tolerance), ignored_(resources.size()) {}

  /// "storage buffer 0:1 'out', values[3]: 7 vs 8", for the lowest address of the first resource that differs.
  std::optional<std::string> firstDifference(const Contents& first, const Contents& second) const;
  /// From now on, passes over every scalar in which these two runs differ.
  void ignoreDifferences(const Contents& first, const Contents& second);
  /// Whether a run changed a byte of the resource that is not passed over.
  bool wasWritten(size_t resource, const Contents& inputs, const Contents& outputs) const;

 private:
  struct Mismatch {
    const Field* field;  ///< Null for a byte that belongs to no field.
    size_t element;
    size_t offset;
  };

  std::vector<Mismatch> mismatches(size_t resource, const Bytes& first, const Bytes& second) const;
  bool isIgnored(size_t resource, size_t offset) const {
    return !ignored_[resource].empty() && ignored_[resource][offset];
  }

  const std::vector<Resource>& resources_;
  Tolerance tolerance_;
  std::vector<std::vector<bool>> ignored_;  ///< By resource and byte; empty for none.
};

}  // namespace spvrun
