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
  /// Set if the local is an array of structs, and the source an array of just this member of each.
  std::optional<std::uint32_t> field;

  Type* type() const;
  /// Whether any of what these indices name in the local comes from this source.
  bool holds(std::span<Instruction* const> localIndices) const;
  /// The indices that lead from the root to the same data.
  std::vector<Instruction*> indicesFor(std::span<Instruction* const> localIndices) const;
};

/// Finds it if `local` is written in one block only, whole or piece by piece, and each piece comes from the same place
/// in the source: by way of loads, extracts, constructs and logical copies.
std::optional<CopySource> findCopySource(const LocalAggregate& local, std::optional<std::uint32_t> field = {});

}  // namespace spvopt
