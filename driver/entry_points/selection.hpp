// The entry points that the flags keep and rename, taken out of a module before any pass or the validator sees it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "analysis/entry_points.hpp"
#include "driver/settings.hpp"

namespace spvopt {

/// All of its methods throw MalformedModule for a module that cannot be read, and Error for flags that do not fit it.
class EntryPointSelection {
 public:
  /// `settings` must outlive the selection.
  EntryPointSelection(std::span<const uint32_t> input, const Settings& settings);

  /// All the entry points of the input, under their old and their new names.
  const std::vector<EntryPointId>& original() const { return original_; }
  const std::vector<EntryPointId>& renamed() const { return renamed_; }
  /// Positions in those two lists.
  const std::vector<size_t>& kept() const { return kept_; }

  /// Returns one module with all that are kept. Call either this or takeEach(), once.
  std::vector<uint32_t> takeAll();
  /// Calls `visit` with the position and the module of each one that is kept, in order.
  void takeEach(const std::function<void(size_t, std::span<const uint32_t>)>& visit);

 private:
  const Settings& settings_;
  std::unique_ptr<Module> module_;
  std::vector<EntryPointId> original_;
  std::vector<EntryPointId> renamed_;
  std::vector<size_t> kept_;
};

}  // namespace spvopt
