#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "driver/pass_manager/pass_table.hpp"
#include "driver/pass_manager/pass_times.hpp"

namespace spvopt {

class Inliner;

/// Is told of each pass that has run.
class PassObserver {
 public:
  /// `function` is null for a pass on the whole module.
  virtual void afterPass(std::string_view pass, const Function* function) = 0;

 protected:
  ~PassObserver() = default;
};

/// Runs passes. Every pass goes through it, so that each can be timed, observed and blamed.
class PassManager {
 public:
  /// `observer` and `times` may be null.
  PassManager(PassContext& context, PassObserver* observer, std::vector<PassTime>* times)
      : context_(context), observer_(observer), times_(times) {}

  /// From now on these passes do not run, and count as having changed nothing.
  void leaveOut(std::span<const Pass* const> passes) { leftOut_ = passes; }

  /// From now on a PassVerifier checks each pass, and one that is idempotent runs twice to show it.
  void verifyEach() { verifies_ = true; }

  // Each returns whether the pass changed anything.
  bool run(FunctionPass pass, Function& function);
  bool run(ModulePass pass, Module& module);
  bool run(Inliner& inliner, Function& caller);
  bool runOnEachFunction(FunctionPass pass, Module& module);

  /// Runs a row of the pass table, as its flag does.
  void run(const Pass& pass, std::string_view argument, Module& module);

  PassContext& context() { return context_; }

  /// The name of the pass that is running or, after an exception, that threw it.
  std::optional<std::string_view> runningPass() const;

 private:
  template <typename Body>
  bool manage(const PassFunction& pass, const Module& module, Function* function, Body body);

  PassContext& context_;
  PassObserver* observer_;
  std::vector<PassTime>* times_;
  std::span<const Pass* const> leftOut_;
  std::optional<PassFunction> running_;
  bool verifies_ = false;
};

}  // namespace spvopt
