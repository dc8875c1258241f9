#include "khronos/stages.hpp"

#include <algorithm>
#include <span>

#include "driver/error.hpp"
#include "driver/flags/flags.hpp"
#include "driver/flags/spirv_opt_flags.hpp"

namespace spvopt::khronos {
namespace {

/// Tokens in a row that -O and HLSL legalization do the work of. glslang before 16.6 spells its pipeline out in this
/// way. Run one by one, they would take the module to the real library and back, and would leave HLSL half legalized.
class TokenRun {
 public:
  explicit TokenRun(std::span<const Registration> registrations) {
    for (const Registration& registration : registrations) {
      const auto* request = std::get_if<PassRequest>(&registration);
      if (request == nullptr || !request->isToken || !belongs(request->flag)) break;
      flags_.push_back(request->flag);
      preservesInterface_ &= request->preservesInterface.value_or(true);
    }
  }

  size_t size() const { return flags_.size(); }
  bool preservesInterface() const { return preservesInterface_; }

  /// A caller that inlines everything, builds SSA form and removes dead code has asked for a whole optimization.
  bool isPipeline() const {
    return inlines() && (has("--eliminate-local-multi-store") || has("--ssa-rewrite")) &&
           has("--eliminate-dead-code-aggressive");
  }

 private:
  bool has(std::string_view flag) const { return std::ranges::find(flags_, flag) != flags_.end(); }
  bool inlines() const { return has("--inline-entry-points-exhaustive"); }

  bool belongs(std::string_view flag) const {
    // SPIRV-Tools' inliner needs these two first, and ours does not. After inlining they are wanted for their own sake.
    if (flag == "--wrap-opkill" || flag == "--merge-return") return !inlines();
    if (flag.empty() || flag == "--interpolate-fixup") return true;
    const auto row = std::ranges::find(spirvOptFlags(), flag, &SpirvOptFlag::flag);
    return row != spirvOptFlags().end() && !row->ours.empty();
  }

  std::vector<std::string_view> flags_;
  bool preservesInterface_ = true;  // One token that removes unused inputs is enough to lose them.
};

class Planner {
 public:
  explicit Planner(const spvtools::MessageConsumer& consumer) : consumer_(consumer) {}

  void add(Registration& registration) {
    if (const auto* request = std::get_if<PassRequest>(&registration)) return add(*request);
    stages_.emplace_back(std::move(std::get<std::unique_ptr<RealOptimizer>>(registration)));
  }

  void add(const PassRequest& request) {
    if (request.flag.empty()) return;
    if (runsOurPasses(request.flag)) {
      ourStageFor(request.preservesInterface).flags.push_back(request.flag);
    } else if (!lastRealOptimizer(stages_, consumer_).add(request)) {
      throw Error("SPIRV-Tools cannot run " + request.flag);
    }
  }

  std::vector<Stage> finish() { return std::move(stages_); }

 private:
  /// The interface is preserved for a whole stage or not at all.
  OurStage& ourStageFor(std::optional<bool> preserves) {
    OurStage* stage = stages_.empty() ? nullptr : std::get_if<OurStage>(&stages_.back());
    if (stage == nullptr || (preserves && stage->preservesInterface == !*preserves)) {
      stage = &std::get<OurStage>(stages_.emplace_back(OurStage()));
    }
    if (preserves) stage->preservesInterface = preserves;
    return *stage;
  }

  const spvtools::MessageConsumer& consumer_;
  std::vector<Stage> stages_;
};

}  // namespace

bool runsOurPasses(const std::string& flag) {
  Settings settings;
  applyFlag({&flag, 1}, settings);
  return settings.steps && !settings.steps->empty() && std::ranges::all_of(*settings.steps, &Step::pass);
}

std::vector<Stage> planStages(std::vector<Registration> registrations, const spvtools::MessageConsumer& consumer) {
  Planner planner(consumer);
  for (std::span<Registration> rest = registrations; !rest.empty();) {
    const TokenRun run(rest);
    const size_t count = std::max<size_t>(run.size(), 1);
    if (run.isPipeline()) {
      // Legalization would drop unused outputs, which none of these tokens does.
      planner.add(PassRequest{"--legalize-hlsl", true});
      planner.add(PassRequest{"-O", run.preservesInterface()});
    } else {
      for (Registration& registration : rest.first(count)) planner.add(registration);
    }
    rest = rest.subspan(count);
  }
  return planner.finish();
}

}  // namespace spvopt::khronos
