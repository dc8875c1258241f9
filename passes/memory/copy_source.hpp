#pragma once

#include "edit/local_aggregates.hpp"

namespace spvopt {

/// The part of another variable that a local was copied from. It has the local's shape, but may differ in layout.
struct CopySource {
  Instruction* root = nullptr;
  std::vector<Instruction*> indices;
  /// Those that read the source to make the copy.
  std::vector<const Instruction*> loads;
  bool isNonUniform = false;

  Type* type() const;
};

/// Finds it if `local` is written in one block only, whole or piece by piece, and each piece comes from the same place
/// in the source: by way of loads, extracts, constructs and logical copies.
///
/// With a `field`, the local is an array of structs, and the source an array of just that member of each.
std::optional<CopySource> findCopySource(const LocalAggregate& local, std::optional<std::uint32_t> field = {});

}  // namespace spvopt
