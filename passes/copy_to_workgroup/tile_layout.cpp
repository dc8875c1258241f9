#include "passes/copy_to_workgroup/tile_layout.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/target.hpp"
#include "passes/copy_to_workgroup/budget.hpp"

namespace spvopt::tiling {
namespace {

constexpr double kMaxSlots = 1 << 26;
constexpr std::uint64_t kBankBytes = 4;

void setPitches(Tile& tile, std::uint32_t alignment, std::uint32_t skew) {
  const std::vector<AccessRegion::Dimension>& dimensions = tile.contents.region.dimensions;
  tile.pitches.resize(dimensions.size());
  double pitch = 1;
  int axes = 0;
  for (std::size_t i = dimensions.size(); i-- > 0;) {
    if (dimensions[i].extent() > 1 && ++axes == 2) pitch = std::ceil(pitch / alignment) * alignment + skew;
    tile.pitches[i] = static_cast<std::uint32_t>(std::min(pitch, kMaxSlots));
    pitch *= static_cast<double>(dimensions[i].extent());
  }
  tile.slotCount = static_cast<std::uint32_t>(std::min(pitch, kMaxSlots));
}

/// Counts the most different words that the first `lanes` of the workgroup ask of one bank, in the first access.
std::size_t countConflicts(const Tile& tile, const WorkgroupSize& size, std::uint32_t lanes,
                           std::uint64_t elementBytes) {
  std::array<std::vector<std::uint64_t>, target::kBanks> banks;
  for (std::uint32_t lane = 0; lane < std::min(lanes, size.invocations()); ++lane) {
    const std::array id{lane % size.axes[0], lane / size.axes[0] % size.axes[1], lane / size.axes[0] / size.axes[1]};
    std::uint64_t slot = 0;
    for (const AccessRegion::Step& step : tile.contents.members[0].steps) {
      if (step.symbol.kind == Symbol::LocalId)
        slot += std::abs(step.factor) * tile.pitches[step.dimension] * id[step.symbol.lane];
    }
    const std::uint64_t word = slot * elementBytes / kBankBytes;
    std::vector<std::uint64_t>& bank = banks[word % target::kBanks];
    if (std::ranges::count(bank, word) == 0) bank.push_back(word);
  }
  return std::ranges::max_element(banks, {}, &std::vector<std::uint64_t>::size)->size();
}

}  // namespace

bool runsAlongRows(const Tile& tile, const Block* loop) {
  return std::ranges::any_of(tile.contents.members[0].steps, [&](const AccessRegion::Step& step) {
    return step.symbol.kind == Symbol::Iteration && (!loop || step.symbol.value == loop) &&
           step.dimension + 1 == tile.contents.region.dimensions.size();
  });
}

void layOut(Tile& tile, const Kernel& kernel, const WorkgroupCopyOptions& options, bool avoidsConflicts) {
  setPitches(tile, options.rowAlignment.value_or(1), options.rowSkew.value_or(0));
  if (!avoidsConflicts || options.rowAlignment || options.rowSkew) return;
  const std::uint64_t elementBytes =
      workgroupBytesOf(kernel.function.module(), tile.contents.model().tileElement()).value_or(1);
  // A loop that runs along the rows reads them with wide loads. The banks serve fewer of those at once, and the skew
  // must keep their alignment.
  const std::uint32_t loadWords = runsAlongRows(tile, nullptr) ? target::kScalarsPerLoad : 1;
  const auto conflicts = [&] { return countConflicts(tile, kernel.size, target::kBanks / loadWords, elementBytes); };
  const std::size_t unskewed = conflicts();
  setPitches(tile, 1, std::max<std::uint32_t>(loadWords * kBankBytes / elementBytes, 1));
  if (conflicts() >= unskewed) setPitches(tile, 1, 0);
}

}  // namespace spvopt::tiling
