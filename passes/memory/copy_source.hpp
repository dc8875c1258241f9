#pragma once

#include "edit/local_aggregates.hpp"

namespace spvopt {

/// The part of another variable that a local was copied from. It has the local's shape, but may differ in layout.
struct CopySource {
  Instruction* root = nullptr;
  std::vector<Instruction*> indices;
  /// These loads read the source to make the copy.
  std::vector<const Instruction*> loads;
  bool isNonUniform = false;
  /// If this is set, the local is an array of structs, and the source is an array of just this member of each.
  std::optional<std::uint32_t> field;

  Type* type() const;
  /// Whether the part of the local that `localIndices` name comes from this source, at least in part.
  bool holds(std::span<Instruction* const> localIndices) const;
  /// Translates indices into the local to the indices that lead from `root` to the same data.
  std::vector<Instruction*> indicesFor(std::span<Instruction* const> localIndices) const;
};

/// Returns the source of `local`, if all its stores stand in one block and each copies the matching part of one source.
/// The data may pass through extracts, constructs and logical copies between the load and the store.
std::optional<CopySource> findCopySource(const LocalAggregate& local, std::optional<std::uint32_t> field = {});

}  // namespace spvopt
