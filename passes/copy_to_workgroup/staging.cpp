#include "passes/copy_to_workgroup/staging.hpp"

#include "passes/copy_to_workgroup/planner.hpp"

namespace spvopt::tiling {
namespace {

std::string describeTile(const Tile& tile) {
  std::string shape;
  for (const std::uint32_t extent : tile.contents.region.shape())
    shape += (shape.empty() ? "" : "x") + std::to_string(extent);
  return (shape.empty() ? "1" : shape) + " of " + describeBuffer(tile.contents.model()) +
         (tile.contents.isWritten() ? " (copied back)" : "");
}

class Stager {
 public:
  Stager(const Kernel& kernel, const Budget& budget, PromotionEngine& engine, WorkgroupCode& code, PassContext& context)
      : kernel_(kernel),
        budget_(budget),
        engine_(engine),
        code_(code),
        context_(context),
        spares_(budget.arrayCount()) {}

  /// Promotions that are open together are a stack, so the last must end first, also when a callback throws.
  struct OpenTiles {
    std::vector<StagedTile> tiles;

    void dropFrom(std::size_t first) {
      while (tiles.size() > first) tiles.pop_back();
    }
    ~OpenTiles() { dropFrom(0); }
  };

  std::vector<StagedTile> stage(const ScopePlan& plan) {
    OpenTiles open;
    for (const Tile& tile : plan.tiles) {
      if (!stage(open.tiles.emplace_back(StagedTile{&tile}))) open.tiles.pop_back();
    }
    for (std::size_t i = open.tiles.size(); i-- > 0;) {
      if (!open.tiles[i].promotion->release()) open.dropFrom(i);
    }
    for (const StagedTile& staged : open.tiles) {
      staged.promotion->commit();
      spares_[staged.tile->storage] = staged.promotion->storage();
    }
    if (context_.options.wantRemarks) leaveRemarks(plan, open.tiles);
    return std::move(open.tiles);
  }

 private:
  bool stage(StagedTile& staged) {
    const Tile& tile = *staged.tile;
    const BufferAccess& model = tile.contents.model();
    const PromotedRegion region{.source = model.root,
                                .storage = promotion::Storage::Workgroup,
                                .elementType = model.tileElement(),
                                .shape = tile.contents.region.shape(),
                                .elementCount = budget_.lengthOf(tile.storage),
                                .spare = spares_[tile.storage]};
    staged.promotion = std::make_unique<Promotion>(engine_, kernel_.function, region);
    if (!staged.promotion->allocate()) return false;
    if (tile.contents.isWritten()) staged.flags = code_.addFlags(tile.slotCount);
    // The padding, and what a callback fills a tile with, are for reads past the end of the buffer.
    const std::optional<double> padding = context_.options.workgroupCopy.padding;
    const bool isMasked = !tile.isExact || padding || !engine_.hasDefaultCopyIn();
    return stageCopies(staged, code_, isMasked && !model.isPhysical(), padding.value_or(0));
  }

  void leaveRemarks(const ScopePlan& plan, const std::vector<StagedTile>& tiles) {
    const auto remark = [&](const std::string& message) {
      context_.remark(kPassName, kernel_.function, subjectOf(kernel_, plan.scope), message);
    };
    const std::string scope = describeScope(kernel_, plan.scope);
    if (tiles.size() < plan.tiles.size()) remark("a callback declined a copy to workgroup memory for " + scope);
    if (tiles.empty()) return;
    ScopePlan made{plan.scope};
    std::string shapes;
    for (const StagedTile& staged : tiles) {
      shapes += (shapes.empty() ? "" : " and ") + describeTile(*staged.tile);
      made.tiles.push_back(*staged.tile);
    }
    const auto bytes = static_cast<double>(Budget(kernel_.function.module()).usedWith(made));
    const std::string split =
        plan.strips ? ", split into tiles of " + std::to_string(plan.strips->trips) + " trips" : "";
    remark("copied " + shapes + " to workgroup memory for " + scope + split + ": " + formatDecimal(bytes / 1024) +
           " KiB, estimated reuse " + formatDecimal(plan.reuse));
  }

  const Kernel& kernel_;
  const Budget& budget_;
  PromotionEngine& engine_;
  WorkgroupCode& code_;
  PassContext& context_;
  /// For each of the budget's arrays, what an earlier scope was given for it.
  std::vector<Instruction*> spares_;
};

}  // namespace

std::vector<StagedScope> stagePlans(const Kernel& kernel, std::span<const ScopePlan> plans, const Budget& budget,
                                    PromotionEngine& engine, WorkgroupCode& code, PassContext& context) {
  Stager stager(kernel, budget, engine, code, context);
  std::vector<StagedScope> scopes;
  for (const ScopePlan& plan : plans) {
    std::vector<StagedTile> tiles = stager.stage(plan);
    if (!tiles.empty()) scopes.push_back({&plan, std::move(tiles)});
  }
  return scopes;
}

}  // namespace spvopt::tiling
