#include "driver/entry_points/selection.hpp"

#include <map>

#include "binary/reader.hpp"
#include "driver/entry_points/names.hpp"
#include "driver/entry_points/slice.hpp"
#include "driver/error.hpp"
#include "driver/pass_manager/function_variants.hpp"

namespace spvopt {
namespace {

/// A module that holds the entry points of the input at `positions`.
struct Slice {
  std::vector<uint32_t> words;
  std::span<const size_t> positions;
};

}  // namespace

EntryPointSelection::EntryPointSelection(std::span<const uint32_t> input, const Settings& settings)
    : settings_(settings),
      module_(readModule(input)),
      original_(entryPointIds(*module_)),
      renamed_(renameEntryPoints(original_, settings.entryPoints.renames)),
      kept_(findEntryPoints(original_, settings.entryPoints.kept, "the module")) {
  if (hasFunctionVariants(*module_)) {
    throw Error("the module holds several variants (SPV_INTEL_function_variants), so specialize it first");
  }
}

std::vector<uint32_t> EntryPointSelection::takeAll() {
  std::map<EntryPointId, size_t> owners;
  std::vector<KeptEntryPoint> kept;
  for (const size_t position : kept_) {
    const auto [owner, isNew] = owners.emplace(renamed_[position], position);
    if (!isNew && original_[owner->second] != original_[position]) {
      throw Error(original_[owner->second].text() + " and " + original_[position].text() + " would both be named '" +
                  renamed_[position].name + "'");
    }
    kept.push_back({position, renamed_[position].name});
  }
  const std::unique_ptr<Module> module = std::move(module_);
  return sliceModule(*module, kept, settings_.passOptions);
}

/// Reading the whole input for each of its kernels would be quadratic, so it is cut in halves, and those again.
void EntryPointSelection::takeEach(const std::function<void(size_t, std::span<const uint32_t>)>& visit) {
  if (kept_.empty()) throw Error("the module has no entry point");
  std::vector<KeptEntryPoint> kept;
  for (const size_t position : kept_) kept.push_back({position, renamed_[position].name});
  const auto takeKept = [&](Module& module) {
    return sliceModule(module, kept, settings_.passOptions,
                       kept.size() == 1 ? Capabilities::Needed : Capabilities::All);
  };
  std::vector<Slice> pending{{takeKept(*module_), kept_}};
  module_.reset();

  while (!pending.empty()) {
    const Slice slice = std::move(pending.back());
    pending.pop_back();
    const size_t count = slice.positions.size();
    if (count == 1) {
      visit(slice.positions[0], slice.words);
      continue;
    }
    for (const auto& [first, end] : {std::pair(count / 2, count), std::pair(size_t{0}, count / 2)}) {
      kept.clear();
      for (size_t i = first; i < end; ++i) kept.push_back({i, renamed_[slice.positions[i]].name});
      pending.push_back({takeKept(*readModule(slice.words)), slice.positions.subspan(first, end - first)});
    }
  }
}

}  // namespace spvopt
