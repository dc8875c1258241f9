// Turns what the caller has registered into stages, each of which is one run of our optimizer or of the real one.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "khronos/pass_request.hpp"
#include "khronos/real_optimizer.hpp"

namespace spvopt::khronos {

/// A flag, or one or more tokens of the real library.
using Registration = std::variant<PassRequest, std::unique_ptr<RealOptimizer>>;

struct OurStage {
  std::vector<std::string> flags;
  std::optional<bool> preservesInterface;
};

using Stage = std::variant<OurStage, std::unique_ptr<RealOptimizer>>;

/// Returns whether `flag` asks for passes that are all ours. Throws Error if it is one of ours with a bad value.
bool runsOurPasses(const std::string& flag);

/// Returns the real optimizer at the end of `list`, which is added if something else is there.
template <typename List>
RealOptimizer& lastRealOptimizer(List& list, const spvtools::MessageConsumer& consumer) {
  using Pointer = std::unique_ptr<RealOptimizer>;
  if (list.empty() || !std::holds_alternative<Pointer>(list.back())) {
    list.emplace_back(std::make_unique<RealOptimizer>(consumer));
  }
  return *std::get<Pointer>(list.back());
}

/// Keeps the order of the passes. Throws Error if the real library lacks a pass that is left to it.
std::vector<Stage> planStages(std::vector<Registration> registrations, const spvtools::MessageConsumer& consumer);

}  // namespace spvopt::khronos
